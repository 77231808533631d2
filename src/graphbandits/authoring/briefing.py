"""What an algorithm is told of a problem, and what it may need of one."""

from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass
from typing import Any

from graphbandits.problems.rewards import RewardModel
from graphbandits.problems.settings import Setting


@dataclass(frozen=True)
class Briefing:
    arguments: Mapping[str, Any]  # a value for each of the algorithm's parameters
    arms: int
    horizon: int
    setting: Setting
    rewards: RewardModel
    directed: bool
    changing: bool  # whether the edges are drawn afresh in each round
    defaulted: Collection[str] = ()  # the parameters for which no value was given
    # Only for a run itself:
    matrix: Any = None  # the adjacency matrix by label, if the algorithm takes it
    stream: Any = None

    @property
    def ballooning(self) -> bool:
        return self.setting.ballooning


# For each need: how to tell that it is met, and what to say if it is not.
NEEDS: dict[str, tuple[Callable[[Briefing], bool], str]] = {
    "stationary arms": (lambda told: not told.ballooning, "needs all its arms from the start"),
    "ballooning arms": (lambda told: told.ballooning, "is made for arms that arrive as it plays"),
    "a fixed graph": (
        lambda told: not told.changing,
        "relies on knowing what a pull will observe, but here the edges are drawn in each round",
    ),
    "an undirected graph": (
        lambda told: not told.directed,
        "relies on an arm's neighbours observing it in turn, but here the graph is directed",
    ),
    "rewards in [0, 1]": (lambda told: told.rewards.in_unit_interval, "needs rewards in [0, 1]"),
}
