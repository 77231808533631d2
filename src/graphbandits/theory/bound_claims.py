"""Each bound as a statement, with the verdicts that it got on the cells that it is about."""

from collections.abc import Collection
from functools import partial
from typing import Any

from graphbandits.common.text import rounded
from graphbandits.theory.bounds import Bound
from graphbandits.theory.evidence import Claim, Finding, Interval, Outcome
from graphbandits.theory.verdicts import Verdict

_STATEMENTS = {
    "upper": "It is an upper bound on the regret.",
    "lower": "It is a lower bound on the regret.",
    "shape": "It gives the order of the regret's growth.",
}


def claim_of(bound: Bound) -> Claim:
    def examine(outcomes: list[Outcome]) -> list[Finding]:
        return findings_on(bound.name, outcomes) + bound.more_evidence(outcomes)

    statement = bound.statement or _STATEMENTS[bound.kind]
    return Claim(
        bound.source, statement, examine, reason=bound.reason, reason_shown_by=bound.reason_shown_by
    )


def other_claims(outcomes: list[Outcome], known: Collection[str]) -> list[Claim]:
    """For the judged bounds that belong to no paper, such as the user's own."""
    rows = {row["bound"]: row for outcome in outcomes for row in outcome.verdicts}
    return [
        Claim(row["title"], _STATEMENTS[row["kind"]], partial(findings_on, name))
        for name, row in rows.items()
        if name not in (*known, "trivial")
    ]


def findings_on(name: str, outcomes: list[Outcome]) -> list[Finding]:
    rows = [
        (outcome, row) for outcome in outcomes for row in outcome.verdicts if row["bound"] == name
    ]
    return [outcome.finding(Verdict(row["verdict"]), _in_words(row)) for outcome, row in rows]


def _in_words(row: Any) -> str:
    regret = Interval(row["regret"], row["ci_low"], row["ci_high"])
    against = f"regret {regret} against {rounded(row['value'])}"
    if row["verdict"] == Verdict.UNTESTABLE:
        return against
    if row["verdict"] == Verdict.VACUOUS:
        return f"at best, {against}"
    side = "below" if row["kind"] == "lower" else "above"
    count = f"{row['exceeded']} of {row['instances']} runs are {side} their own instance's bound"
    if row["runs"] == 1:
        return f"{count}; the closest has {against}"
    if not row["repeated"]:
        return f"{count}; they share one instance, with {against}"
    return f"{count}; {row['runs']} more runs on the instance of seed {row['seed']} have {against}"
