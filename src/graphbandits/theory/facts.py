"""What a bound's formula may read."""

from collections.abc import Callable
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, TypeVar

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.adjacency import Slices
from graphbandits.problems.graphs import graph_kinds
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.problem import Problem
from graphbandits.problems.traits import Traits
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
    drawn_from: "Facts | None" = None  # those of a changing graph, if this is one extreme of it
    _known: dict[Any, Any] = field(default_factory=dict, init=False)

    @cached_property
    def instance(self) -> Instance:
        return self.problem.instance(self.seed)

    @cached_property
    def means(self) -> Floats:
        """Where they change by round, these are their averages."""
        return self.instance.means if self.problem.is_own else self.problem.means(self.seed)

    @property
    def means_by_round(self) -> Floats | None:
        return self.instance.means_by_round if self.problem.is_own else None

    @property
    def traits(self) -> Traits:
        return self.instance.traits if self.problem.is_own else self.problem.traits

    @property
    def epsilon(self) -> float:
        if not self.problem.epsilon:
            raise NoValue("it needs ε > 0")
        return self.problem.epsilon

    @cached_property
    def quantities(self) -> quantities.Quantities:
        model, graph = self.problem.graph, self.instance.graph
        if self.traits.joins_similar_means and isinstance(graph, Slices):
            return quantities.of_similarity(self.means, graph, self.problem.epsilon or 0)
        p = model.independent_edge_probability(self.problem)
        return quantities.of_graph(self.means, graph, p)

    @property
    def has_quantities(self) -> bool:
        """Whether they have been computed already."""
        return "quantities" in vars(self)

    @cached_property
    def without_edges(self) -> "Facts":
        """The facts about the same means, where a pull observes only its own arm."""
        bare = Facts(
            replace(self.problem, graph=graph_kinds()["empty"]("empty")), self.seed, self.t
        )
        if self.problem.is_own:
            bare.instance = self.instance.without_edges()
        return bare

    def other_extremes(self) -> list["Facts"]:
        """List the other ends of what is known about the graph, if it is not known exactly.

        A graph whose edges are drawn in each round lies between one with all those edges and one
        with none. Quantities that no formula has asked for do not matter.
        """
        others = [] if self.traits.is_fixed else [self._barest_round]
        for ends in self.quantities.other_extremes() if self.has_quantities else []:
            others.append(copy(self))
            others[-1].quantities = ends
        return others

    @cached_property
    def _barest_round(self) -> "Facts":
        barest = copy(self.without_edges)
        barest.drawn_from = self
        return barest

    @property
    def doubt(self) -> str:
        """Why there are other extremes."""
        if self.traits.is_fixed:
            return "the graph is too large for exact values of α, γ and W"
        return "each round has anything from all of the graph's edges to none"

    @cached_property
    def random_play(self) -> float:
        """The expected regret at the horizon, if each pull is uniform among the arms there are."""
        horizon, setting = self.problem.horizon, self.problem.setting
        if (by_round := self.means_by_round) is not None:
            return float(self._regret_of(by_round.mean(axis=1))[-1])
        if not setting.ballooning:
            return float(horizon * (self.means.max() - self.means).mean())
        before = np.arange(0, horizon, setting.every)  # the rounds played before each arrival
        arms = setting.arms_by(before + 1)
        best = np.maximum.accumulate(self.means)[arms - 1]
        average = np.cumsum(self.means)[arms - 1] / arms
        return float(((best - average) * np.diff(before, append=horizon)).sum())

    @cached_property
    def worst(self) -> Floats:
        """The regret by each horizon, if each pull is of a worst arm."""
        if (by_round := self.means_by_round) is not None:
            return self._regret_of(by_round.min(axis=1))
        return self.t * self.spread

    @cached_property
    def least(self) -> Floats:
        """The regret by each horizon, if each pull is of a best arm. It may be below 0."""
        if (by_round := self.means_by_round) is not None:
            return self._regret_of(by_round.max(axis=1))
        return np.zeros(len(self.t))

    def _regret_of(self, earned: Floats) -> Floats:
        """For means that change: the regret by each horizon of earning so much in each round."""
        assert self.means_by_round is not None
        if not self.traits.regret_may_be_negative:
            return self._sums(self.means_by_round.max(axis=1) - earned)
        return self._sums(self.means_by_round).max(axis=1) - self._sums(earned)

    def _sums(self, by_round: Floats) -> Floats:
        firsts = np.r_[0, self.t[:-1]].astype(int)
        return np.add.reduceat(by_round[: int(self.t[-1])], firsts).cumsum(axis=0)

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
