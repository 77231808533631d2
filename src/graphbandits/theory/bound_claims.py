"""Each bound as a statement, with the verdicts that it got on the cells that it is about."""

from collections.abc import Collection
from functools import partial

from graphbandits.theory.bounds import Bound
from graphbandits.theory.evidence import Finding, Outcome
from graphbandits.theory.paper import Claim
from graphbandits.theory.verdicts import Verdict

_STATEMENTS = {
    "upper": "It is an upper bound on the regret.",
    "lower": "It is a lower bound on the regret.",
    "shape": "It gives the order of the regret's growth.",
}


def claim_of(bound: Bound) -> Claim:
    statement = bound.statement or _STATEMENTS[bound.kind]
    return Claim(bound.name, bound.source, statement, partial(_findings_on, bound.name))


def own_claims(outcomes: list[Outcome], built_in: Collection[str]) -> list[Claim]:
    """For the user's own bounds. Two experiments may each have another under the same name."""
    rows = {
        (name, row["title"], row["kind"]): None
        for outcome in outcomes
        for name, row in outcome.verdicts.items()
        if name not in built_in
    }
    return [
        Claim(name, title, _STATEMENTS[kind], partial(_findings_on, name, title=title, kind=kind))
        for name, title, kind in rows
    ]


def _findings_on(name: str, outcomes: list[Outcome], **wanted: str) -> list[Finding]:
    rows = [(outcome, outcome.verdicts[name]) for outcome in outcomes if name in outcome.verdicts]
    return [
        outcome.finding(Verdict(row["verdict"]), row["evidence"])
        for outcome, row in rows
        if wanted.items() <= row.items()
    ]
