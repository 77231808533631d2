"""Every bound: its formula, its source, and the runs that it is about.

A formula takes an instance's facts, the horizons t and δ, and returns a value for each horizon.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy import exp, log, log2, pi, sqrt

from graphbandits.arrays import Floats
from graphbandits.cells import Cell
from graphbandits.theory.facts import Facts, NoValue

Formula = Callable[[Facts, Floats, Floats], Any]


@dataclass(frozen=True)
class Bound:
    name: str
    source: str
    formula: Formula
    applies: Callable[[Cell], bool]
    kind: str = "upper"  # or lower, or shape: an order of growth with no constant
    caveat: str = ""
    uses: str = ""  # the graph quantity in it that may be known only as an upper bound
    asymptotic: bool = False


BOUNDS: dict[str, Bound] = {}


def bound(name: str, source: str, applies: Callable[[Cell], bool], **details: Any) -> Any:
    def register(formula: Formula) -> Formula:
        BOUNDS[name] = Bound(name, source, formula, applies, **details)
        return formula

    return register


def _runs(cell: Cell, algorithms: tuple[str, ...], any_delta: bool = False) -> bool:
    """Whether the cell runs one of these built-in algorithms (any, if none), with δ = 1/T."""
    choice, usual = cell.algorithm, 1 / cell.problem.horizon
    named = not algorithms or (not choice.source and choice.kind in algorithms)
    return named and (any_delta or choice.parameters.get("delta", usual) == usual)


def qi(*algorithms: str, setting: str = "stationary") -> Callable[[Cell], bool]:
    """The first paper is about similarity graphs. All our rewards are ½-subgaussian."""
    return lambda cell: (
        _runs(cell, algorithms)
        and cell.problem.graph.kind == "similarity"
        and cell.problem.setting == setting
    )


def lykouris(*algorithms: str, any_delta: bool = False) -> Callable[[Cell], bool]:
    """The second is about any fixed graph, and rewards in [0, 1]."""
    return lambda cell: (
        _runs(cell, algorithms, any_delta)
        and not cell.problem.ballooning
        and cell.problem.rewards != "gaussian"
    )


def _log(t: Floats) -> Any:
    return log(sqrt(2) * t)


def _runner_up(f: Facts) -> float:
    """1/Δmin, which the first paper drops when the runner-up is no neighbour of the best arm."""
    return 1 / f.graph.gap_min if f.graph.h else 0.0


def _far_arms(f: Facts, t: Floats, constant: float) -> Any:
    """C·L/ε + Δmax, with C2 for π²/3 and C3 for π²/6."""
    return 8 * (log(2 * f.graph.gamma) + constant) * _log(t) / f.setting.epsilon + f.graph.gap_max


@bound("trivial", "T·Δmax", lambda cell: True)
def trivial(f: Facts, t: Floats, delta: Floats) -> Any:
    return t * f.spread


@bound(
    "qi-4.2",
    "Qi, Theorem 4.2",
    qi(),
    kind="lower",
    asymptotic=True,
    caveat="asymptotic, and false as stated",
)
def qi_4_2(f: Facts, t: Floats, delta: Floats) -> Any:
    epsilon, graph = f.setting.epsilon, f.graph
    if graph.alpha == 1:
        raise NoValue("the paper sets complete graphs aside")
    c1 = 2 * log((graph.gap_max + epsilon) / (graph.gap_max - (graph.gamma - 2) * epsilon))
    return (2 * _runner_up(f) + c1 / epsilon) * log(t)


@bound("qi-4.3", "Qi, Theorem 4.3", qi("d-ucb"))
def qi_4_3(f: Facts, t: Floats, delta: Floats) -> Any:
    return 32 * _log(t) ** 2 * f.graph.h + _far_arms(f, t, pi**2 / 3) + 4 * f.setting.epsilon + 1


@bound("qi-eq6", "Qi, equation 6", qi("d-ucb"))
def qi_eq6(f: Facts, t: Floats, delta: Floats) -> Any:
    return (
        64 * _log(t) ** 2 * _runner_up(f) + _far_arms(f, t, pi**2 / 3) + 4 * f.setting.epsilon + 1
    )


@bound("qi-4.4", "Qi, Corollary 4.4", qi("d-ucb"))
def qi_4_4(f: Facts, t: Floats, delta: Floats) -> Any:
    return 16 * sqrt(t) * _log(t) + _far_arms(f, t, pi**2 / 3) + 4 * f.setting.epsilon + 1


@bound("qi-4.5", "Qi, Theorem 4.5", qi("c-ucb"))
def qi_4_5(f: Facts, t: Floats, delta: Floats) -> Any:
    epsilon = f.setting.epsilon
    return 32 * epsilon * _log(t) / f.graph.d**2 + _far_arms(f, t, pi**2 / 3) + 2 * epsilon


@bound("qi-4.6", "Qi, Theorem 4.6", qi("ucb-n"))
def qi_4_6(f: Facts, t: Floats, delta: Floats) -> Any:
    return (
        32 * _log(t) ** 2 * _runner_up(f) + _far_arms(f, t, pi**2 / 6) + 2 * f.setting.epsilon + 1
    )


_D_UCB, _C_UCB = qi("d-ucb", setting="ballooning"), qi("c-ucb", setting="ballooning")
_UNPROVED = "unproved, as Lemma A.3 fails"


def _far_arrivals(f: Facts, t: Floats) -> Any:
    return 40 * f.setting.log_b * f.spread * _log(t) / f.setting.epsilon**2 + 2 * f.spread


@bound("qi-5.2", "Qi, Theorem 5.2", _D_UCB, caveat=f"{_UNPROVED}; uses each instance's own Δmax")
def qi_5_2(f: Facts, t: Floats, delta: Floats) -> Any:
    far, m, epsilon = _far_arrivals(f, t), f.setting.m, f.setting.epsilon
    return far + 4 * sqrt(6 * t * m * _log(t)) + 2 * epsilon + 2 * t * epsilon * exp(-m)


@bound(
    "qi-5.3",
    "Qi, Corollary 5.3",
    lambda cell: _D_UCB(cell) and cell.problem.distribution.kind == "normal",
    kind="shape",
    caveat=f"no constant; {_UNPROVED}",
)
def qi_5_3(f: Facts, t: Floats, delta: Floats) -> Any:
    return log(t) * sqrt(t) * exp(f.setting.epsilon * sqrt(2 * log(t)))


@bound("qi-5.4", "Qi, Theorem 5.4", _D_UCB, kind="lower", caveat=_UNPROVED)
def qi_5_4(f: Facts, t: Floats, delta: Floats) -> Any:
    log_b, b, epsilon = f.setting.log_b, f.setting.b, f.setting.epsilon
    return b * epsilon / 4 * (1 - exp(-b / 8)) - 20 * log_b * _log(t) / epsilon - epsilon


@bound(
    "qi-5.5", "Qi, Theorem 5.5", _C_UCB, caveat=f"{_UNPROVED}; uses each instance's own Δmin, Δmax"
)
def qi_5_5(f: Facts, t: Floats, delta: Floats) -> Any:
    epsilon = f.setting.epsilon
    return _far_arrivals(f, t) + 96 * epsilon * (1 + log(t)) ** 2 / f.closest**2 + 4 * epsilon


def _layered(f: Facts, t: Floats, delta: Floats, constant: int) -> Any:
    return constant * log(2 * len(f.means) * t / delta) * log2(t) * f.graph.w + t * delta + 1


@bound(
    "lykouris-3.3",
    "Lykouris, Theorem 3.3",
    lykouris("aae", "aae-least-observed", any_delta=True),
    uses="w",
)
def lykouris_3_3(f: Facts, t: Floats, delta: Floats) -> Any:
    return _layered(f, t, delta, 32)


@bound(
    "lykouris-4.1", "Lykouris, Theorem 4.1", lykouris("ucb-n-lykouris", any_delta=True), uses="w"
)
def lykouris_4_1(f: Facts, t: Floats, delta: Floats) -> Any:
    return _layered(f, t, delta, 8)


@bound("lykouris-4.2", "Lykouris, Corollary 4.2", lykouris("ucb-n-lykouris"), uses="alpha")
def lykouris_4_2(f: Facts, t: Floats, delta: Floats) -> Any:
    return 2 + 4 * sqrt(2 * f.graph.alpha * t * log(2 * len(f.means) * t**2) * log2(t))


@bound(
    "lykouris-5.4",
    "Lykouris, Theorem 5.4",
    lykouris("ts-n"),
    kind="shape",
    caveat="no constant",
    uses="w",
)
def lykouris_5_4(f: Facts, t: Floats, delta: Floats) -> Any:
    return log(t) * log(len(f.means) * t) * f.graph.w


@bound(
    "lykouris-5.5",
    "Lykouris, Corollary 5.5",
    lykouris("ts-n"),
    kind="shape",
    caveat="no constant",
    uses="alpha",
)
def lykouris_5_5(f: Facts, t: Floats, delta: Floats) -> Any:
    return sqrt(f.graph.alpha * t * log(t) * log(len(f.means) * t))


def _good_for_all_means(cell: Cell) -> bool:
    """The programme is not about policies that lean on similarity, or on knowing the gaps."""
    return (
        _runs(cell, ())
        and not _runs(cell, ("d-ucb", "c-ucb", "greedy-lp", "bl-moss"))
        and not cell.problem.ballooning
        and cell.problem.rewards in ("bernoulli", "gaussian")
    )


@bound(
    "side-observation-lp",
    "in neither paper",
    _good_for_all_means,
    kind="lower",
    asymptotic=True,
    caveat="asymptotic; for policies that suit all means on this graph",
)
def side_observation_lp(f: Facts, t: Floats, delta: Floats) -> Any:
    return f.programme * np.log(t)
