"""What the paper says of its experiments, and our own controls on them."""

from itertools import pairwise

from graphbandits.common.text import rounded
from graphbandits.results.comparisons import paired
from graphbandits.results.intervals import Interval
from graphbandits.theory.evidence import (
    LINEAR,
    Finding,
    Outcome,
    above,
    below,
    families,
    grows,
    growth_exponent,
    having,
    is_lower,
    pairs,
    verdict_of,
)
from graphbandits.theory.paper import Claim
from graphbandits.theory.verdicts import Verdict

ROUGHLY = 2  # the factor within which we accept the paper's "roughly the same" and "similar"


def similarity_helps(outcomes: list[Outcome]) -> list[Finding]:
    both = pairs(outcomes, "graph", "similarity", ("random", "shuffled"))
    return [is_lower(similar, other, "graph") for similar, other in both]


def independence_numbers(outcomes: list[Outcome]) -> list[tuple[Outcome, float, float, float, int]]:
    """Measure α on each random graph of Figure 1, and on the similarity graph of the same means.

    Each entry has the random graph's outcome, the least and the most that its α can be, the
    similarity graph's α, and the number of instances over which those are averaged.
    """
    measured = []
    for similar, random in pairs(outcomes, "graph", "similarity", "random"):
        both = random.quantities.merge(similar.quantities, on="seed", suffixes=("", "_similar"))
        least, most, alpha = both[["alpha_at_least", "alpha", "alpha_similar"]].mean()
        measured.append((random, least, most, alpha, len(both)))
    return measured


def same_independence_number(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for random, least, most, alpha, instances in independence_numbers(outcomes):
        is_inside = alpha / ROUGHLY <= least and most <= alpha * ROUGHLY
        is_outside = least > alpha * ROUGHLY or most < alpha / ROUGHLY
        text = (
            f"On {instances} instances α is from {least:.0f} to {most:.0f}, against {alpha:.0f} on "
            "the similarity graph."
        )
        findings.append(random.finding(verdict_of(is_inside, is_outside), text, "algorithm"))
    return findings


def falls_with_epsilon(outcomes: list[Outcome]) -> list[Finding]:
    return [
        is_lower(large, small, "epsilon")
        for group in families(having(outcomes, graph="similarity"), "epsilon")
        for small, large in pairwise(sorted(group, key=lambda each: each.cell.keys["epsilon"]))
    ]


def beat_ucb_n(outcomes: list[Outcome]) -> list[Finding]:
    both = pairs(outcomes, "algorithm", ("d-ucb", "c-ucb"), "ucb-n")
    return [is_lower(theirs, usual, "algorithm") for theirs, usual in both]


def similar_on_normal_means(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for a, b in pairs(having(outcomes, distribution="normal"), "algorithm", "d-ucb", "c-ucb"):
        double, conservative = paired([a.final, b.final]).T
        margins = [double - ROUGHLY * conservative, conservative - ROUGHLY * double]
        verdicts = {below(Interval.of_mean(margin), 0) for margin in margins}
        text = (
            f"Regret is {rounded(double.mean())} (D-UCB) against {rounded(conservative.mean())} "
            f"(C-UCB), a difference of {Interval.of_mean(double - conservative)}."
        )
        verdict = verdict_of(verdicts == {Verdict.HOLDS}, Verdict.FAILS in verdicts)
        findings.append(a.finding(verdict, text, "algorithm"))
    return findings


def double_ucb_is_linear(outcomes: list[Outcome]) -> list[Finding]:
    chosen = having(outcomes, algorithm="d-ucb", distribution=("uniform", "half-triangle"))
    return [grows(outcome, linearly=True) for outcome in chosen]


def sublinear(outcomes: list[Outcome]) -> list[Finding]:
    chosen = having(outcomes, algorithm="c-ucb")
    chosen += having(outcomes, algorithm="d-ucb", distribution="normal")
    return [grows(outcome, linearly=False) for outcome in chosen]


def ucb_n_is_linear(outcomes: list[Outcome]) -> list[Finding]:
    chosen = having(outcomes, setting="ballooning", algorithm="ucb-n")
    return [grows(outcome, linearly=True) for outcome in chosen]


def may_fail_elsewhere(outcomes: list[Outcome]) -> list[Finding]:
    """Any algorithm is linear over too short a horizon, so UCB-N must have got past that."""
    findings = []
    for pair in pairs(having(outcomes, graph="shuffled"), "algorithm", ("d-ucb", "c-ucb"), "ucb-n"):
        theirs, control = map(growth_exponent, pair)
        is_shown = above(theirs, LINEAR) == below(control, LINEAR) == Verdict.HOLDS
        text = f"Regret follows a + b·t^β with β = {theirs}, where UCB-N's β is {control}."
        findings.append(pair[0].finding(verdict_of(is_shown, False), text))
    return findings


CLAIMS = [
    Claim(
        "qi-figure-1",
        "Figure 1",
        "Similarity lowers UCB-N's regret, against a random graph.",
        similarity_helps,
        experiments=["figure1"],
        is_from_a_figure=True,
    ),
    Claim(
        "qi-larger-epsilon",
        "Section 6.1",
        "UCB-N's regret falls as ε grows.",
        falls_with_epsilon,
        experiments=["figure1"],
    ),
    Claim(
        "qi-same-alpha",
        "Section 6.1",
        f"The two graphs of Figure 1 have roughly the same α. We allow a factor of {ROUGHLY}.",
        same_independence_number,
        experiments=["figure1"],
    ),
    Claim(
        "qi-figure-2",
        "Figure 2",
        "D-UCB and C-UCB have less regret than UCB-N.",
        beat_ucb_n,
        experiments=["figure2"],
        is_from_a_figure=True,
    ),
    Claim(
        "qi-figure-3-similar",
        "Figure 3",
        f"On normal means, D-UCB and C-UCB perform similarly. We allow a factor of {ROUGHLY}.",
        similar_on_normal_means,
        experiments=["figure3"],
        is_from_a_figure=True,
    ),
    Claim(
        "qi-figure-3-linear",
        "Figure 3",
        f"On uniform and half-triangle means, D-UCB's regret is linear (a power above {LINEAR}).",
        double_ucb_is_linear,
        experiments=["figure3"],
        is_from_a_figure=True,
    ),
    Claim(
        "qi-figure-3-sublinear",
        "Figure 3",
        "C-UCB's regret is sublinear on all three laws, and D-UCB's is on normal means.",
        sublinear,
        experiments=["figure3"],
        is_from_a_figure=True,
    ),
    Claim(
        "qi-4.7-ballooning",
        "Remark 4.7",
        "With ballooning arms, UCB-N's regret is linear.",
        ucb_n_is_linear,
        experiments=["remark-4-7"],
    ),
    Claim(
        "qi-4.7-dissimilar",
        "Remark 4.7",
        "D-UCB and C-UCB may have linear regret where neighbours are not similar.",
        may_fail_elsewhere,
        experiments=["remark-4-7"],
    ),
    Claim(
        "control-normal",
        "Normal means",
        "Does similarity lower UCB-N's regret against the very same graph, with the means shuffled "
        "over it?",
        lambda outcomes: similarity_helps(having(outcomes, distribution="normal")),
        experiments=["figure1-control"],
        is_control=True,
    ),
    Claim(
        "control-uniform",
        "Uniform means",
        "Does similarity beat the shuffled graph by the paper's horizon?",
        lambda outcomes: similarity_helps(having(outcomes, distribution="uniform")),
        experiments=["figure1-control"],
        is_control=True,
    ),
    Claim(
        "control-longer",
        "Uniform means",
        "Does similarity beat the shuffled graph over ten times that horizon?",
        similarity_helps,
        experiments=["longer-control"],
        is_control=True,
    ),
]
