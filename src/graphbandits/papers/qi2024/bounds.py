"""The paper's bounds. L stands for ln(√2·T)."""

from collections.abc import Callable
from functools import partial
from typing import Any

from numpy import exp, log, pi, sqrt

from graphbandits.common.arrays import Floats
from graphbandits.papers.qi2024.arrivals import arrivals_within, lemma_a3_is_proved, log_base_b
from graphbandits.problems.cell import Cell
from graphbandits.problems.means.common_laws import Normal
from graphbandits.theory.bounds import bound, has_usual_delta
from graphbandits.theory.facts import Facts, NoValue


def _about(*algorithms: str, ballooning: bool = False) -> Callable[[Cell], bool]:
    """The paper assumes a similarity graph, ½-subgaussian rewards and δ = 1/T."""
    return lambda cell: (
        (not algorithms or cell.policy.is_built_in(*algorithms))
        and has_usual_delta(cell)
        and cell.policy.side_observations
        and cell.problem.setting.every == cell.problem.setting.batch == 1
        and cell.problem.traits.is_classical
        and cell.problem.traits.joins_similar_means
        and cell.problem.traits.rewards.subgaussian <= 0.5
        and cell.problem.ballooning == ballooning
    )


def _too_many_arms(facts: Facts) -> str:
    return "the paper assumes K ≤ T" if facts.problem.arms > facts.problem.horizon else ""


_bound = partial(bound, authors="Qi et al.")
_stationary = partial(_bound, caveat=_too_many_arms)


def _log(t: Floats) -> Any:
    return log(sqrt(2) * t)


def _runner_up(facts: Facts) -> float:
    """1/Δmin, which the paper drops when the runner-up is no neighbour of the best arm."""
    return 1 / facts.quantities.gap_min if facts.quantities.heaviest_set_near_best else 0.0


def _far_arms(facts: Facts, t: Floats, constant: float) -> Any:
    """C·L/ε + Δmax, with C2 for the constant π²/3 and C3 for π²/6."""
    gamma, gap_max = facts.quantities.gamma, facts.quantities.gap_max
    return 8 * (log(2 * gamma) + constant) * _log(t) / facts.epsilon + gap_max


@_bound(
    "qi-4.2",
    "Theorem 4.2",
    _about(),
    statement="Any consistent algorithm's regret grows at least as (2/Δmin + C1/ε)·ln T.",
    kind="lower",
    asymptotic=True,
    is_refuted=True,
    slope_tested_in="three-arms",
    caveat=lambda facts: f"asymptotic, and false as stated; {_too_many_arms(facts)}",
)
def theorem_4_2(facts: Facts, t: Floats, delta: Floats) -> Any:
    if facts.quantities.alpha == 1:
        raise NoValue("the paper sets complete graphs aside")
    epsilon, gap_max = facts.epsilon, facts.quantities.gap_max
    c1 = 2 * log((gap_max + epsilon) / (gap_max - (facts.quantities.gamma - 2) * epsilon))
    return (2 * _runner_up(facts) + c1 / epsilon) * log(t)


@_stationary(
    "qi-4.3",
    "Theorem 4.3",
    _about("d-ucb"),
    statement="D-UCB's regret is at most the printed expression, constants included.",
)
def theorem_4_3(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 32 * _log(t) ** 2 * facts.quantities.heaviest_set_near_best
    return near + _far_arms(facts, t, pi**2 / 3) + 4 * facts.epsilon + 1


@_stationary(
    "qi-eq6",
    "Equation 6",
    _about("d-ucb"),
    statement="D-UCB's regret is at most the printed expression in Δmin, constants included.",
)
def equation_6(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 64 * _log(t) ** 2 * _runner_up(facts)
    return near + _far_arms(facts, t, pi**2 / 3) + 4 * facts.epsilon + 1


@_stationary(
    "qi-4.4",
    "Corollary 4.4",
    _about("d-ucb"),
    statement="D-UCB's regret is at most the printed gap-free expression, constants included.",
)
def corollary_4_4(facts: Facts, t: Floats, delta: Floats) -> Any:
    return 16 * sqrt(t) * _log(t) + _far_arms(facts, t, pi**2 / 3) + 4 * facts.epsilon + 1


@_stationary(
    "qi-4.5",
    "Theorem 4.5",
    _about("c-ucb"),
    statement="C-UCB's regret is at most the printed expression, constants included.",
)
def theorem_4_5(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 32 * facts.epsilon * _log(t) / facts.quantities.closest_near_best**2
    return near + _far_arms(facts, t, pi**2 / 3) + 2 * facts.epsilon


@_stationary(
    "qi-4.6",
    "Theorem 4.6",
    _about("ucb-n"),
    statement="UCB-N's regret is at most the printed expression, constants included.",
)
def theorem_4_6(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 32 * _log(t) ** 2 * _runner_up(facts)
    return near + _far_arms(facts, t, pi**2 / 6) + 2 * facts.epsilon + 1


@_bound(
    "qi-4.7",
    "Remark 4.7",
    _about("ucb-n"),
    statement="UCB-N's regret has the order √T·log T at most, whatever the gaps.",
    kind="shape",
    caveat=lambda facts: f"no constant; {_too_many_arms(facts)}",
)
def remark_4_7(facts: Facts, t: Floats, delta: Floats) -> Any:
    if not facts.problem.epsilon:
        raise NoValue("it needs ε > 0")
    return sqrt(t) * log(t)


# With ballooning arms, the paper takes the expectation over the means that arrive too.
_ballooning = partial(_bound, bayesian=True)
_D_UCB, _C_UCB = _about("d-ucb", ballooning=True), _about("c-ucb", ballooning=True)


def _unproved(facts: Facts) -> str:
    return (
        "" if lemma_a3_is_proved(facts.problem) else "unproved, as Lemma A.3 may fail on this law"
    )


def _far_arrivals(facts: Facts, t: Floats) -> Any:
    return 40 * log_base_b(facts) * facts.spread * _log(t) / facts.epsilon**2 + 2 * facts.spread


@_ballooning(
    "qi-5.2",
    "Theorem 5.2",
    _D_UCB,
    statement="With ballooning arms, D-UCB's regret is at most the printed expression.",
    caveat=lambda facts: f"{_unproved(facts)}; uses each instance's own Δmax",
)
def theorem_5_2(facts: Facts, t: Floats, delta: Floats) -> Any:
    far, epsilon = _far_arrivals(facts, t), facts.epsilon
    near = arrivals_within(facts, 2 * epsilon)  # the paper's M
    return far + 4 * sqrt(6 * t * near * _log(t)) + 2 * epsilon + 2 * t * epsilon * exp(-near)


@_ballooning(
    "qi-5.3",
    "Corollary 5.3",
    lambda cell: _D_UCB(cell) and isinstance(cell.problem.distribution, Normal),
    statement="With ballooning normal means, D-UCB's regret grows little faster than √T.",
    kind="shape",
    caveat=lambda facts: f"no constant; {_unproved(facts)}",
)
def corollary_5_3(facts: Facts, t: Floats, delta: Floats) -> Any:
    return log(t) * sqrt(t) * exp(facts.epsilon * sqrt(2 * log(t)))


@_ballooning(
    "qi-5.4",
    "Theorem 5.4",
    _D_UCB,
    statement="With ballooning arms, D-UCB's regret is at least the printed expression.",
    kind="lower",
    caveat=_unproved,
)
def theorem_5_4(facts: Facts, t: Floats, delta: Floats) -> Any:
    epsilon = facts.epsilon
    misleading = arrivals_within(facts, epsilon) - arrivals_within(facts, epsilon / 2)  # its B
    cost = misleading * epsilon / 4 * (1 - exp(-misleading / 8))
    return cost - 20 * log_base_b(facts) * _log(t) / epsilon - epsilon


@_ballooning(
    "qi-5.5",
    "Theorem 5.5",
    _C_UCB,
    statement="With ballooning arms, C-UCB's regret is at most the printed expression.",
    caveat=lambda facts: f"{_unproved(facts)}; uses each instance's own Δmin, Δmax",
)
def theorem_5_5(facts: Facts, t: Floats, delta: Floats) -> Any:
    near = 96 * facts.epsilon * (1 + log(t)) ** 2 / facts.closest**2
    return _far_arrivals(facts, t) + near + 4 * facts.epsilon
