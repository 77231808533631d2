"""The paper's bounds. L stands for ln(√2·T)."""

from collections.abc import Callable
from typing import Any

from numpy import exp, log, pi, sqrt

from graphbandits.common.arrays import Floats
from graphbandits.papers.qi2024.arrivals import arrivals_within, log_base_b
from graphbandits.problems.cell import Cell
from graphbandits.problems.means.common_laws import Normal
from graphbandits.theory.bounds import bound, has_usual_delta
from graphbandits.theory.facts import Facts, NoValue


def _about(*algorithms: str, ballooning: bool = False) -> Callable[[Cell], bool]:
    """The paper assumes a similarity graph, ½-subgaussian rewards and δ = 1/T."""
    return lambda cell: (
        (not algorithms or cell.policy.is_built_in(*algorithms))
        and has_usual_delta(cell)
        and cell.problem.graph.joins_similar_means
        and cell.problem.rewards.subgaussian <= 0.5
        and cell.problem.ballooning == ballooning
    )


def _too_many_arms(facts: Facts) -> str:
    return "the paper assumes K ≤ T" if facts.problem.arms > facts.problem.horizon else ""


def _log(t: Floats) -> Any:
    return log(sqrt(2) * t)


def _runner_up(facts: Facts) -> float:
    """1/Δmin, which the paper drops when the runner-up is no neighbour of the best arm."""
    return 1 / facts.quantities.gap_min if facts.quantities.heaviest_set_near_best else 0.0


def _far_arms(facts: Facts, t: Floats, constant: float) -> Any:
    """C·L/ε + Δmax, with C2 for the constant π²/3 and C3 for π²/6."""
    gamma, gap_max = facts.quantities.gamma, facts.quantities.gap_max
    return 8 * (log(2 * gamma) + constant) * _log(t) / facts.epsilon + gap_max


@bound(
    "qi-4.2",
    "Qi, Theorem 4.2",
    _about(),
    kind="lower",
    asymptotic=True,
    caveat=lambda facts: f"asymptotic, and false as stated; {_too_many_arms(facts)}",
)
def theorem_4_2(facts: Facts, t: Floats, delta: Floats) -> Any:
    epsilon, gap_max = facts.epsilon, facts.quantities.gap_max
    if facts.quantities.alpha == 1:
        raise NoValue("the paper sets complete graphs aside")
    c1 = 2 * log((gap_max + epsilon) / (gap_max - (facts.quantities.gamma - 2) * epsilon))
    return (2 * _runner_up(facts) + c1 / epsilon) * log(t)


@bound("qi-4.3", "Qi, Theorem 4.3", _about("d-ucb"), caveat=_too_many_arms)
def theorem_4_3(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 32 * _log(t) ** 2 * facts.quantities.heaviest_set_near_best
    return near + _far_arms(facts, t, pi**2 / 3) + 4 * facts.epsilon + 1


@bound("qi-eq6", "Qi, equation 6", _about("d-ucb"), caveat=_too_many_arms)
def equation_6(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 64 * _log(t) ** 2 * _runner_up(facts)
    return near + _far_arms(facts, t, pi**2 / 3) + 4 * facts.epsilon + 1


@bound("qi-4.4", "Qi, Corollary 4.4", _about("d-ucb"), caveat=_too_many_arms)
def corollary_4_4(facts: Facts, t: Floats, delta: Floats) -> Any:
    return 16 * sqrt(t) * _log(t) + _far_arms(facts, t, pi**2 / 3) + 4 * facts.epsilon + 1


@bound("qi-4.5", "Qi, Theorem 4.5", _about("c-ucb"), caveat=_too_many_arms)
def theorem_4_5(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 32 * facts.epsilon * _log(t) / facts.quantities.closest_near_best**2
    return near + _far_arms(facts, t, pi**2 / 3) + 2 * facts.epsilon


@bound("qi-4.6", "Qi, Theorem 4.6", _about("ucb-n"), caveat=_too_many_arms)
def theorem_4_6(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 32 * _log(t) ** 2 * _runner_up(facts)
    return near + _far_arms(facts, t, pi**2 / 6) + 2 * facts.epsilon + 1


_D_UCB, _C_UCB = _about("d-ucb", ballooning=True), _about("c-ucb", ballooning=True)


def _unproved(facts: Facts) -> str:
    return "unproved, as Lemma A.3 fails"


def _far_arrivals(facts: Facts, t: Floats) -> Any:
    return 40 * log_base_b(facts) * facts.spread * _log(t) / facts.epsilon**2 + 2 * facts.spread


@bound(
    "qi-5.2",
    "Qi, Theorem 5.2",
    _D_UCB,
    caveat=lambda facts: f"{_unproved(facts)}; uses each instance's own Δmax",
)
def theorem_5_2(facts: Facts, t: Floats, delta: Floats) -> Any:
    far, epsilon = _far_arrivals(facts, t), facts.epsilon
    near = arrivals_within(facts, 2 * epsilon)  # the paper's M
    return far + 4 * sqrt(6 * t * near * _log(t)) + 2 * epsilon + 2 * t * epsilon * exp(-near)


@bound(
    "qi-5.3",
    "Qi, Corollary 5.3",
    lambda cell: _D_UCB(cell) and isinstance(cell.problem.distribution, Normal),
    kind="shape",
    caveat=lambda facts: f"no constant; {_unproved(facts)}",
)
def corollary_5_3(facts: Facts, t: Floats, delta: Floats) -> Any:
    return log(t) * sqrt(t) * exp(facts.epsilon * sqrt(2 * log(t)))


@bound("qi-5.4", "Qi, Theorem 5.4", _D_UCB, kind="lower", caveat=_unproved)
def theorem_5_4(facts: Facts, t: Floats, delta: Floats) -> Any:
    epsilon = facts.epsilon
    misleading = arrivals_within(facts, epsilon) - arrivals_within(facts, epsilon / 2)  # its B
    cost = misleading * epsilon / 4 * (1 - exp(-misleading / 8))
    return cost - 20 * log_base_b(facts) * _log(t) / epsilon - epsilon


@bound(
    "qi-5.5",
    "Qi, Theorem 5.5",
    _C_UCB,
    caveat=lambda facts: f"{_unproved(facts)}; uses each instance's own Δmin, Δmax",
)
def theorem_5_5(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 96 * facts.epsilon * (1 + log(t)) ** 2 / facts.closest**2
    return _far_arrivals(facts, t) + near + 4 * facts.epsilon
