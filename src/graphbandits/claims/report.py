"""Writes claims.md."""

from collections.abc import Sequence
from pathlib import Path

from graphbandits.claims import bounds, experiments
from graphbandits.claims.evidence import Claim, Curve, Verdict, load_curves
from graphbandits.files import write_text
from graphbandits.results.manifest import Manifest
from graphbandits.text import markdown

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
  {experiments.LINEAR} counts as linear. It describes those rounds, and not the limit.
- Independence numbers count as about the same within a factor of {experiments.SAME}.
"""


def claims_text(curves: list[Curve]) -> str:
    sections = [("Behaviour", experiments.CLAIMS), ("Bounds", bounds.CLAIMS)]
    lines = [_PREFACE]
    for title, claims in sections:
        lines += [f"## {title}\n", "| Claim | Place | Evidence | Verdict |", "|---|---|---|---|"]
        lines += [*(_row(claim, curves) for claim in claims), ""]
    return "\n".join(lines)


def _row(claim: Claim, curves: list[Curve]) -> str:
    findings = sorted(claim.examine(curves), key=lambda f: list(Verdict).index(f.verdict))
    mixed = len({finding.verdict for finding in findings}) > 1
    evidence = [f"*{f.verdict}:* " * mixed + markdown(f.text) for f in findings[:_MOST_FINDINGS]]
    if len(findings) > _MOST_FINDINGS:
        evidence.append(f"and {len(findings) - _MOST_FINDINGS} more, none less favourable")
    cells = claim.statement, claim.source, "<br>".join(evidence), f"**{claim.judge(findings)}**"
    return f"| {' | '.join(cells)} |"


def write_claims(folders: Sequence[Path], path: Path) -> None:
    write_text(path, claims_text(load_curves(Manifest(f / "manifest.json") for f in folders)))
