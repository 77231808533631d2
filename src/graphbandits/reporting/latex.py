"""An experiment's final regret for a paper: table.tex to show it, and numbers.tex to quote it."""

import math
import re
import textwrap
from typing import Any

from graphbandits.common.tex import latex_maths, latex_text, packages_for
from graphbandits.common.text import label_pieces, latex, plain
from graphbandits.problems.cell import KEYS, Cell
from graphbandits.reporting.tables import BOLD_MEANS, best_cells
from graphbandits.results.captions import captions, common, joined, varying
from graphbandits.results.experiment import Results

# Widths in ems. A column of a two-column paper is some 23 of them wide at 10 points, and 20 at 11.
_COLUMN, _PADDING, _WIDEST_NAME, _WIDEST_HEADING = 20, 1.2, 11, 7.5
_MACRO = r"""\providecommand{\result}[3][mean]{%
  \ifcsname result:\detokenize{#2:#3:#1}\endcsname
    \csname result:\detokenize{#2:#3:#1}\endcsname
  \else\errmessage{numbers.tex has no \detokenize{#1 for #2: #3}}\fi}
"""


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
        texts, widths = zip(*(entries.get(name, ("--", 1)) for name in names), strict=True)
        width = max(*widths, min(max(map(_width, headings)), _WIDEST_HEADING))
        columns.append((width, [*(_boxed(h, width, "raggedleft") for h in headings), *texts]))

    room = _COLUMN - _PADDING - max(width for width, _ in columns)
    name_width = max(min(max(map(_width, names)), _WIDEST_NAME, room), _width("Algorithm"))
    first = [*[""] * (max(len(keys), 1) - 1), "Algorithm"]
    first += [_boxed(name, name_width, "raggedright") for name in names]
    blocks: list[list[Any]] = [[]]
    for column in columns:
        used = name_width + sum(width + _PADDING for width, _ in [*blocks[-1], column])
        if blocks[-1] and used > _COLUMN:
            blocks.append([])
        blocks[-1].append(column)
    tables = [_tabular([first, *(texts for _, texts in block)], len(names)) for block in blocks]
    body = "\n\\medskip\n".join(tables)
    shared = plain(joined(common(list(labels.values())) | {"algorithm": None}))
    about = f"Mean final regret, with the distances to the ends of its 95% interval: {shared}. "
    about += BOLD_MEANS if best else ""
    if "Umathcode" in body:
        about += " Some characters need XeLaTeX or LuaLaTeX, and pdfLaTeX shows their codes."
    return _comment([*textwrap.wrap(about, 98), "It needs:", *packages_for(body)]) + body


def latex_numbers(results: Results) -> str:
    """Define each number of the table under the experiment's name and the names of its cell."""
    name, cells = results.manifest.name, results.manifest.cells
    keys = [k for k in KEYS if k == "algorithm" or len({cell.keys[k] for cell in cells}) > 1]
    keys.sort(key=lambda key: key != "algorithm")
    lines = []
    for cell, row in zip(cells, results.table.to_dict("records"), strict=True):
        decimals = _decimals(row["mean"])
        ends = [column for column in ("ci_low", "ci_high") if not math.isnan(row[column])]
        values = {column: f"{row[column]:,.{decimals}f}" for column in ["mean", *ends]}
        values["best_share"] = f"{100 * row['best_share']:.1f}\\%"
        values["seeds"] = f"{row['seeds']:,}"
        values["seconds"] = f"{row['seconds']:.{max(_decimals(row['seconds']) - 1, 0)}f}"
        values = {column: value.replace(",", "{,}") for column, value in values.items()}
        values["entry"] = _entry(row, is_best=False)[0]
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


def _tabular(columns: list[list[str]], algorithms: int) -> str:
    rows = [" & ".join(row) + r" \\" for row in zip(*columns, strict=True)]
    start = r"\noindent\begin{tabular}{@{}l" + "r" * (len(columns) - 1) + "@{}}"
    body = [row + "[2pt]" for row in rows[-algorithms:]]
    lines = [start, r"\toprule", *rows[:-algorithms], r"\midrule", *body, r"\bottomrule"]
    return "\n".join([*lines, r"\end{tabular}", ""])


def _decimals(value: float) -> int:
    """For three significant digits."""
    return max(2 - math.floor(math.log10(value)), 0) if value > 0 else 0


def _entry(row: Any, is_best: bool) -> tuple[str, float]:
    """Its LaTeX and its width. The distances have as many decimals as the mean."""
    distances = row["ci_high"] - row["mean"], row["mean"] - row["ci_low"]
    mean, above, below = (f"{v:,.{_decimals(row['mean'])}f}" for v in (row["mean"], *distances))
    text = rf"\textbf{{{mean}}}" if is_best else mean
    if row["seeds"] == 1:
        return text, 1.15 * _width(mean)
    scripts = f"$^{{+{above}}}_{{-{below}}}$".replace(",", "{,}")
    return text + scripts, 1.15 * _width(mean) + 0.82 * max(_width(above), _width(below)) + 0.7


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
    text = r"\allowbreak{}".join(filter(None, pieces))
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
