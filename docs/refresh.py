"""Refreshes the docs' findings, tables and pictures from the results. `make docs` runs it.

It rewrites what stands between `<!-- made: NAME ... -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

from PIL import Image

from graphbandits.reporting.agreement import agreement_table, comparisons
from graphbandits.reporting.tables import regret_table
from graphbandits.results.experiment import StoredResults

ROOT = Path(__file__).parents[1]
PICTURES = {
    **{name: f"{name}/published" for name in ("figure1", "figure2", "figure3")},
    "figure1-control": "figure1-control/regret",
    **{name: f"{name}/sweep" for name in ("independence-number", "noisy-similarity")},
    "horizon-sweep": "horizon-sweep/bounds",
    "layering": "layering",
}


def results_of(name):
    own = ROOT / "results-published" / name
    return StoredResults((own if own.exists() else ROOT / "results") / name)


def markdown(header, rows):
    return "\n".join(f"| {' | '.join(row)} |" for row in [header, ["---"] * len(header), *rows])


def claims(start, stop):
    text = (ROOT / "results" / "claims.md").read_text(encoding="utf-8")
    return re.search(f"{start}(.*?){stop}", text, re.DOTALL)[1].strip()


def findings():
    return claims("runs show\n", "\n## ")


def flaws():
    return claims(r"\n## What fails[^\n]*", "\n## ")


def verdicts():
    return claims("\n## Verdicts\n", "\n## ")


def errata():
    return claims(r"\n## Errata[^\n]*", "$")


def table(name):
    """A row for each problem, and a column for each algorithm."""
    whole = regret_table(results_of(name))
    found = {(row[0], row[1]): row[2] for row in whole.rows}
    problems, algorithms = (dict.fromkeys(keys) for keys in zip(*found, strict=True))
    rows = [[p, *(found.get((p, a), "") for a in algorithms)] for p in problems]
    return markdown(["", *algorithms], rows)


def published(name):
    content = agreement_table(comparisons(results_of(name)))
    notes = "\n".join(f"- {note}" for note in content.notes)
    return f"{content.caption}\n\n{markdown(content.header, content.rows)}\n\n{notes}".strip()


def filled(match):
    name, *arguments = match[1].split()
    return f"<!-- made: {match[1]} -->\n{globals()[name](*arguments)}\n<!-- end -->"


if __name__ == "__main__":
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        text = page.read_text(encoding="utf-8")
        text = re.sub("<!-- made: (.*?) -->.*?<!-- end -->", filled, text, flags=re.DOTALL)
        page.write_text(text, encoding="utf-8")
    for name, source in PICTURES.items():
        picture = Image.open(ROOT / "results" / f"{source}.png").convert("RGB")
        picture.quantize().save(ROOT / "docs" / "figures" / f"{name}.png", optimize=True)
