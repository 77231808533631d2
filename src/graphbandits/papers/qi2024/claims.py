"""The paper's statements, other than its bounds. Each is judged only at the paper's own sizes."""

import math
from itertools import pairwise

import numpy as np
from scipy.special import ndtr

from graphbandits.common.text import rounded
from graphbandits.papers.qi2024.arrivals import lemma_a3_is_proved, lemma_a3_limit, near_records
from graphbandits.results.comparisons import paired
from graphbandits.theory.evidence import (
    LINEAR,
    Claim,
    Finding,
    Interval,
    Outcome,
    families,
    grows,
    growth_exponent,
    holds_if,
    is_lower,
    pairs,
    verdict_of,
)
from graphbandits.theory.verdicts import Verdict

ROUGHLY = 2  # the factor within which we accept the paper's "roughly the same" and "similar"
_RANDOM = ("random", "random(formula=printed)")
_NORMAL = {"distribution": "normal", "rewards": "gaussian"}
_BOUNDED = {"distribution": ("uniform", "half-triangle"), "rewards": "bernoulli"}


def _with_the_papers_means(outcomes: list[Outcome], **size: object) -> list[Outcome]:
    """On the laws and the values of ε that Figures 1 and 3 share."""
    chosen = [outcome for outcome in outcomes if outcome.has(**size)]
    normal = [o for o in chosen if o.has(**_NORMAL, epsilon=(0.1, 0.2))]
    return normal + [o for o in chosen if o.has(**_BOUNDED, epsilon=(0.05, 0.1))]


def _figure_1(outcomes: list[Outcome], horizon: int = 10**5) -> list[Outcome]:
    size = {"setting": "stationary", "arms": 10**4, "horizon": horizon, "algorithm": "ucb-n"}
    return _with_the_papers_means(outcomes, **size, distribution=("normal", "uniform"))


def _figure_2(outcomes: list[Outcome]) -> list[Outcome]:
    size = {"setting": "stationary", "arms": 10**5, "horizon": 10**6, "epsilon": 0.01}
    chosen = [outcome for outcome in outcomes if outcome.has(**size, graph="similarity")]
    return [
        o for o in chosen if o.has(**_NORMAL) or o.has(**_BOUNDED | {"distribution": "uniform"})
    ]


def _figure_3(outcomes: list[Outcome], **wanted: object) -> list[Outcome]:
    size = {"setting": "ballooning", "graph": "similarity", "horizon": 10**5}
    return _with_the_papers_means(outcomes, **size, **wanted)


def similarity_helps(outcomes: list[Outcome]) -> list[Finding]:
    return [
        is_lower(*both, "graph")
        for both in pairs(_figure_1(outcomes), "graph", "similarity", _RANDOM)
    ]


def beats_shuffled(outcomes: list[Outcome], law: str, horizon: int) -> list[Finding]:
    chosen = [outcome for outcome in _figure_1(outcomes, horizon) if outcome.has(distribution=law)]
    return [is_lower(*both, "graph") for both in pairs(chosen, "graph", "similarity", "shuffled")]


def same_independence_number(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for similar, random in pairs(_figure_1(outcomes), "graph", "similarity", _RANDOM):
        both = random.quantities.merge(similar.quantities, on="seed", suffixes=("", "_similar"))
        least, most, alpha = (both[c].mean() for c in ("alpha_at_least", "alpha", "alpha_similar"))
        inside = alpha / ROUGHLY <= least and most <= alpha * ROUGHLY
        verdict = verdict_of(inside, least > alpha * ROUGHLY or most < alpha / ROUGHLY)
        text = f"α is from {least:.0f} to {most:.0f}, against {alpha:.0f} on the similarity graph"
        findings.append(random.finding(verdict, f"{text} ({len(both)} instances)", "algorithm"))
    return findings


def falls_with_epsilon(outcomes: list[Outcome]) -> list[Finding]:
    chosen = [outcome for outcome in _figure_1(outcomes) if outcome.has(graph="similarity")]
    return [
        is_lower(large, small, "epsilon")
        for group in families(chosen, "epsilon")
        for small, large in pairwise(sorted(group, key=lambda each: each.cell.keys["epsilon"]))
    ]


def beat_ucb_n(outcomes: list[Outcome]) -> list[Finding]:
    both = pairs(_figure_2(outcomes), "algorithm", ("d-ucb", "c-ucb"), "ucb-n")
    return [is_lower(ours, usual, "algorithm") for ours, usual in both]


def similar_on_normal_means(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for a, b in pairs(_figure_3(outcomes, distribution="normal"), "algorithm", "d-ucb", "c-ucb"):
        double, conservative = paired([a.final, b.final]).T
        margins = [double - ROUGHLY * conservative, conservative - ROUGHLY * double]
        verdicts = {Interval.of_mean(margin).below(0) for margin in margins}
        text = f"regret {rounded(double.mean())} (D-UCB) against {rounded(conservative.mean())}"
        text += f" (C-UCB), a difference of {Interval.of_mean(double - conservative)}"
        verdict = verdict_of(verdicts == {Verdict.HOLDS}, Verdict.FAILS in verdicts)
        findings.append(a.finding(verdict, text, "algorithm"))
    return findings


def double_ucb_is_linear(outcomes: list[Outcome]) -> list[Finding]:
    return [
        grows(outcome, linearly=True)
        for outcome in _figure_3(outcomes, algorithm="d-ucb", **_BOUNDED)
    ]


def sublinear(outcomes: list[Outcome]) -> list[Finding]:
    chosen = _figure_3(outcomes, algorithm="c-ucb") + _figure_3(
        outcomes, algorithm="d-ucb", **_NORMAL
    )
    return [grows(outcome, linearly=False) for outcome in chosen]


def ucb_n_is_linear(outcomes: list[Outcome]) -> list[Finding]:
    size = {"setting": "ballooning", "graph": "similarity", "horizon": 20_000, "algorithm": "ucb-n"}
    return [grows(outcome, linearly=True) for outcome in _with_the_papers_means(outcomes, **size)]


def may_fail_elsewhere(outcomes: list[Outcome]) -> list[Finding]:
    """Any algorithm is linear over too short a horizon, so UCB-N must have got past that."""
    chosen = [o for o in outcomes if o.has(graph="shuffled", arms=20, horizon=10**5)]
    findings = []
    for pair in pairs(chosen, "algorithm", ("d-ucb", "c-ucb"), "ucb-n"):
        ours, control = map(growth_exponent, pair)
        shown = ours.above(LINEAR) == control.below(LINEAR) == Verdict.HOLDS
        text = f"regret grows as t to the power {ours}, where UCB-N's power is {control}"
        findings.append(pair[0].finding(Verdict.HOLDS if shown else Verdict.INCONCLUSIVE, text))
    return findings


def proposition_4_1(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for outcome in _figure_1(outcomes) + _figure_2(outcomes) + _figure_3(outcomes):
        if outcome.has(graph="similarity"):
            ratios = outcome.quantities["alpha"] / outcome.quantities["gamma"]
            holds = 1 <= ratios.min() <= ratios.max() <= 2
            text = (
                f"α/γ is from {ratios.min():.2f} to {ratios.max():.2f} on {len(ratios)} instances"
            )
            findings.append(outcome.finding(holds_if(holds), text, "algorithm"))
    return findings


def lemma_a3(outcomes: list[Outcome]) -> list[Finding]:
    """Its event has probability T^-5 at most, so a single instance in it refutes it."""
    concentrated = {"setting": "ballooning", "distribution": "cauchy(scale=0.001)", "epsilon": 0.01}
    findings, peaked = [], [o for o in outcomes if o.has(**concentrated, horizon=10**4)]
    for outcome in _figure_3(outcomes) + peaked:
        problem, alpha = outcome.cell.problem, outcome.quantities["alpha"]
        limit = lemma_a3_limit(problem)
        text = f"α is from {alpha.min()} to {alpha.max()}, against a limit of {rounded(limit)}"
        text += "; the law's range proves the lemma here" if lemma_a3_is_proved(problem) else ""
        findings.append(outcome.finding(holds_if(alpha.max() < limit), text, "algorithm"))
    return findings


def limits_on_m(outcomes: list[Outcome]) -> list[Finding]:
    """Appendix F's explicit limits, with a cube where its lower one prints a square."""
    findings = []
    for outcome in _figure_3(outcomes, **_NORMAL):
        problem, epsilon = outcome.cell.problem, outcome.cell.keys["epsilon"]
        value, log_t = _arrivals(outcome, 2 * epsilon), math.log(problem.horizon)
        low = 8 * epsilon / (3 * math.pi) * (log_t**1.5 - (1 + 2 * epsilon) ** 3)
        high = 2 * epsilon * math.exp(-(epsilon**2)) / math.sqrt(math.pi) + ndtr(1) / ndtr(-1) ** 2
        high += 8 * log_t * math.exp(2 * epsilon * math.sqrt(2 * log_t))
        text = f"M is {rounded(value)}, against limits of {rounded(low)} and {rounded(high)}"
        findings.append(outcome.finding(holds_if(low <= value <= high), text, "algorithm"))
    return findings


def limits_on_b(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for outcome in _figure_3(outcomes, **_BOUNDED):
        epsilon = outcome.cell.keys["epsilon"]
        value = _arrivals(outcome, epsilon) - _arrivals(outcome, epsilon / 2)
        product = epsilon * (1 - epsilon)
        share = product / 2 if outcome.has(distribution="uniform") else 3 * product**2 / 4
        low = share * outcome.cell.problem.horizon
        text = f"B is {rounded(value)}, against a limit of {rounded(low)}"
        findings.append(outcome.finding(holds_if(value >= low), text, "algorithm"))
    return findings


def _arrivals(outcome: Outcome, distance: float) -> float:
    problem = outcome.cell.problem
    return near_records(problem.distribution.law, distance, np.array([problem.horizon], float))[0]


def _control(law: str, horizon: int, question: str) -> Claim:
    return Claim(
        f"{law.capitalize()} means, T = {horizon:,}",
        question,
        lambda outcomes: beats_shuffled(outcomes, law, horizon),
        is_control=True,
    )


CLAIMS = [
    Claim(
        "Figure 1", "Similarity lowers UCB-N's regret, against a random graph.", similarity_helps
    ),
    Claim(
        "Section 6.1",
        "The two graphs of Figure 1 have roughly the same α. We allow a factor of 2.",
        same_independence_number,
        reason="On uniform means, Figure 1's random graph has over three times the similarity "
        "graph's independence number α (the most arms of which no two are neighbours), so the "
        "comparison is not like for like.",
        reason_shown_by="figure1",
    ),
    Claim("Section 6.1", "UCB-N's regret falls as ε grows.", falls_with_epsilon),
    Claim("Figure 2", "D-UCB and C-UCB have less regret than UCB-N.", beat_ucb_n),
    Claim(
        "Figure 3",
        "On normal means, D-UCB and C-UCB perform similarly. We allow a factor of 2.",
        similar_on_normal_means,
    ),
    Claim(
        "Figure 3",
        f"On uniform and half-triangle means, D-UCB's regret is linear (a power above {LINEAR}).",
        double_ucb_is_linear,
    ),
    Claim(
        "Figure 3",
        "C-UCB's regret is sublinear on all three laws, and D-UCB's is on normal means.",
        sublinear,
    ),
    Claim("Remark 4.7", "With ballooning arms, UCB-N's regret is linear.", ucb_n_is_linear),
    Claim(
        "Remark 4.7",
        "D-UCB and C-UCB may have linear regret where neighbours are not similar.",
        may_fail_elsewhere,
    ),
    Claim("Proposition 4.1", "On a similarity graph, γ ≤ α ≤ 2γ.", proposition_4_1),
    Claim(
        "Lemma A.3",
        "Among T means from any law, α is below a multiple of log T, but for a chance of T⁻⁵.",
        lemma_a3,
        reason="Its limit on α is passed when the means come from a sharply peaked law. It does "
        "hold for the paper's own three laws, so the bounds that rest on it stand there.",
        reason_shown_by="lemma-a3",
    ),
    Claim(
        "Appendix F",
        "On normal means, the expected number M of arms that arrive within 2ε of the best so far "
        "lies within the limits behind Corollary 5.3.",
        limits_on_m,
    ),
    Claim(
        "Section 5.1",
        "On uniform and half-triangle means, the expected number B of arms that arrive between ε/2 "
        "and ε below the best so far is at least a stated multiple of T.",
        limits_on_b,
    ),
    _control(
        "normal",
        10**5,
        "Does similarity still help against the very same graph, with the means shuffled over it?",
    ),
    _control("uniform", 10**5, "Does it on uniform means, by the paper's horizon?"),
    _control("uniform", 10**6, "Does it on uniform means, over ten times that horizon?"),
]
