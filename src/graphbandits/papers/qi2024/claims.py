"""What the papers say about how the algorithms behave."""

import math
from collections.abc import Callable
from functools import partial
from itertools import pairwise, product
from typing import Any

import numpy as np

from graphbandits.common.grouping import grouped
from graphbandits.common.text import rounded
from graphbandits.problems.parts import Data
from graphbandits.theory.evidence import (
    Claim,
    Finding,
    Interval,
    Outcome,
    Verdict,
    families,
    growth_exponent,
    paired,
    slope,
    somewhere,
)

LINEAR = 0.9  # growth exponents above this count as linear
SAME = 1.25  # independence numbers within this factor count as about the same

# The first paper's experiments draw their means from these laws.
_LAWS = ("uniform", "normal", "half-triangle")
_FIGURES = {"setting": "stationary", "distribution": _LAWS}
_BALLOONING: dict[str, Any] = {"setting": "ballooning", "graph": "similarity"}
_THREE_ARMS = Data.of(np.array([0.55, 0.5, 0.3])).name


def _pairs(
    outcomes: list[Outcome], key: str, first: str, second: str, **fixed: Any
) -> list[tuple[Outcome, Outcome]]:
    """Curves that differ only in that `key` is `first` in one and `second` in the other."""
    groups = families([outcome for outcome in outcomes if outcome.has(**fixed)], key)
    pairs = [(a, b) for group in groups for a, b in product(group, group)]
    return [(a, b) for a, b in pairs if a.has(**{key: first}) and b.has(**{key: second})]


def _lower(a: Outcome, b: Outcome, key: str, name: Callable[[Any], str] = str) -> Finding:
    regret = paired([a, b])
    saving = Interval.of_mean(regret[:, 1] - regret[:, 0])
    sides = [
        f"{name(c.cell.keys[key])}: {rounded(m)}"
        for c, m in zip((a, b), regret.mean(axis=0), strict=True)
    ]
    return Finding(
        saving.above(0), f"{a.place(key)}: {' against '.join(sides)}, a saving of {saving}"
    )


def similarity_helps(control: str, outcomes: list[Outcome]) -> list[Finding]:
    pairs = _pairs(outcomes, "graph", "similarity", control, **_FIGURES, algorithm="ucb-n")
    return [_lower(a, b, "graph") for a, b in pairs]


def beats_ucb_n(algorithm: str, outcomes: list[Outcome]) -> list[Finding]:
    pairs = _pairs(outcomes, "algorithm", algorithm, "ucb-n", **_FIGURES, graph="similarity")
    usual = [
        pair for pair in pairs if pair[0].cell.policy.parameters == pair[1].cell.policy.parameters
    ]
    return [_lower(a, b, "algorithm") for a, b in usual]


def falls_with_epsilon(outcomes: list[Outcome]) -> list[Finding]:
    chosen = [c for c in outcomes if c.has(**_FIGURES, algorithm="ucb-n", graph="similarity")]
    return [
        _lower(large, small, "epsilon", "ε = {}".format)
        for group in families(chosen, "epsilon")
        for small, large in pairwise(
            sorted(group, key=lambda outcome: outcome.cell.keys["epsilon"])
        )
    ]


def grows(linearly: bool, outcomes: list[Outcome], **wanted: Any) -> list[Finding]:
    findings = []
    for outcome in outcomes:
        if outcome.has(**wanted):
            exponent = growth_exponent(outcome)
            verdict = exponent.above(LINEAR) if linearly else exponent.below(LINEAR)
            findings.append(Finding(verdict, f"{outcome.place()}: exponent {exponent}"))
    return findings


def fails_elsewhere(outcomes: list[Outcome]) -> list[Finding]:
    """Any algorithm is linear over too short a horizon, so UCB-N must have got past that."""
    others = [outcome for outcome in outcomes if not outcome.has(graph="similarity")]
    findings = []
    for pair in _pairs(others, "algorithm", "d-ucb", "ucb-n", setting="stationary"):
        ours, control = map(growth_exponent, pair)
        shown = ours.above(LINEAR) == control.below(LINEAR) == Verdict.HOLDS
        text = f"{pair[0].place()}: exponent {ours}, where UCB-N's is {control}"
        findings.append(Finding(Verdict.HOLDS if shown else Verdict.INCONCLUSIVE, text))
    return findings


def same_independence_number(outcomes: list[Outcome]) -> list[Finding]:
    findings = []
    for similar, random in _pairs(
        outcomes, "graph", "similarity", "random", **_FIGURES, algorithm="ucb-n"
    ):
        both = random.quantities.merge(similar.quantities, on="seed", suffixes=("", "_similar"))
        least, most, alpha = (both[c].mean() for c in ("alpha_at_least", "alpha", "alpha_similar"))
        verdict = Verdict.INCONCLUSIVE
        if least > alpha * SAME or most < alpha / SAME:
            verdict = Verdict.FAILS
        elif alpha / SAME <= least and most <= alpha * SAME:
            verdict = Verdict.HOLDS
        text = f"α is from {least:.1f} to {most:.1f}, against {alpha:.1f} with similarity"
        findings.append(
            Finding(verdict, f"{random.place('algorithm')}: {text} ({len(both)} instances)")
        )
    return findings


def proposition_4_1(outcomes: list[Outcome]) -> list[Finding]:
    similar = [outcome for outcome in outcomes if outcome.has(graph="similarity")]
    problems = [
        same[0]
        for same in grouped(similar, lambda c: c.identity("algorithm", "horizon", "rewards"))
    ]
    if not problems:
        return []
    ratios = np.concatenate([c.quantities["alpha"] / c.quantities["gamma"] for c in problems])
    verdict = Verdict.HOLDS if 1 <= ratios.min() <= ratios.max() <= 2 else Verdict.FAILS
    span = f"[{rounded(ratios.min())}, {rounded(ratios.max())}]"
    return [Finding(verdict, f"α/γ lies in {span} on {len(ratios):,} instances")]


def three_arms(outcomes: list[Outcome]) -> list[Finding]:
    chosen = [
        outcome
        for outcome in outcomes
        if outcome.has(algorithm="ucb-n", rewards="gaussian", epsilon=0.1)
        and outcome.cell.describe()["distribution"]["data"] == _THREE_ARMS
        and outcome.t[-1] >= 10_000
        and "qi-4.2" in outcome.bounds
    ]
    findings = []
    for group in families(chosen, "horizon"):
        measured = slope(group, lambda outcome: math.log(outcome.t[-1]))
        claimed = group[0].bounds["qi-4.2"] / math.log(group[0].t[-1])
        text = f"regret grows by {measured} for each unit of ln T, against a claimed {claimed:.1f}"
        findings.append(Finding(measured.above(claimed), f"{group[0].place('horizon')}: {text}"))
    return findings


CLAIMS = [
    Claim(
        "Similarity lowers UCB-N's regret, against a random graph",
        "Qi, Figure 1",
        partial(similarity_helps, "random"),
    ),
    Claim(
        "Those two graphs have about the same independence number",
        "Qi, section 6.1",
        same_independence_number,
    ),
    Claim(
        "Similarity lowers UCB-N's regret, against the same graph shuffled",
        "Qi, section 6.1 (our control)",
        partial(similarity_helps, "shuffled"),
    ),
    Claim("UCB-N's regret falls as ε grows", "Qi, section 6.1", falls_with_epsilon),
    Claim("D-UCB beats UCB-N", "Qi, Figure 2", partial(beats_ucb_n, "d-ucb")),
    Claim("C-UCB beats UCB-N", "Qi, Figure 2", partial(beats_ucb_n, "c-ucb")),
    Claim(
        "Ballooning D-UCB is linear on uniform and half-triangle means",
        "Qi, Figure 3",
        partial(
            grows, True, **_BALLOONING, algorithm="d-ucb", distribution=("uniform", "half-triangle")
        ),
    ),
    Claim(
        "Ballooning D-UCB is sublinear on normal means",
        "Qi, Figure 3",
        partial(grows, False, **_BALLOONING, algorithm="d-ucb", distribution="normal"),
    ),
    Claim(
        "Ballooning C-UCB is sublinear on all three laws",
        "Qi, Figure 3",
        partial(grows, False, **_BALLOONING, algorithm="c-ucb", distribution=_LAWS),
    ),
    Claim(
        "UCB-N is linear with ballooning arms",
        "Qi, Remark 4.7",
        partial(grows, True, **_BALLOONING, algorithm="ucb-n", distribution=_LAWS),
    ),
    Claim(
        "D-UCB can fail (be linear) off similarity graphs",
        "Qi, Remark 4.7",
        fails_elsewhere,
        somewhere,
    ),
    Claim("γ ≤ α ≤ 2γ on a similarity graph", "Qi, Proposition 4.1", proposition_4_1),
    Claim(
        "The lower bound holds for means 0.55, 0.5 and 0.3 at ε = 0.1",
        "Qi, Theorem 4.2",
        three_arms,
    ),
]
