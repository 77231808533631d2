"""What a folder of `papers/` provides."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from graphbandits.theory.bounds import Bound
from graphbandits.theory.evidence import Finding, Outcome


@dataclass(frozen=True)
class Claim:
    """One statement of a paper, or one question of our own about it."""

    id: str
    source: str  # its place in the paper
    statement: str
    examine: Callable[[list[Outcome]], list[Finding]]
    # It examines each of these experiments in turn, and only the cells at the paper's settings.
    # A bound names none, and is judged wherever it applies.
    experiments: Sequence[str] = ()
    is_from_a_figure: bool = False  # whether the paper concludes it from a published figure
    is_control: bool = False  # whether the question is our own

    def findings(self, outcomes: list[Outcome]) -> list[Finding]:
        if not self.experiments:
            return self.examine(outcomes)
        groups = (papers_outcomes(outcomes, name) for name in self.experiments)
        return [finding for group in groups for finding in self.examine(group)]


def papers_outcomes(outcomes: list[Outcome], experiment: str) -> list[Outcome]:
    """Pick an experiment's cells, but for those whose settings a config has changed."""
    return [each for each in outcomes if each.experiment == experiment and each.is_the_papers]


@dataclass(frozen=True)
class Account:
    """What the runs show of a flaw, in words and as a small table. All its text is labels."""

    text: str
    header: list[str]
    rows: list[list[str]]


@dataclass(frozen=True)
class Flaw:
    """One cause for which statements fail. It is reported only if one fails in its experiments."""

    id: str
    title: str
    claims: Sequence[str]  # their ids
    experiments: Sequence[str]
    account: Callable[[list[Outcome]], Account]  # from all the outcomes of the study


@dataclass(frozen=True)
class Erratum:
    """An error in the paper's text or reasoning. It says nothing of our runs."""

    place: str
    text: str
    shown_by: str


@dataclass(frozen=True)
class Paper:
    citation: str
    bounds: Sequence[Bound] = ()
    claims: Sequence[Claim] = ()  # its other statements
    flaws: Sequence[Flaw] = ()  # the weightiest first
    errata: Sequence[Erratum] = ()  # only those that change a number or a conclusion
    published_curves: int = 0  # how many its experiments are compared with
    numbering: str = ""  # how our numbers of its statements map to those of another edition
