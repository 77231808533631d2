"""The paper's statements, other than its bounds."""

import math
from collections.abc import Callable

import numpy as np

from graphbandits.common.text import rounded
from graphbandits.papers.lykouris2020.layering import layers
from graphbandits.results.comparisons import slope
from graphbandits.theory.evidence import (
    Finding,
    Outcome,
    above,
    families,
    having,
    holds_if,
    one_for_each_problem,
)
from graphbandits.theory.paper import Claim
from graphbandits.theory.verdicts import Verdict

_PULLS = 20_000


def follows_alpha(outcomes: list[Outcome]) -> list[Finding]:
    text = "On disjoint cliques, regret grows by {} for each unit of α."
    return _growth(outcomes, "graph", lambda outcome: outcome.quantities["alpha"].mean(), text)


def grows_with_leaves(outcomes: list[Outcome]) -> list[Finding]:
    stars, text = having(outcomes, graph="star"), "Regret grows by {} for each leaf."
    return _growth(stars, "arms", lambda outcome: outcome.cell.problem.arms, text)


def _growth(
    outcomes: list[Outcome], key: str, x: Callable[[Outcome], float], text: str
) -> list[Finding]:
    """Find whether regret grows with x as the key changes. The slope goes into the text."""
    findings = []
    for group in families(outcomes, key):
        measured = slope(list(map(x, group)), [outcome.final for outcome in group])
        findings.append(group[0].finding(above(measured, 0), text.format(measured), key))
    return findings


def lemma_3_2(outcomes: list[Outcome]) -> list[Finding]:
    """The lemma is about any sequence of pulls, so it is tried on one that never learns."""
    findings = []
    for outcome in one_for_each_problem(outcomes):
        instance = outcome.cell.problem.instance(outcome.cell.seed(0))
        pulls = np.random.default_rng(0).integers(len(instance.means), size=_PULLS)
        gaps = (instance.means.max() - instance.means)[pulls]
        placed = np.array(layers(instance.graph.matrix(), pulls.tolist()))
        for scale in (1, 10):  # the paper's L
            regret = gaps[placed * gaps**2 <= scale].sum()
            limit = 4 * math.log2(_PULLS) * scale * outcome.quantities["w"].iloc[0] + 1
            verdict = holds_if(regret <= limit) if limit < gaps.sum() else Verdict.VACUOUS
            text = (
                f"Of {_PULLS:,} random pulls with a regret of {rounded(gaps.sum())}, those in "
                f"layers up to {scale}/Δ² have {rounded(regret)}, against {rounded(limit)}."
            )
            findings.append(outcome.finding(verdict, text, "algorithm", "horizon"))
    return findings


CLAIMS = [
    Claim(
        "lykouris-alpha",
        "Section 6",
        "The regret of UCB-N and TS-N grows with α.",
        follows_alpha,
        experiments=["independence-number"],
    ),
    Claim(
        "lykouris-star",
        "Section 6",
        "On a star the regret of UCB-N and TS-N grows with the leaves, although γ = 1.",
        grows_with_leaves,
        experiments=["star"],
    ),
    Claim(
        "lykouris-3.2",
        "Lemma 3.2",
        "The pulls in layers up to L/Δ² have a regret of at most 4L·log T times the largest sum of "
        "1/Δ over an independent set, plus 1.",
        lemma_3_2,
        experiments=["large-gaps"],
    ),
]
