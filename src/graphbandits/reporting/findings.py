"""What a study found: the one source of index.html, claims.md and the overview notebook."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from graphbandits.common.grouping import grouped
from graphbandits.common.text import as_label, counted, listed
from graphbandits.papers import papers
from graphbandits.reporting.tables import Table
from graphbandits.results.experiment import Results
from graphbandits.theory.bound_claims import claim_of, other_claims
from graphbandits.theory.evidence import Claim, Finding, Outcome, load_outcomes
from graphbandits.theory.paper import Paper
from graphbandits.theory.verdicts import Verdict

_MOST_ROWS = 40
_ANSWERS = {Verdict.HOLDS: "yes", Verdict.FAILS: "no"}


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
        return self._word(self.verdict)

    @property
    def why(self) -> str:
        """Why it fails, where the experiment that shows the reason was run."""
        failed = [f for f in self.findings if f.verdict == Verdict.FAILS]
        if any(finding.experiment == self.claim.reason_shown_by for finding in failed):
            return self.claim.reason
        return "".join(f"In {as_label(f.experiment)} ({f.place}), {f.text}." for f in failed[:1])

    @property
    def evidence(self) -> Table:
        rows = [
            [as_label(f.experiment), f.place, f.text, self._word(f.verdict)] for f in self.findings
        ]
        more = len(rows) - _MOST_ROWS
        caption = f"There are {more:,} more, none less favourable." if more > 0 else ""
        return Table(["Experiment", "Case", "Measured", "Verdict"], rows[:_MOST_ROWS], caption)

    def _word(self, verdict: Verdict) -> str:
        return _ANSWERS.get(verdict, verdict) if self.claim.is_control else verdict


@dataclass(frozen=True)
class Section:
    """The statements of one paper, or those that belong to none."""

    title: str
    statements: list[Judged]
    controls: list[Judged]
    paper: Paper | None = None  # if its own experiments were run

    @property
    def failures(self) -> list[tuple[str, str]]:
        """The sources of the statements that fail, with one sentence for each reason."""
        failed = [each for each in self.statements if each.verdict == Verdict.FAILS]
        groups = grouped(failed, lambda each: each.why)
        return [(listed([each.claim.source for each in same]), same[0].why) for same in groups]

    @property
    def tally(self) -> str:
        counts = Counter(each.verdict for each in self.statements)
        words = [f"{counts[v]} {v.of(counts[v])}" for v in Verdict if counts[v]]
        return f"Of {counted(len(self.statements), 'statement')}, {listed(words)}."


@dataclass(frozen=True)
class Findings:
    experiments: Sequence[Results]
    sections: list[Section]

    @classmethod
    def of(cls, experiments: Sequence[Results]) -> "Findings":
        outcomes, sections = load_outcomes(experiments), []
        for paper in papers():
            behaviour = _judged(paper.claims, outcomes)
            judged = behaviour + _judged([claim_of(bound) for bound in paper.bounds], outcomes)
            statements = [each for each in judged if not each.claim.is_control]
            controls = [each for each in judged if each.claim.is_control]
            sections.append(
                Section(paper.citation, statements, controls, paper if behaviour else None)
            )
        known = {bound.name for paper in papers() for bound in paper.bounds}
        sections.append(
            Section("Other bounds", _judged(other_claims(outcomes, known), outcomes), [])
        )
        sections = [section for section in sections if section.statements]
        return cls(experiments, sorted(sections, key=lambda section: not section.failures))

    @property
    def reproduced(self) -> list[Section]:
        """The papers whose own experiments were run."""
        return [section for section in self.sections if section.paper]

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


def _judged(claims: Sequence[Claim], outcomes: list[Outcome]) -> list[Judged]:
    """Those on which the study has evidence. A cell that several experiments share counts once."""
    judged = []
    for claim in claims:
        repeats = grouped(claim.examine(outcomes), lambda finding: (finding.place, finding.text))
        findings = sorted(
            (same[0] for same in repeats), key=lambda f: list(Verdict).index(f.verdict)
        )
        judged += [Judged(claim, findings)] if findings else []
    return judged
