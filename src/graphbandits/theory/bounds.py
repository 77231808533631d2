"""A bound on regret: its formula, its source, and the runs that it is about."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

from graphbandits.common.arrays import Floats
from graphbandits.problems.cell import Cell
from graphbandits.theory.evidence import Finding, Outcome
from graphbandits.theory.facts import Facts


@dataclass(frozen=True)
class Bound:
    formula: Callable[[Facts, Floats, Floats], Any]  # of an instance, the horizons t, and δ
    name: str
    source: str  # its place in its paper
    applies: Callable[[Cell], bool]
    kind: str = "upper"  # or lower, or shape: an order of growth with no constant
    caveat: Callable[[Facts], str] = lambda facts: ""
    asymptotic: bool = False
    prefix: str = ""  # goes before `source` in figures, where two papers' numbers could be confused
    # As for a `Claim`:
    statement: str = ""
    reason: str = ""
    reason_shown_by: str = ""
    more_evidence: Callable[[list[Outcome]], list[Finding]] = lambda outcomes: []

    @property
    def title(self) -> str:
        return self.prefix + self.source


def bound(name: str, source: str, applies: Callable[[Cell], bool], **details: Any) -> Any:
    """Make a `Bound` of the formula below it, which returns a value for each horizon."""
    return partial(Bound, name=name, source=source, applies=applies, **details)


def bounds_in(module: ModuleType) -> list[Bound]:
    return [value for value in vars(module).values() if isinstance(value, Bound)]


def has_usual_delta(cell: Cell) -> bool:
    """Whether δ is 1/T."""
    usual = 1 / cell.problem.horizon
    return bool(cell.policy.parameters.get("delta", usual) == usual)
