"""What an algorithm is told of a problem, and what it may need of one."""

import math
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from graphbandits.problems.rewards import RewardModel
from graphbandits.problems.settings import Setting
from graphbandits.problems.traits import Traits


@dataclass(frozen=True)
class Briefing:
    arguments: Mapping[str, Any]  # a value for each of the algorithm's parameters
    arms: int
    horizon: int
    setting: Setting
    traits: Traits
    defaulted: Collection[str] = ()  # the parameters for which no value was given
    degree: int = 1  # for a run: the mean size of a neighbourhood, to within a factor of 2

    @property
    def key(self) -> tuple[Any, ...]:
        """It is the same for two briefings only if they are alike, down to 1 and 1.0."""
        return repr(self.arguments), self.arms, self.horizon, self.setting, self.traits, self.degree

    @property
    def ballooning(self) -> bool:
        return self.setting.ballooning

    @property
    def rewards(self) -> RewardModel:
        return self.traits.rewards


# For each need: how to tell that it is met, and what to say if it is not.
NEEDS: dict[str, tuple[Callable[[Briefing], bool], str]] = {
    "stationary arms": (lambda told: not told.ballooning, "needs all its arms from the start"),
    "ballooning arms": (lambda told: told.ballooning, "is made for arms that arrive as it plays"),
    "a fixed graph": (
        lambda told: told.traits.is_fixed,
        "relies on knowing what a pull will observe, but here the edges are drawn in each round",
    ),
    "an undirected graph": (
        lambda told: not told.traits.directed,
        "relies on an arm's neighbours observing it in turn, but here the graph is directed",
    ),
    "self-loops": (
        lambda told: told.traits.self_loops,
        "relies on seeing the reward of the arm that it pulls, but here an arm has no self-loop",
    ),
    "a complete graph": (
        lambda told: told.traits.is_complete,
        "relies on seeing every arm's reward in every round, so it needs a complete graph",
    ),
    "rewards in [0, 1]": (lambda told: told.rewards.in_unit_interval, "needs rewards in [0, 1]"),
    "subgaussian rewards": (
        lambda told: told.rewards.subgaussian < math.inf,
        "needs rewards that lie in [0, 1] or are Gaussian",
    ),
}
