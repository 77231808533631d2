"""What an algorithm's file imports. docs/own-algorithm.md describes each name."""

from graphbandits.authoring.algorithm import ZERO_OR_MORE
from graphbandits.authoring.decorator import algorithm
from graphbandits.authoring.index import index
from graphbandits.compiling.decorators import compiled
from graphbandits.engine.domination import fractional_dominating_set
from graphbandits.engine.graph_verbs import (
    adjacent,
    degree,
    neighbours,
    observation_chances,
    observers,
    was_adjacent,
    weakly_dominating_set,
)
from graphbandits.engine.records import record
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import (
    arms,
    ballooning,
    count,
    highest_draw,
    highest_lower,
    highest_shortlisted,
    highest_upper,
    highest_widened,
    horizon,
    last_observed,
    mean,
    pull,
    pull_and_observe,
    random_stream,
    rounds_left,
    shortlist,
    successes,
    total_arms,
    widen,
)

__all__ = [
    "ZERO_OR_MORE",
    "Bandit",
    "adjacent",
    "algorithm",
    "arms",
    "ballooning",
    "compiled",
    "count",
    "degree",
    "fractional_dominating_set",
    "highest_draw",
    "highest_lower",
    "highest_shortlisted",
    "highest_upper",
    "highest_widened",
    "horizon",
    "index",
    "last_observed",
    "mean",
    "neighbours",
    "observation_chances",
    "observers",
    "pull",
    "pull_and_observe",
    "random_stream",
    "record",
    "rounds_left",
    "shortlist",
    "successes",
    "total_arms",
    "was_adjacent",
    "weakly_dominating_set",
    "widen",
]
