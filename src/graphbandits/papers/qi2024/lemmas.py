"""The paper's statements about its graphs and about the arms that arrive. None is about regret."""

import math

import numpy as np
from scipy.special import ndtr

from graphbandits.common.arrays import Floats
from graphbandits.common.text import rounded
from graphbandits.papers.qi2024.arrivals import lemma_a3_is_proved, lemma_a3_limit, near_records
from graphbandits.problems.adjacency import similarity
from graphbandits.theory.dominating_sets import sliced_dominating_set
from graphbandits.theory.evidence import (
    Finding,
    Outcome,
    holds_if,
    one_for_each_problem,
    verdict_of,
)
from graphbandits.theory.paper import Claim


def alpha_within_twice_gamma(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for outcome in one_for_each_problem(outcomes, graph="similarity"):
        ratios = outcome.quantities["alpha"] / outcome.quantities["gamma"]
        text = f"α/γ is from {ratios.min():.2f} to {ratios.max():.2f} on {len(ratios)} instances."
        verdict = holds_if(1 <= ratios.min() <= ratios.max() <= 2)
        findings.append(outcome.finding(verdict, text, "algorithm"))
    return findings


def independent_domination(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for outcome in one_for_each_problem(outcomes, graph="similarity"):
        cell, epsilon = outcome.cell, outcome.cell.keys["epsilon"]
        instances = (cell.problem.means(cell.seed(number)) for number in range(cell.seeds))
        proved = sum(has_independent_smallest_dominating_set(means, epsilon) for means in instances)
        text = f"A smallest dominating set is independent on {proved} of {cell.seeds} instances."
        findings.append(outcome.finding(verdict_of(proved == cell.seeds, False), text, "algorithm"))
    return findings


def has_independent_smallest_dominating_set(means: Floats, epsilon: float) -> bool:
    """Check a candidate against the means themselves, so that nothing rests on how it was found.

    No dominating set is smaller than a set of arms of which no two share a neighbour. The lowest
    arm that each member is the first to observe gives such a set, of the candidate's size.
    """
    members = means[sliced_dominating_set(similarity(means, epsilon))]
    is_near = abs(members[:, None] - means) < epsilon
    is_independent = (np.diff(members) >= epsilon).all()
    first_observer = is_near.argmax(axis=0)
    witnesses = np.array([means[first_observer == place].min() for place in range(len(members))])
    share_no_neighbour = (abs(witnesses[:, None] - means) < epsilon).sum(axis=0).max() == 1
    return bool(is_independent and is_near.any(axis=0).all() and share_no_neighbour)


def lemma_a3(outcomes: list[Outcome]) -> list[Finding]:
    """Its event has probability T^-5 at most, so a single instance in it refutes it."""
    findings = []
    for outcome in one_for_each_problem(outcomes):
        problem, alpha = outcome.cell.problem, outcome.quantities["alpha"]
        limit = lemma_a3_limit(problem)
        text = f"α is from {alpha.min()} to {alpha.max()}, against a limit of {rounded(limit)}."
        text += " The law's range proves the lemma here." if lemma_a3_is_proved(problem) else ""
        findings.append(outcome.finding(holds_if(alpha.max() < limit), text, "algorithm"))
    return findings


def limits_on_m(outcomes: list[Outcome]) -> list[Finding]:
    """Appendix F's explicit limits, with a cube where its lower one prints a square."""
    findings = []
    for outcome in one_for_each_problem(outcomes, distribution="normal"):
        problem, epsilon = outcome.cell.problem, outcome.cell.keys["epsilon"]
        value, log_t = _arrivals(outcome, 2 * epsilon), math.log(problem.horizon)
        low = 8 * epsilon / (3 * math.pi) * (log_t**1.5 - (1 + 2 * epsilon) ** 3)
        high = 2 * epsilon * math.exp(-(epsilon**2)) / math.sqrt(math.pi) + ndtr(1) / ndtr(-1) ** 2
        high += 8 * log_t * math.exp(2 * epsilon * math.sqrt(2 * log_t))
        text = f"M is {rounded(value)}, against limits of {rounded(low)} and {rounded(high)}."
        findings.append(outcome.finding(holds_if(low <= value <= high), text, "algorithm"))
    return findings


def limits_on_b(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for outcome in one_for_each_problem(outcomes, distribution=("uniform", "half-triangle")):
        epsilon = outcome.cell.keys["epsilon"]
        value = _arrivals(outcome, epsilon) - _arrivals(outcome, epsilon / 2)
        product = epsilon * (1 - epsilon)
        share = product / 2 if outcome.has(distribution="uniform") else 3 * product**2 / 4
        low = share * outcome.cell.problem.horizon
        text = f"B is {rounded(value)}, against a limit of {rounded(low)}."
        findings.append(outcome.finding(holds_if(value >= low), text, "algorithm"))
    return findings


def _arrivals(outcome: Outcome, distance: float) -> float:
    problem = outcome.cell.problem
    return near_records(problem.distribution.law, distance, np.array([problem.horizon], float))[0]


CLAIMS = [
    Claim(
        "qi-4.1-alpha",
        "Proposition 4.1",
        "On a similarity graph, γ ≤ α ≤ 2γ.",
        alpha_within_twice_gamma,
        experiments=["figure1", "figure2", "figure3"],
    ),
    Claim(
        "qi-4.1-independent",
        "Proposition 4.1",
        "On a similarity graph, γ = i(G): some smallest dominating set is independent.",
        independent_domination,
        experiments=["figure1"],
    ),
    Claim(
        "qi-a.3",
        "Lemma A.3",
        "Among T means from any law, α is below a stated multiple of log T, but for a chance of "
        "T⁻⁵.",
        lemma_a3,
        experiments=["lemma-a3", "figure3"],
    ),
    Claim(
        "qi-limits-on-m",
        "Appendix F",
        "On normal means, the expected number M of arms that arrive within 2ε of the best so far "
        "lies within the limits behind Corollary 5.3.",
        limits_on_m,
        experiments=["figure3"],
    ),
    Claim(
        "qi-limits-on-b",
        "Section 5.1",
        "On uniform and half-triangle means, the expected number B of arms that arrive between ε/2 "
        "and ε below the best so far is at least a stated multiple of T.",
        limits_on_b,
        experiments=["figure3"],
    ),
]
