"""A bound on regret: its formula, its source, and the runs that it is about."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from types import ModuleType
from typing import Any

from graphbandits.common.arrays import Floats
from graphbandits.problems.cell import Cell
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
    minimax: bool = False  # whether it is about the worst instance of a class
    bayesian: bool = False  # whether it is on the mean over drawn instances, and not on each
    authors: str = ""  # who go before `source` in figures and tables
    statement: str = ""  # as for a `Claim`
    is_own: bool = False  # whether it is a user's
    is_refuted: bool = False  # if so, a user's figure shows it only on request
    slope_tested_in: str = ""  # for a bound c·ln T, the paper's experiment that nears the limit

    @property
    def title(self) -> str:
        return f"{self.authors}, {self.source}" if self.authors else self.source

    @property
    def why_untestable(self) -> str:
        """Say why no runs can refute it, or return "". A minimax upper bound covers them all."""
        if self.kind == "shape":
            return "It has no constant."
        if self.asymptotic:
            return "It is asymptotic, so it need not hold at this horizon."
        if self.minimax and self.kind == "lower":
            return "It is a minimax lower bound, so it need not hold on these instances."
        return ""


def bound(name: str, source: str, applies: Callable[[Cell], bool], **details: Any) -> Any:
    """Make a `Bound` of the formula below it, which returns a value for each horizon."""
    return partial(Bound, name=name, source=source, applies=applies, **details)


def bounds_in(module: ModuleType) -> list[Bound]:
    return [value for value in vars(module).values() if isinstance(value, Bound)]


def has_usual_delta(cell: Cell) -> bool:
    """Whether δ is 1/T."""
    usual = 1 / cell.problem.horizon
    return bool(cell.policy.parameters.get("delta", usual) == usual)
