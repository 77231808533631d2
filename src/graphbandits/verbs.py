"""What an algorithm's file imports. docs/own-algorithm.md describes each name."""

from graphbandits.compiling.decorators import compiled
from graphbandits.engine.algorithm import algorithm
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import (
    adjacent,
    arms,
    ballooning,
    count,
    highest_draw,
    highest_lower,
    highest_shortlisted,
    highest_upper,
    horizon,
    mean,
    neighbours,
    pull,
    random_stream,
    rounds_left,
    shortlist,
    successes,
    total_arms,
)

__all__ = [
    "Bandit",
    "adjacent",
    "algorithm",
    "arms",
    "ballooning",
    "compiled",
    "count",
    "highest_draw",
    "highest_lower",
    "highest_shortlisted",
    "highest_upper",
    "horizon",
    "mean",
    "neighbours",
    "pull",
    "random_stream",
    "rounds_left",
    "shortlist",
    "successes",
    "total_arms",
]
