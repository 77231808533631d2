"""What an algorithm or a bound may rely on, in a problem or in one of its instances."""

import math
from dataclasses import dataclass, replace

from graphbandits.problems.rewards import RewardModel

BEST_ARM, EACH_ROUND = "best-arm", "each-round"
TIE = 1e-10  # two arms' sums of changing means tie if they differ by no more than this share


@dataclass(frozen=True)
class Traits:
    rewards: RewardModel
    directed: bool = False
    is_fixed: bool = True  # whether every edge is there in every round
    self_loops: bool = True  # whether every arm observes itself
    is_complete: bool = False  # whether every pull observes every arm
    joins_similar_means: bool = False  # whether the edges join exactly the ε-close means
    against: str = ""  # BEST_ARM or EACH_ROUND if the means change: what regret is counted against

    @property
    def is_classical(self) -> bool:
        """Whether rewards are drawn about fixed means, and a pull shows its own, as most assume."""
        return self.rewards.is_stochastic and not self.against and self.self_loops

    @property
    def rewards_may_leap(self) -> bool:
        """Whether nothing limits how far an arm's next rewards may lie above its earlier ones."""
        is_steady = self.rewards.subgaussian < math.inf and not self.against
        return not (self.rewards.in_unit_interval or is_steady)

    @property
    def regret_may_be_negative(self) -> bool:
        return self.against == BEST_ARM

    def without_edges(self) -> "Traits":
        return replace(
            self, directed=False, is_fixed=True, is_complete=False, joins_similar_means=False
        )
