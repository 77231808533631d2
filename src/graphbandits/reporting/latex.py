"""An experiment's final regret for a paper: table.tex to show it, and numbers.tex to quote it."""

import math
import re
import textwrap
from dataclasses import dataclass
from typing import Any

from graphbandits.common.tex import latex_maths, latex_text, packages_for
from graphbandits.common.text import label_pieces, latex, plain
from graphbandits.problems.cell import Cell
from graphbandits.reporting.tables import BOLD_MEANS, best_cells
from graphbandits.results.captions import captions, common, joined, telling_keys
from graphbandits.results.experiment import Results
from graphbandits.results.sweeps import naming_keys

# Widths in ems. A column of a two-column paper is at least 22.9 of them wide, at 10 points.
_COLUMN, _PADDING, _WIDEST_NAME, _WIDEST_HEADING = 22, 1.2, 8, 7.5
_MACRO = r"""\providecommand{\result}[3][mean]{%
  \ifcsname result:\detokenize{#2:#3:#1}\endcsname
    \csname result:\detokenize{#2:#3:#1}\endcsname
  \else\errmessage{numbers.tex has no \detokenize{#1 for #2: #3}}\fi}
"""


@dataclass(frozen=True)
class Entry:
    latex: str
    width: float


def latex_table(results: Results) -> str:
    """The algorithms go down and the problems across, unless the other way takes fewer rows."""
    cells, best = results.manifest.cells, best_cells(results)
    labels = {cell: captions(cell) for cell in cells}
    keys = [key for key in telling_keys(list(labels.values())) if key != "algorithm"]
    numbers = dict(zip(cells, results.table.to_dict("records"), strict=True))
    entries = {
        (str(labels[c]["algorithm"]), joined(labels[c], keys) or "Regret"): _entry(
            numbers[c], c in best
        )
        for c in cells
    }
    layouts = [_tables(entries, "Algorithm")]
    if keys:
        layouts.append(_tables({(b, a): entry for (a, b), entry in entries.items()}, "Problem"))
    tables = min(layouts, key=lambda layout: "".join(layout).count(r" \\"))
    body = "\n\\medskip\n".join(tables)
    shared = plain(joined(common(list(labels.values())) | {"algorithm": None}))
    about = f"Mean final regret, with the distances to the ends of its 95% interval: {shared}. "
    about += BOLD_MEANS if best else ""
    if "Umathcode" in body:
        about += " Some characters need XeLaTeX or LuaLaTeX, and pdfLaTeX shows their codes."
    return _comment([*textwrap.wrap(about, 98), "It needs:", *packages_for(body)]) + body


def _tables(entries: dict[tuple[str, str], Entry], corner: str) -> list[str]:
    """Set the entries, given by row and column, in as many tables as it takes to fit the width."""
    rows, headings = (list(dict.fromkeys(labels)) for labels in zip(*entries, strict=True))
    columns = {h: [entries.get((row, h), Entry("--", 1)) for row in rows] for h in headings}
    widths = {h: max(_least_width(h), *(entry.width for entry in columns[h])) for h in headings}
    least_first = max(_width(corner), min(max(map(_width, rows)), _WIDEST_NAME))
    blocks: list[list[str]] = [[]]
    for heading in headings:
        used = least_first + sum(widths[h] + _PADDING for h in [*blocks[-1], heading])
        if blocks[-1] and used > _COLUMN:
            blocks.append([])
        blocks[-1].append(heading)
    tables = []
    for block in blocks:
        room = _COLUMN - sum(widths[h] + _PADDING for h in block)
        first = min(room, max(map(_width, [corner, *rows])))
        spare = (room - first) / len(block)
        texts = [[corner, *(_boxed(row, first, "raggedright") for row in rows)]]
        texts += [
            [_boxed(h, widths[h] + spare, "raggedleft"), *(entry.latex for entry in columns[h])]
            for h in block
        ]
        tables.append(_tabular(texts))
    return tables


def _least_width(heading: str) -> float:
    """A heading may be broken between words, but into few lines."""
    longest = max(map(_width, _split_words(heading)))
    return min(max(longest, _width(heading) / 3), _WIDEST_HEADING)


def _split_words(label: str) -> list[str]:
    return [label] if "$" in label else re.split("(?<!=) (?!=)", label)


def latex_numbers(results: Results) -> str:
    """Define each number of the table under the experiment's name and the names of its cell."""
    name, cells = results.manifest.name, results.manifest.cells
    keys = naming_keys(cells)
    lines = []
    for cell, row in zip(cells, results.table.to_dict("records"), strict=True):
        decimals = _decimals(row["mean"])
        ends = [column for column in ("ci_low", "ci_high") if not math.isnan(row[column])]
        values = {column: f"{row[column]:,.{decimals}f}" for column in ["mean", *ends]}
        values["best_share"] = f"{100 * row['best_share']:.1f}\\%"
        values["seeds"] = f"{row['seeds']:,}"
        values["seconds"] = f"{row['seconds']:.{max(_decimals(row['seconds']) - 1, 0)}f}"
        values = {k: _with_minus(value.replace(",", "{,}")) for k, value in values.items()}
        values["entry"] = _entry(row, is_best=False).latex
        lines.append(f"% \\result{{{name}}}{{{_key_of(cell, keys)}}}")
        lines += [
            rf"\expandafter\def\csname result:\detokenize{{{name}:{_key_of(cell, keys)}:{column}}}"
            rf"\endcsname{{{value}}}"
            for column, value in values.items()
        ]
    about = [
        "Input this file in the preamble. Each comment below is a command for one mean regret.",
        r"\result[ci_low]{...}{...} gives another number: ci_low, ci_high, best_share, seeds or",
        "seconds, or entry for the mean with its interval as table.tex has it.",
    ]
    return _comment(about) + _MACRO + "\n".join(lines) + "\n"


def _key_of(cell: Cell, keys: list[str]) -> str:
    """Like `ucb-n, 0.05, uniform`. A character that TeX would act on is given by its code."""
    text = ", ".join(str(cell.keys[key]) for key in keys if cell.keys[key] is not None)
    return re.sub(r"[\\{}%#^~$&]|(?<= ) ", lambda found: f"U+{ord(found[0]):04X}", text)


def _comment(lines: list[str]) -> str:
    return "".join(f"% {line}\n" for line in lines)


def _tabular(columns: list[list[str]]) -> str:
    heading, *rows = (" & ".join(row) + r" \\" for row in zip(*columns, strict=True))
    start = r"\noindent\begin{tabular}{@{}l" + "r" * (len(columns) - 1) + "@{}}"
    body = [row + "[2pt]" for row in rows]
    lines = [start, r"\toprule", heading, r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _decimals(value: float) -> int:
    """For three significant digits."""
    return max(2 - math.floor(math.log10(value)), 0) if value > 0 else 0


def _entry(row: Any, is_best: bool) -> Entry:
    """The distances have as many decimals as the mean."""
    distances = row["ci_high"] - row["mean"], row["mean"] - row["ci_low"]
    mean, above, below = (f"{v:,.{_decimals(row['mean'])}f}" for v in (row["mean"], *distances))
    text = rf"\textbf{{{_with_minus(mean)}}}" if is_best else _with_minus(mean)
    if row["seeds"] == 1:
        return Entry(text, 1.15 * _width(mean))
    scripts = rf"\ensuremath{{{{}}^{{+{above}}}_{{-{below}}}}}".replace(",", "{,}")
    return Entry(
        text + scripts, 1.1 * _width(mean) + 0.78 * max(_width(above), _width(below)) + 0.7
    )


def _with_minus(number: str) -> str:
    """In text, LaTeX would set a hyphen."""
    return number.replace("-", r"\ensuremath{-}")


def _boxed(label: str, width: float, alignment: str) -> str:
    """Break a label that is too long for its column into lines, and shrink maths that still is."""
    if _width(label) <= width:
        return latex(label)
    pieces = []
    for place, piece in enumerate(label_pieces(label)):
        if place % 2:
            maths = f"${latex_maths(piece)} $"
            is_wide = _width(f"${piece}$") > width
            pieces.append(rf"\resizebox{{{width:.1f}em}}{{!}}{{{maths}}}" if is_wide else maths)
        else:
            pieces.append(" ".join(_breakable(word, width) for word in piece.split(" ")))
    text = r"\allowbreak{}".join(filter(None, pieces)).replace(" = ", "~=~" if width > 6 else " = ")
    return rf"\parbox[t]{{{width:.1f}em}}{{\{alignment} {text}\strut}}"


def _breakable(word: str, width: float) -> str:
    joint = r"\allowbreak{}" if sum(map(_character_width, word)) > width else ""
    return joint.join(map(latex_text, word))


def _width(label: str) -> float:
    """Estimate a label's width generously. In maths, a command counts as one wide character."""
    width = 0.0
    for place, piece in enumerate(label_pieces(label)):
        if place % 2:
            piece = re.sub(r"\\(math\w+|text|left|right)\b|[{}_^ ]", "", piece)
            piece = re.sub(r"\\(log|ln|exp|min|max)\b", r" \1 ", piece)
            piece = re.sub(r"\\[a-zA-Z]+|[-+=<>]", "MI", piece)
        width += sum(map(_character_width, piece))
    return width


def _character_width(character: str) -> float:
    if "Umathcode" in latex_text(character):
        return 3.2  # as its code
    if character in "iljtf,.:;'!()[]I ":
        return 0.39 if character in "t()I" else 0.34
    if character in "mMW%@…—‰" or latex_text(character).startswith("$"):
        return 1.0
    return 0.53 if character.isdigit() or (character.islower() and character != "w") else 0.78
