"""What a study found: the one source of index.html, claims.md and the overview notebook."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

import pandas as pd

from graphbandits.common.grouping import grouped
from graphbandits.common.text import as_label, counted, listed, plain
from graphbandits.papers import all_bounds, bounds_by_name, papers
from graphbandits.reporting.agreement import (
    CLOSE,
    Comparison,
    agreement_in_words,
    comparisons,
    median_difference,
)
from graphbandits.reporting.tables import Table
from graphbandits.results.experiment import Results
from graphbandits.theory.bound_claims import claim_of, own_claims
from graphbandits.theory.evidence import Finding, Outcome, load_outcomes
from graphbandits.theory.paper import Claim, Flaw, Paper
from graphbandits.theory.verdicts import Verdict

_ANSWERS = {Verdict.HOLDS: "yes", Verdict.FAILS: "no"}
_MOST_CURVES = 0.75  # the share of them that must overlap, for figures to count as reproduced
_TALLY_ORDER = [Verdict.HOLDS, *(verdict for verdict in Verdict if verdict != Verdict.HOLDS)]


@dataclass(frozen=True)
class Judged:
    """A statement, with the evidence that the study has on it."""

    claim: Claim
    findings: list[Finding]  # the least favourable first

    @property
    def verdict(self) -> Verdict:
        return self.findings[0].verdict

    @property
    def word(self) -> str:
        return self.word_for(self.verdict)

    def word_for(self, verdict: Verdict) -> str:
        return _ANSWERS.get(verdict, verdict) if self.claim.is_control else verdict

    @property
    def experiments(self) -> list[str]:
        """Those that gave it its verdict."""
        return list(dict.fromkeys(f.experiment for f in self.findings if f.verdict == self.verdict))

    @property
    def why(self) -> str:
        """The least favourable finding, as a label."""
        first = self.findings[0]
        return f"In {as_label(first.experiment)} ({first.place}): {first.text}"

    def evidence(self, most_rows: int) -> Table:
        rows = [
            [self.word_for(f.verdict), as_label(f.experiment), f.place, f.text]
            for f in self.findings
        ]
        more = len(rows) - most_rows
        caption = (
            f"Not shown: {counted(more, 'more case')}, none less favourable." if more > 0 else ""
        )
        return Table(["Verdict", "Experiment", "Case", "Measured"], rows[:most_rows], caption)


@dataclass(frozen=True)
class ShownFlaw:
    """A cause of failures that the study's runs show."""

    flaw: Flaw
    failed: list[Judged]
    experiments: list[str]
    text: str
    table: Table


@dataclass(frozen=True)
class Section:
    """The statements of one paper, or those that belong to none."""

    title: str
    statements: list[Judged]
    controls: list[Judged] = field(default_factory=list)
    paper: Paper | None = None  # if its own experiments were run
    flaws: list[ShownFlaw] = field(default_factory=list)
    curves: list[Comparison] = field(default_factory=list)

    @property
    def other_failures(self) -> list[Judged]:
        """The statements that fail for no cause among the flaws."""
        explained = {judged.claim.id for shown in self.flaws for judged in shown.failed}
        failed = [each for each in self.statements if each.verdict == Verdict.FAILS]
        return [each for each in failed if each.claim.id not in explained]

    @property
    def headline(self) -> str:
        """Whether the paper's figures reproduce. It is empty if none was compared."""
        if not self.curves:
            return ""
        if self.paper and len(self.curves) < self.paper.published_curves:
            return (
                f"This config runs only {len(self.curves)} of the {self.paper.published_curves} "
                "published curves at the paper's settings."
            )
        overlapping = sum(curve.overlaps for curve in self.curves) / len(self.curves)
        is_close = overlapping >= _MOST_CURVES and median_difference(self.curves) <= CLOSE
        if is_close and all(each.verdict == Verdict.HOLDS for each in self._conclusions):
            return "The published figures reproduce."
        return "These runs do not fully reproduce the published figures."

    @property
    def agreement(self) -> str:
        held, total = (
            sum(c.verdict == Verdict.HOLDS for c in self._conclusions),
            len(self._conclusions),
        )
        conclusions = (
            f" Of {counted(total, 'conclusion')} that the paper draws from its figures, "
            f"our runs support {held}."
        )
        return agreement_in_words(self.curves) + (conclusions if total else "")

    @property
    def _conclusions(self) -> list[Judged]:
        return [each for each in self.statements if each.claim.is_from_a_figure]

    @property
    def tally(self) -> str:
        counts = Counter(each.verdict for each in self.statements)
        words = [f"{counts[v]} {v.of(counts[v])}" for v in _TALLY_ORDER if counts[v]]
        tally = f"Of {counted(len(self.statements), 'statement')}, {listed(words)}."
        if self.flaws and not self.other_failures:
            tally += f" The failures have {counted(len(self.flaws), 'cause')}"
            tally += ", the weightiest first:" if len(self.flaws) > 1 else ":"
        return tally


@dataclass(frozen=True)
class Findings:
    experiments: Sequence[Results]
    own: list[Judged]  # the user's own bounds
    sections: list[Section]

    @classmethod
    def of(cls, experiments: Sequence[Results]) -> "Findings":
        outcomes = load_outcomes(experiments)
        sections = [_section(paper, experiments, outcomes) for paper in papers()]
        in_papers = {bound.name for paper in papers() for bound in paper.bounds}
        general = [claim_of(b) for b in all_bounds() if b.name not in {*in_papers, "trivial"}]
        sections.append(Section("Bounds from neither paper", _judged(general, outcomes)))
        own = _judged(own_claims(outcomes, bounds_by_name()), outcomes)
        sections.sort(key=lambda section: not (section.curves or section.flaws))
        return cls(experiments, own, [section for section in sections if section.statements])

    @property
    def reproduced(self) -> list[Section]:
        """The papers whose own experiments were run."""
        return [section for section in self.sections if section.paper]

    def claims_on(self, experiment: str) -> list[Judged]:
        """The papers' statements that are tied to an experiment, as it alone judges them."""
        every = [
            each for section in self.sections for each in section.statements + section.controls
        ]
        tied = [each for each in every if experiment in each.claim.experiments]
        here = [(j.claim, [f for f in j.findings if f.experiment == experiment]) for j in tied]
        return [Judged(claim, findings) for claim, findings in here if findings]

    @property
    def what_was_run(self) -> str:
        every = [cell for each in self.experiments for cell in each.manifest.cells]
        cells = {cell: cell.seeds for cell in sorted(every, key=lambda cell: cell.seeds)}
        arms, rounds = (max(getattr(c.problem, key) for c in cells) for key in ("arms", "horizon"))
        return (
            f"{counted(len(self.experiments), 'experiment')} made "
            f"{counted(sum(cells.values()), 'run')}, with up to {arms:,} arms and "
            f"{rounds:,} rounds."
        )


def claims_table(results: Results) -> pd.DataFrame:
    """A row for each case in which an experiment tests a statement that is tied to it."""
    outcomes = load_outcomes([results])
    rows = [
        [
            judged.claim.id,
            judged.claim.source,
            judged.claim.statement,
            judged.word_for(f.verdict),
            plain(f.place),
            plain(f.text),
        ]
        for judged in _judged([claim for paper in papers() for claim in paper.claims], outcomes)
        for f in judged.findings
    ]
    return pd.DataFrame(
        rows, columns=["id", "source", "statement", "verdict", "case", "evidence"]
    ).astype(str)


def _section(paper: Paper, experiments: Sequence[Results], outcomes: list[Outcome]) -> Section:
    tied = _judged(paper.claims, outcomes)
    judged = tied + _judged([claim_of(bound) for bound in paper.bounds], outcomes)
    statements = [each for each in judged if not each.claim.is_control]
    names = {name for claim in paper.claims for name in claim.experiments}
    names |= {name for flaw in paper.flaws for name in flaw.experiments}
    manifests = [(results, results.manifest) for results in experiments]
    run = [results for results, m in manifests if m.name in names and m.papers_cells]
    curves = [
        curve
        for results in run
        if results.manifest.published and results.manifest.published.is_the_papers
        for curve in comparisons(results)
    ]
    flaws = [shown for flaw in paper.flaws if (shown := _shown(flaw, statements, outcomes))]
    controls = [each for each in judged if each.claim.is_control]
    return Section(paper.citation, statements, controls, paper if run else None, flaws, curves)


def _shown(flaw: Flaw, statements: list[Judged], outcomes: list[Outcome]) -> ShownFlaw | None:
    """Only a failure at the paper's own settings, in one of the flaw's experiments, shows it."""
    own = [each for each in outcomes if each.is_the_papers and each.experiment in flaw.experiments]
    failed = []
    experiments: dict[str, None] = {}
    for judged in (each for each in statements if each.claim.id in flaw.claims):
        failures = [f for f in judged.claim.findings(own) if f.verdict == Verdict.FAILS]
        failed += [judged] if failures else []
        experiments |= dict.fromkeys(failure.experiment for failure in failures)
    if not failed:
        return None
    account = flaw.account(outcomes)
    return ShownFlaw(
        flaw, failed, list(experiments), account.text, Table(account.header, account.rows)
    )


def _judged(claims: Sequence[Claim], outcomes: list[Outcome]) -> list[Judged]:
    """Those on which the study has evidence. A cell that several experiments share counts once."""
    judged = []
    for claim in claims:
        repeats = grouped(claim.findings(outcomes), lambda finding: (finding.place, finding.text))
        findings = sorted((same[0] for same in repeats), key=lambda finding: finding.verdict.rank)
        judged += [Judged(claim, findings)] if findings else []
    return judged
