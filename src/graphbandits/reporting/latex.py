"""An experiment's final regret as a LaTeX table, which needs only booktabs."""

import math
import textwrap
from typing import Any

from graphbandits.common.text import label_pieces, latex
from graphbandits.reporting.tables import BOLD_MEANS, best_cells
from graphbandits.results.captions import captions, common, joined, varying
from graphbandits.results.experiment import Results

# Widths, in characters of half an em. The text of a 10-point article is 69 of them wide.
_PAGE, _PADDING, _WIDEST_NAME, _WIDEST_HEADING = 66, 2.4, 24, 17


def latex_table(results: Results) -> str:
    """A row for each algorithm and a column for each problem, in as many tables as it takes."""
    cells, best = results.manifest.cells, best_cells(results)
    labels = {cell: captions(cell) for cell in cells}
    keys = [key for key in varying(list(labels.values())) if key != "algorithm"]
    names = list(dict.fromkeys(str(row["algorithm"]) for row in labels.values()))
    numbers = dict(zip(cells, results.table.to_dict("records"), strict=True))
    columns = []
    for same in results.manifest.by_problem:
        headings = [labels[same[0]][key] or "" for key in keys] or ["Regret"]
        entries = {labels[cell]["algorithm"]: _entry(numbers[cell], cell in best) for cell in same}
        texts, widths = zip(*(entries.get(name, ("--", 2)) for name in names), strict=True)
        width = max(*widths, min(max(map(_length, headings)), _WIDEST_HEADING))
        columns.append((width, [*(_boxed(h, width, "raggedleft") for h in headings), *texts]))

    name_width = min(max(map(_length, [*names, "Algorithm"])), _WIDEST_NAME)
    first = [*[""] * (max(len(keys), 1) - 1), "Algorithm"]
    first += [_boxed(name, name_width, "raggedright") for name in names]
    blocks: list[list[Any]] = [[]]
    for column in columns:
        used = name_width + sum(width + _PADDING for width, _ in [*blocks[-1], column])
        if blocks[-1] and used > _PAGE:
            blocks.append([])
        blocks[-1].append(column)
    shared = joined(common(list(labels.values())) | {"algorithm": None})
    comment = f"Mean final regret, with the distances to the ends of its 95% interval: {shared}. "
    comment += BOLD_MEANS if best else ""
    tables = [_tabular([first, *(texts for _, texts in block)], len(names)) for block in blocks]
    return "".join(f"% {line}\n" for line in textwrap.wrap(comment, 98)) + "\n\\medskip\n".join(
        tables
    )


def _tabular(columns: list[list[str]], algorithms: int) -> str:
    rows = [" & ".join(row) + r" \\" for row in zip(*columns, strict=True)]
    start = r"\noindent\begin{tabular}{@{}l" + "r" * (len(columns) - 1) + "@{}}"
    body = [row + "[2pt]" for row in rows[-algorithms:]]
    lines = [start, r"\toprule", *rows[:-algorithms], r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _entry(row: Any, is_best: bool) -> tuple[str, float]:
    """Its LaTeX and its width. The distances have as many decimals as the mean."""
    decimals = max(2 - math.floor(math.log10(row["mean"])), 0) if row["mean"] > 0 else 0
    mean, above, below = (
        f"{value:,.{decimals}f}"
        for value in (
            row["mean"],
            row["ci_high"] - row["mean"],
            row["mean"] - max(row["ci_low"], 0),
        )
    )
    text = rf"\textbf{{{mean}}}" if is_best else mean
    if row["seeds"] == 1:
        return text, 1.15 * len(mean)
    distances = f"$^{{+{above}}}_{{-{below}}}$".replace(",", "{,}")
    return text + distances, 1.15 * len(mean) + 0.8 * len(above) + 1.5


def _boxed(label: str, width: float, alignment: str) -> str:
    """A label that is too long for its column is broken into lines."""
    if _length(label) <= width:
        return latex(label)
    return rf"\parbox[t]{{{width / 2:.1f}em}}{{\{alignment} {latex(label)}\strut}}"


def _length(label: str) -> float:
    text = "".join(p[: len(p) // 2] if n % 2 else p for n, p in enumerate(label_pieces(label)))
    return sum(1.5 if character.isupper() or character in "mw=" else 1 for character in text)
