"""How many ballooning arms are expected to arrive near the best so far, and far from each other."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import expit

from graphbandits.common.arrays import Floats
from graphbandits.problems.means import Distribution
from graphbandits.problems.problem import Problem
from graphbandits.theory.facts import Facts, NoValue


def log_base_b(facts: Facts) -> Floats:
    """max(log_b T, 1), where b = 1/(1 - p) and p is the chance that two means are ε-close."""
    return _log_base_b(_drawn(facts), facts.epsilon, facts.t)


def lemma_a3_limit(problem: Problem) -> float:
    """The lemma says that α reaches this with probability T^-5 at most."""
    return 5 * float(_log_base_b(problem.distribution, problem.epsilon or 0, problem.horizon))


@lru_cache
def lemma_a3_is_proved(problem: Problem) -> bool:
    """Whether the law's range shows that the lemma holds for this problem.

    But for a chance of T^-5, all T means lie between the quantiles T^-6/2 from either end. An
    independent set has at most one mean in each stretch of length ε.
    """
    law, tail = problem.distribution.law, float(problem.horizon) ** -6 / 2
    return bool((law.isf(tail) - law.ppf(tail)) // problem.epsilon + 1 < lemma_a3_limit(problem))


def _log_base_b(distribution: Distribution, epsilon: float, t: Any) -> Any:
    p = _closeness(distribution, epsilon)
    return np.maximum(np.log(t) / -np.log1p(-p), 1) if p < 1 else np.ones_like(t)


def arrivals_within(facts: Facts, distance: float) -> Floats:
    """The expected number of arms that arrive within a distance of the best so far."""
    return _near_records(_drawn(facts), distance, tuple(facts.t))


def _drawn(facts: Facts) -> Distribution:
    if facts.problem.distribution.law is None:
        raise NoValue("it needs means drawn independently from a known law")
    return facts.problem.distribution


# Every seed of a problem asks for the same values.
@lru_cache
def _closeness(distribution: Distribution, epsilon: float) -> float:
    return distribution.closeness(epsilon, arms=2)


@lru_cache
def _near_records(distribution: Distribution, distance: float, t: tuple[float, ...]) -> Floats:
    return near_records(distribution.law, distance, np.array(t))


def near_records(law: Any, distance: float, horizons: Floats) -> Floats:
    """G(a) = ∫ f(x)·(1 - F(x+a)^T)/(1 - F(x+a)) dx, so that M = G(2ε) and B = G(ε) - G(ε/2).

    It is integrated over u = 1 - F(x). The integrand is T until x + a enters the support, and
    then falls over many orders of magnitude, so the steps are even in the logit of what is left.
    """
    top = law.support()[1]
    flat = law.sf(top - distance) if np.isfinite(top) else 0.0
    logits, step = np.linspace(-50, 35, 3401, retstep=True)
    above = law.sf(law.isf(flat + (1 - flat) * expit(logits)) + distance).clip(1e-300, 1 - 1e-16)
    integrand = -np.expm1(np.outer(horizons, np.log1p(-above))) / above
    weights = (1 - flat) * expit(logits) * expit(-logits) * step
    return np.asarray(flat * horizons + integrand @ weights)
