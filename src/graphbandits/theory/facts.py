"""What a bound's formula may read."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from graphbandits.arrays import Floats
from graphbandits.instances.instance import Instance, Seed
from graphbandits.instances.means import closeness, law_of
from graphbandits.instances.problem import Problem
from graphbandits.theory import quantities, side_observations
from graphbandits.theory.arrivals import near_records


class NoValue(Exception):
    """The bound is about this algorithm and setting, but has no value here. The text says why."""


@dataclass
class Setting:
    """What all the instances of a problem share."""

    problem: Problem
    t: Floats  # the horizons at which the formulas are evaluated

    @property
    def epsilon(self) -> float:
        if not self.problem.epsilon:
            raise NoValue("it needs ε > 0")
        return self.problem.epsilon

    @cached_property
    def log_b(self) -> Floats:
        """max(log_b T, 1), where b = 1/(1 - p) and p is the chance that two means are ε-close."""
        if law_of(self.problem.distribution) is None:
            raise NoValue("it needs means drawn independently from a known law")
        p = closeness(self.problem.distribution, np.empty(0), self.epsilon)
        return np.maximum(np.log(self.t) / -np.log1p(-p), 1) if p < 1 else np.ones_like(self.t)

    @cached_property
    def m(self) -> Floats:
        """The expected number of arms that arrive within 2ε of the best so far (equation 11)."""
        return near_records(law_of(self.problem.distribution), 2 * self.epsilon, self.t)

    @cached_property
    def b(self) -> Floats:
        """Likewise, between ε/2 and ε below it."""
        law = law_of(self.problem.distribution)
        return near_records(law, self.epsilon, self.t) - near_records(law, self.epsilon / 2, self.t)


@dataclass
class Facts:
    """One simulated instance. Only what is asked for is computed."""

    setting: Setting
    seed: Seed

    @cached_property
    def instance(self) -> Instance:
        return self.setting.problem.instance(self.seed)

    @cached_property
    def means(self) -> Floats:
        return self.setting.problem.means(self.seed)

    @cached_property
    def graph(self) -> quantities.Quantities:
        problem, graph = self.setting.problem, self.instance.graph
        if problem.graph.kind == "similarity":
            return quantities.of_similarity(self.means, graph, problem.epsilon)  # type: ignore[arg-type]
        p = problem.edge_probability(self.means) if problem.graph.kind == "random" else None
        return quantities.of_graph(self.means, graph, p)

    @cached_property
    def spread(self) -> Floats:
        """Δmax: the range of the means that have arrived by each horizon."""
        if not self.setting.problem.ballooning:
            return np.full(len(self.setting.t), np.ptp(self.means))
        return np.array([np.ptp(self.means[: int(t)]) for t in self.setting.t])

    @cached_property
    def closest(self) -> Floats:
        """The smallest distance between two of those means."""
        arrived = (np.sort(self.means[: int(t)]) for t in self.setting.t)
        return np.array([np.diff(means).min(initial=np.inf) for means in arrived])

    @cached_property
    def programme(self) -> float:
        if self.setting.problem.arms > side_observations.MOST_ARMS:
            raise NoValue(f"it is solved for at most {side_observations.MOST_ARMS} arms")
        coefficient = side_observations.log_coefficient(self.instance)
        if coefficient is None:
            raise NoValue("an arm is too near a tie with the best to solve it")
        return coefficient
