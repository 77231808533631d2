"""Writes claims.md."""

from collections.abc import Sequence
from pathlib import Path

from graphbandits.common.files import write_text
from graphbandits.common.text import markdown
from graphbandits.papers import all_bounds, papers
from graphbandits.papers.qi2024.claims import LINEAR, SAME
from graphbandits.results.manifest import Manifest
from graphbandits.theory.bound_claims import claims_of
from graphbandits.theory.evidence import Claim, Outcome, Verdict, load_outcomes

_MOST_FINDINGS = 12
_PREFACE = f"""# Claims

Computed from the results in this folder. Qi is Qi, Fei and Zhu (2024); Lykouris is Lykouris, Tardos
and Wali (2020).

- Brackets are 95% intervals over seeds, each on its own, with no correction for their number.
  Comparisons are paired by seed.
- A claim **holds** if the interval supports it in every setting, **fails** if the interval
  contradicts it in any, and is otherwise **inconclusive**. "Holds" is about these runs: it is
  no proof.
- No finite run can test a limit or an order of growth, so those bounds stay inconclusive.
- An exponent is the β of regret ≈ a + b·t^β over the rounds T/9 to T. Above
  {LINEAR} counts as linear. It describes those rounds, and not the limit.
- Independence numbers count as about the same within a factor of {SAME}.
"""


def claims_text(outcomes: list[Outcome]) -> str:
    sections = [
        ("Behaviour", [claim for paper in papers() for claim in paper.claims]),
        ("Bounds", [claim for bound in all_bounds()[1:] for claim in claims_of(bound)]),
    ]
    lines = [_PREFACE]
    for title, claims in sections:
        lines += [f"## {title}\n", "| Claim | Place | Evidence | Verdict |", "|---|---|---|---|"]
        lines += [*(_row(claim, outcomes) for claim in claims), ""]
    return "\n".join(lines)


def _row(claim: Claim, outcomes: list[Outcome]) -> str:
    findings = sorted(claim.examine(outcomes), key=lambda f: list(Verdict).index(f.verdict))
    mixed = len({finding.verdict for finding in findings}) > 1
    evidence = [
        (f"*{f.verdict}:* " if mixed else "") + markdown(f.text) for f in findings[:_MOST_FINDINGS]
    ]
    if len(findings) > _MOST_FINDINGS:
        evidence.append(f"and {len(findings) - _MOST_FINDINGS} more, none less favourable")
    cells = claim.statement, claim.source, "<br>".join(evidence), f"**{claim.judge(findings)}**"
    return f"| {' | '.join(cells)} |"


def write_claims(folders: Sequence[Path], path: Path) -> None:
    write_text(path, claims_text(load_outcomes(map(Manifest.read, folders))))
