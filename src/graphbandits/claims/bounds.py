"""Each bound against the measured regret, and against the trivial bound."""

import math
from functools import partial

from graphbandits.claims.evidence import Claim, Curve, Finding, Interval, Verdict
from graphbandits.text import rounded
from graphbandits.theory.bounds import BOUNDS, Bound


def _valued(bound: Bound, curves: list[Curve]) -> list[Curve]:
    return [curve for curve in curves if not math.isnan(curve.bounds.get(bound.name, math.nan))]


def respected(bound: Bound, curves: list[Curve]) -> list[Finding]:
    """One finding for each verdict that occurs: its count, and its tightest case."""
    cases: dict[Verdict, list[tuple[float, str]]] = {}
    for curve in _valued(bound, curves):
        value, regret = curve.bounds[bound.name], Interval.of_mean(curve.final)
        if bound.kind == "lower":
            verdict = Verdict.HOLDS if value <= 0 else regret.above(value)
            tightness = value / max(regret.value, 1e-12)
        else:
            verdict, tightness = regret.below(value), regret.value / max(value, 1e-12)
        # No finite run can test an order of growth, or a limit.
        if bound.kind == "shape" or bound.asymptotic:
            verdict = Verdict.INCONCLUSIVE
        text = f"{curve.place()}: regret {regret} against {rounded(value)}"
        cases.setdefault(verdict, []).append((tightness, text))
    return [
        Finding(verdict, f"{_settings(len(found))}, the tightest being {max(found)[1]}")
        for verdict, found in cases.items()
    ]


def informative(bound: Bound, curves: list[Curve]) -> list[Finding]:
    """Whether it is ever below T·Δmax or, for a lower bound, between 0 and that."""
    cases = []
    for curve in _valued(bound, curves):
        value, trivial = curve.bounds[bound.name], curve.bounds["trivial"]
        if bound.kind == "lower":
            margin = -value if value <= trivial else value  # no regret can be above T·Δmax
            cases.append((margin, f"{curve.place()}: {rounded(value)} against 0"))
        else:
            margin = value / trivial - 1 if trivial else math.inf
            cases.append((margin, f"{curve.place()}: {rounded(value)} against {rounded(trivial)}"))
    if not cases:
        return []
    better = sum(margin < 0 for margin, _ in cases)
    text = f"in {better} of {_settings(len(cases))}, the most favourable being {min(cases)[1]}"
    return [Finding(Verdict.HOLDS if better else Verdict.FAILS, text)]


def _settings(number: int) -> str:
    return f"{number} setting{'s' * (number != 1)}"


def _claims(bound: Bound) -> list[Claim]:
    relation = {"upper": "is below", "lower": "is above", "shape": "grows no faster than"}[
        bound.kind
    ]
    statement = f"Regret {relation} {bound.name}" + (f" ({bound.caveat})" if bound.caveat else "")
    claims = [Claim(statement, bound.source, partial(respected, bound))]
    if bound.kind != "shape":
        statement = (
            f"{bound.name} says more than the trivial bound in at least one of these settings"
        )
        claims.append(Claim(statement, bound.source, partial(informative, bound)))
    return claims


CLAIMS = [claim for bound in BOUNDS.values() if bound.name != "trivial" for claim in _claims(bound)]
