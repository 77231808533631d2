"""A problem is a recipe for instances: each seed gives one."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import located
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph
from graphbandits.problems.graphs import GraphModel, graph_kinds
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.means import Distribution, distribution_kinds
from graphbandits.problems.rewards import RewardModel, reward_model
from graphbandits.problems.settings import Setting, parse_setting
from graphbandits.problems.traits import Traits


@dataclass(frozen=True)
class Problem:
    setting: Setting
    distribution: Distribution
    rewards: RewardModel
    graph: GraphModel
    epsilon: float | None  # None where the graph does not use it
    arms: int
    horizon: int

    @property
    def ballooning(self) -> bool:
        return self.setting.ballooning

    @property
    def arms_follow(self) -> bool:
        """Whether the number of arms follows from the rest, and is not chosen by the config."""
        return self.ballooning

    @property
    def is_own(self) -> bool:
        """Whether a user's function makes its instances."""
        return False

    @cached_property
    def traits(self) -> Traits:
        """What is known of every instance. Only an instance shows whether it is complete."""
        return Traits(
            self.rewards,
            directed=self.graph.directed,
            is_fixed=self.graph.is_fixed,
            self_loops=self.graph.self_loops,
            joins_similar_means=self.graph.joins_similar_means,
        )

    def as_on(self, instance: Instance) -> "Problem":
        """Return the problem with the `traits` of one of its instances, if those can differ."""
        return self

    def as_played(self, files: Sequence[str], results: Path | None) -> "Problem":
        """Return the problem that gives the instances of some runs, whose files these are."""
        return self

    @property
    def varies_by_seed(self) -> bool:
        """Whether two seeds may have different instances."""
        return self.distribution.is_drawn or self.graph.is_drawn

    @cached_property
    def widest_gap(self) -> float:
        """The most regret that one round can have, on any instance."""
        return self.distribution.widest_gap(self.arms)

    @property
    def most_regret(self) -> float:
        return self.horizon * self.widest_gap

    @property
    def least_regret(self) -> float:
        return -math.inf if self.traits.regret_may_be_negative else 0.0

    @property
    def libraries(self) -> tuple[str, ...]:
        """Those whose next release may draw another instance for the same seed."""
        return self.distribution.libraries + self.graph.libraries

    def instance(self, seed: Seed) -> Instance:
        means = self.means(seed)
        graph = (
            _constant_graph(self) if self.graph.is_constant else self.graph.draw(self, means, seed)
        )
        instance = Instance(
            means,
            graph,
            self.rewards,
            self.setting,
            self.graph.shared_probability,
            self.graph.joins_similar_means,
        )
        if not graph.self_loops:
            with located(f"The graph {self.graph.full_name}, for seed {seed.run}"):
                instance.check_observable()
        return instance

    def means(self, seed: Seed) -> Floats:
        return self.distribution.draw(self.arms, seed.stream("means"))

    def check_nodes(self, nodes: int) -> None:
        if nodes != self.arms:
            raise UserError(
                f"The graph {self.graph.full_name} has {nodes:,} nodes, but there are "
                f"{self.arms:,} arms. Make them equal."
            )

    def describe(self) -> dict[str, Any]:
        """All that defines it, as JSON."""
        return {
            "setting": self.setting.as_entry(),
            "distribution": self.distribution.describe(),
            "rewards": self.rewards.as_entry(),
            "graph": self.graph.describe(),
            "epsilon": self.epsilon,
            "arms": self.arms,
            "horizon": self.horizon,
        }

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> "Problem":
        """The inverse of `describe`."""
        distribution, graph = description["distribution"], description["graph"]
        return cls(
            parse_setting(description["setting"])[0],
            distribution_kinds()[distribution["kind"]].described(distribution, results),
            reward_model(description["rewards"]),
            graph_kinds()[graph["kind"]].described(graph, results),
            description["epsilon"],
            description["arms"],
            description["horizon"],
        )


@lru_cache(maxsize=2)
def _constant_graph(problem: Problem) -> Graph:
    """Seeds are played one problem after another, so they can share it."""
    return problem.graph.draw(problem, np.zeros(problem.arms), Seed(0, 0))
