"""Refreshes the docs' findings, tables and pictures from the results. `make docs` runs it.

It rewrites what stands between `<!-- made: NAME ... -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

from PIL import Image

from graphbandits.common.text import with_interval
from graphbandits.reporting.tables import regret_table
from graphbandits.results.captions import captions
from graphbandits.results.experiment import StoredResults

ROOT = Path(__file__).parents[1]
PICTURES = {
    **{name: f"{name}/regret" for name in ("figure1", "figure1-control", "figure2", "figure3")},
    **{name: f"{name}/sweep" for name in ("independence-number", "noisy-similarity")},
    "horizon-sweep": "horizon-sweep/bounds",
    "layering": "layering",
}
PUBLISHED = {  # by the algorithm's label, and for Mannor and Shamir by p too
    "russo-van-roy": {
        "Thompson sampling": "28.50 ± 0.46",
        "UCB1": "131.3 ± 0.6",
        "Bayes-UCB": "23.09 ± 0.43",
    },
    "garivier-cappe": {"KL-UCB": "17.55", "UCB (Hoeffding)": "36.2"},
    "follow-up": {"D-UCB": "660 ± 19", "U-DUCB": "693 ± 22", "U-CUCB": "425 ± 11"},
    "mannor-shamir": {
        f"{name}, p = {p}": value
        for p, elp in [(0.05, "0.504"), (0.35, "0.649"), (0.65, "0.655"), (0.95, "0.690")]
        for name, value in [("Exp3", "about 0.51"), ("ELP", elp)]
    },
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


def verdicts():
    return "## Verdicts\n\n" + claims("\n## Verdicts\n", "\n## ")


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
    results, rows = results_of(name), []
    for cell, row in zip(results.manifest.cells, results.table.itertuples(), strict=True):
        label, numbers = captions(cell)["algorithm"], (row.mean, row.ci_low, row.ci_high)
        if name == "mannor-shamir":
            label += f", p = {cell.problem.graph.parameters['p']}"
            numbers = [0.75 - numbers[place] / row.horizon for place in (0, 2, 1)]
        rows.append([label, with_interval(*numbers), PUBLISHED[name].get(label, "")])
    return markdown(["Algorithm", "Ours", "Published"], rows)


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
