"""Each bound against the measured regret, and against the trivial bound."""

import math
from functools import partial

from graphbandits.common.text import rounded
from graphbandits.theory.bounds import Bound
from graphbandits.theory.evidence import Claim, Finding, Interval, Outcome, Verdict


def _valued(bound: Bound, outcomes: list[Outcome]) -> list[Outcome]:
    return [
        outcome for outcome in outcomes if not math.isnan(outcome.bounds.get(bound.name, math.nan))
    ]


def respected(bound: Bound, outcomes: list[Outcome]) -> list[Finding]:
    """One finding for each verdict that occurs: its count, and its tightest case."""
    cases: dict[Verdict, list[tuple[float, str]]] = {}
    for outcome in _valued(bound, outcomes):
        value, regret = outcome.bounds[bound.name], Interval.of_mean(outcome.final)
        if bound.kind == "lower":
            verdict = Verdict.HOLDS if value <= 0 else regret.above(value)
            tightness = value / max(regret.value, 1e-12)
        else:
            verdict, tightness = regret.below(value), regret.value / max(value, 1e-12)
        # No finite run can test an order of growth, or a limit.
        if bound.kind == "shape" or bound.asymptotic:
            verdict = Verdict.INCONCLUSIVE
        text = f"{outcome.place()}: regret {regret} against {rounded(value)}"
        cases.setdefault(verdict, []).append((tightness, text))
    return [
        Finding(verdict, f"{_settings(len(found))}, the tightest being {max(found)[1]}")
        for verdict, found in cases.items()
    ]


def informative(bound: Bound, outcomes: list[Outcome]) -> list[Finding]:
    """Whether it is ever below T·Δmax or, for a lower bound, between 0 and that."""
    cases = []
    for outcome in _valued(bound, outcomes):
        value, trivial = outcome.bounds[bound.name], outcome.bounds["trivial"]
        if bound.kind == "lower":
            margin = -value if value <= trivial else value  # no regret can be above T·Δmax
            cases.append((margin, f"{outcome.place()}: {rounded(value)} against 0"))
        else:
            margin = value / trivial - 1 if trivial else math.inf
            cases.append(
                (margin, f"{outcome.place()}: {rounded(value)} against {rounded(trivial)}")
            )
    if not cases:
        return []
    better = sum(margin < 0 for margin, _ in cases)
    text = f"in {better} of {_settings(len(cases))}, the most favourable being {min(cases)[1]}"
    return [Finding(Verdict.HOLDS if better else Verdict.FAILS, text)]


def _settings(number: int) -> str:
    return f"{number} setting{'' if number == 1 else 's'}"


def claims_of(bound: Bound) -> list[Claim]:
    relation = {"upper": "is below", "lower": "is above", "shape": "grows no faster than"}[
        bound.kind
    ]
    statement = f"Regret {relation} {bound.name}"
    claims = [Claim(statement, bound.source, partial(respected, bound))]
    if bound.kind != "shape":
        statement = (
            f"{bound.name} says more than the trivial bound in at least one of these settings"
        )
        claims.append(Claim(statement, bound.source, partial(informative, bound)))
    return claims
