"""What a bound's formula may read."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.adjacency import Slices, Sparse
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.problem import Problem
from graphbandits.theory import quantities

Value = TypeVar("Value")


class NoValue(Exception):
    """The bound is about this cell, but has no value on this instance. The text says why."""


def horizons_for(problem: Problem) -> Floats:
    """Those at which its bounds are evaluated."""
    return np.unique(np.geomspace(min(10, problem.horizon), problem.horizon, 25).round())


@dataclass
class Facts:
    """The facts about one simulated instance. Only those that are asked for are computed."""

    problem: Problem
    seed: Seed
    t: Floats  # the horizons at which the formulas are evaluated
    _known: dict[Any, Any] = field(default_factory=dict)

    @cached_property
    def instance(self) -> Instance:
        return self.problem.instance(self.seed)

    @cached_property
    def means(self) -> Floats:
        return self.problem.means(self.seed)

    @property
    def epsilon(self) -> float:
        if not self.problem.epsilon:
            raise NoValue("it needs ε > 0")
        return self.problem.epsilon

    @cached_property
    def quantities(self) -> quantities.Quantities:
        model, graph = self.problem.graph, self.instance.graph
        if model.joins_similar_means and isinstance(graph, Slices):
            return quantities.of_similarity(self.means, graph, self.problem.epsilon or 0)
        if isinstance(graph, Sparse) and graph.directed:
            return quantities.of_directed(self.means, graph)
        p = model.independent_edge_probability(self.problem)
        return quantities.of_graph(self.means, graph, p)

    @property
    def has_quantities(self) -> bool:
        """Whether they have been computed already."""
        return "quantities" in vars(self)

    @cached_property
    def spread(self) -> Floats:
        """Δmax: the range of the means that have arrived by each horizon."""
        if not self.problem.ballooning:
            return np.full(len(self.t), np.ptp(self.means))
        return np.array([np.ptp(self.means[:arms]) for arms in self._arrived])

    @cached_property
    def closest(self) -> Floats:
        """The smallest distance between two of those means."""
        arrived = (np.sort(self.means[:arms]) for arms in self._arrived)
        return np.array([np.diff(means).min(initial=np.inf) for means in arrived])

    @property
    def _arrived(self) -> Any:
        return self.problem.setting.arms_by(self.t.astype(int))

    def once(self, function: Callable[[Instance], Value]) -> Value:
        """`function(instance)`, computed once for all the algorithms that met the instance."""
        if function not in self._known:
            self._known[function] = function(self.instance)
        return self._known[function]
