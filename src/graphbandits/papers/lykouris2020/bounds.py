"""The paper's bounds. Its bare log T counts halvings of the gap, so it is read as log₂ T."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numpy import log, log2, sqrt

from graphbandits.common.arrays import Floats
from graphbandits.problems.cell import Cell
from graphbandits.theory.bounds import bound, has_usual_delta
from graphbandits.theory.facts import Facts

_bound = partial(bound, authors="Lykouris et al.")


def _about(*algorithms: str, any_delta: bool = False) -> Callable[[Cell], bool]:
    """The paper assumes a fixed, undirected graph, and stochastic rewards in [0, 1]."""
    return lambda cell: (
        cell.policy.is_built_in(*algorithms)
        and (any_delta or has_usual_delta(cell))
        and not cell.problem.ballooning
        and cell.policy.side_observations
        and cell.problem.traits.is_classical
        and cell.problem.traits.is_fixed
        and not cell.problem.traits.directed
        and cell.problem.traits.rewards.in_unit_interval
    )


def _layered(facts: Facts, t: Floats, delta: Floats, constant: int) -> Any:
    confidence = log(2 * facts.problem.arms * t / delta)
    return constant * confidence * log2(t) * facts.quantities.heaviest_set + t * delta + 1


@_bound(
    "lykouris-3.3",
    "Theorem 3.3",
    _about("aae", "aae-least-observed", any_delta=True),
    statement="AAE's regret is at most a stated multiple of log²T times the largest sum of 1/Δ "
    "over an independent set.",
)
def theorem_3_3(facts: Facts, t: Floats, delta: Floats) -> Any:
    return _layered(facts, t, delta, 32)


@_bound(
    "lykouris-4.1",
    "Theorem 4.1",
    _about("ucb-n-lykouris", any_delta=True),
    statement="UCB-N's regret is at most a stated multiple of log²T times the largest sum of 1/Δ "
    "over an independent set.",
)
def theorem_4_1(facts: Facts, t: Floats, delta: Floats) -> Any:
    return _layered(facts, t, delta, 8)


@_bound(
    "lykouris-4.2",
    "Corollary 4.2",
    _about("ucb-n-lykouris"),
    statement="UCB-N's regret is at most a stated multiple of √(αT)·log T.",
)
def corollary_4_2(facts: Facts, t: Floats, delta: Floats) -> Any:
    confidence = log(2 * facts.problem.arms * t**2)
    return 2 + 4 * sqrt(2 * facts.quantities.alpha * t * confidence * log2(t))


@_bound(
    "lykouris-5.4",
    "Theorem 5.4",
    _about("ts-n"),
    statement="TS-N's regret has the order of Theorem 4.1.",
    kind="shape",
    caveat=lambda facts: "no constant",
)
def theorem_5_4(facts: Facts, t: Floats, delta: Floats) -> Any:
    return log(t) * log(facts.problem.arms * t) * facts.quantities.heaviest_set


@_bound(
    "lykouris-5.5",
    "Corollary 5.5",
    _about("ts-n"),
    statement="TS-N's regret has the order of Corollary 4.2.",
    kind="shape",
    caveat=lambda facts: "no constant",
)
def corollary_5_5(facts: Facts, t: Floats, delta: Floats) -> Any:
    return sqrt(facts.quantities.alpha * t * log(t) * log(facts.problem.arms * t))
