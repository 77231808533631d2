"""Splits a text file into rows of cells, and sets its comments apart."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from itertools import compress

import numpy as np
import pyarrow.compute as pc

from graphbandits.errors import UserError
from graphbandits.inputs.numbers import SPREADSHEET_ERROR, is_number
from graphbandits.inputs.rows import NO_SEPARATOR, SPACES, Rows, mask

_SAMPLE = 20_000  # characters at the start of a file, from which its separator is judged
_MARK = rf"(?!{SPREADSHEET_ERROR})[#%]"
_ATTRIBUTES = re.compile(r"""([ \t,;|])\{(?:['"].*)?\}[ \t]*$""", re.MULTILINE)


@dataclass(frozen=True)
class TextRows:
    rows: Rows  # neither empty nor comments
    comments: Rows
    separator: str
    quoted_start: bool  # whether the first of the rows starts with a quotation mark
    attributed: int  # how many rows ended in NetworkX's {...}. Each now ends in its weight


def folded(name: str) -> str:
    """A column's name without what differs between typists: letter case and word separators."""
    return re.sub(r"[\s_.\-]", "", name.casefold()).removeprefix("#")


def split_text(
    text: str, names: Collection[str], comments: bool | None, ragged: bool = False
) -> TextRows:
    """`names` are the columns that are asked for, and `comments` is the config's key.

    The rows of a `ragged` file differ in width, and many may have a single cell.
    """
    attributed = 0
    if re.match(r"\d+::\d+::", text):  # MovieLens
        text = text.replace("::", "\t")
    if "}" in text and not names and not ragged:
        text, attributed = _ATTRIBUTES.subn(_weight_alone, text)
    if ragged:
        separator = next((s for s in ";," if re.search(rf"(?m)^[^#%].*{s}", text)), SPACES)
    else:
        separator = _separator(text, names)
    if comments is not False and "#" in text:
        text = _without_trailing_comments(text, separator)
    rows = Rows.split(text, separator)
    marked = []
    if comments is not False and ("#" in text or "%" in text):
        marked = _comments_among(rows, text, asked=comments is True)
    data = rows.without(marked)
    line = data.lines[0] if len(data) else 1
    quoted_start = "".join(text[:_SAMPLE].split("\n")[line - 1 : line]).lstrip().startswith('"')
    return TextRows(data, rows[marked], separator, quoted_start, attributed)


def usual_width(rows: Rows) -> int:
    """That of most rows. A tie goes to the last row, since titles come first."""
    widths = rows.widths[:10_000]
    counts = np.bincount(widths)
    return int(widths[np.flatnonzero(counts[widths] == counts.max())[-1]])


def numeric_columns(rows: Rows, width: int, share: float = 0.51) -> list[bool]:
    """For each column, whether that share of the last rows have a number there."""
    last = [rows.row(place) for place in range(len(rows))[-25:] if rows.widths[place] == width]
    last = last[1:] or last  # in a short file, the first may be a header
    return [sum(map(is_number, cells)) >= share * len(last) for cells in zip(*last, strict=True)]


def _weight_alone(attributes: re.Match[str]) -> str:
    weight = re.search(r"""['"]weight['"]: (?:np\.\w+\()?([^,})]+)""", attributes[0])
    return attributes[1] + (weight[1] if weight else "1")


def _separator(text: str, names: Collection[str]) -> str:
    """The one that splits most lines alike, unless the file's commas prove to be decimal commas."""
    start = text[: text.find("\n", _SAMPLE) + 1 or None]
    unquoted = re.sub(r'"[^"]*"', lambda cell: re.sub(r"[^\w#%]", "_", cell[0][1:-1]), start)
    lines = unquoted.split("\n")
    lines = [s.strip(" ") for s in lines if s.strip(" \t,;|") and not s.startswith("sep=")]
    lines = [s for s in lines if not re.match(rf"\s*{_MARK}", s)] or lines
    numbers = [line for line in lines if is_number(line)]
    one_name = len(names) == 1 and any(folded(line) in names for line in lines[:50])
    below_one = len(names) == 1 and all(re.match(r"-?0,\d+%?$|[^,]*$", s) for s in lines[-50:])
    if numbers and 2 * len(numbers) >= len(lines) and (one_name or below_one):
        return NO_SEPARATOR
    having = {separator: [s for s in lines if separator in s] for separator in "\t;|,"}
    separator = max(having, key=lambda each: _agreeing(having[each], each))
    found = having[separator]
    if separator in ";|" and 0 < _agreeing(having[","], ",") == len(found) == len(lines):
        raise UserError(
            f"Its cells may be separated by '{separator}' or by ','. Give it a header, or put "
            "quotation marks round its names."
        )
    if 2 * len(found) > len(lines) or (found and found[-1] == lines[-1] and len(lines) < 5):
        return SPACES if _spaces_fit_better(lines, found, separator) else separator
    spaced = [line for line in lines if len(line.split()) > 1]
    return SPACES if 2 * len(spaced) > len(lines) or spaced[-1:] == lines[-1:] else NO_SEPARATOR


def _agreeing(lines: list[str], separator: str) -> int:
    """How many lines it splits into the same number of cells. A comma may also be a decimal one."""
    lines = [s for s in lines if separator != "," or not _has_only_decimal_commas(s)]
    return max(Counter(line.count(separator) for line in lines).values(), default=0)


def _has_only_decimal_commas(line: str) -> bool:
    cells = re.split(r"[\t;|]", line)
    return len(cells) > 1 and all(is_number(cell.strip()) for cell in cells if "," in cell)


def _spaces_fit_better(lines: list[str], having: list[str], separator: str) -> bool:
    width = Counter(len(line.split()) for line in having).most_common(1)[0][0]
    others_agree = any(len(line.split()) == width for line in lines if separator not in line)
    if separator == "\t":  # some lines may have spaces in place of tabs
        return others_agree and all(line.split() == line.split("\t") for line in having)
    words = [word for line in having for word in line.split()]
    decimal = separator == "," and all(is_number(w) and w[-1] != "," for w in words if "," in w)
    return decimal and width > 1 and (others_agree or all(map(is_number, words)))


def _without_trailing_comments(text: str, separator: str) -> str:
    """A # may be part of a name. It starts a comment after numbers, or as a word of its own."""
    end = text.find("\n", text.rfind("#")) % (len(text) + 1)  # most files have none below the top
    text, rest = text[:end], text[end:]
    text = re.sub(r"(?m)^(\d[-+\d.,;|eE \t]*?)[ \t]+#.*$", r"\1", text)
    if separator == SPACES:
        text = re.sub(r'(?m)^( *[^\s#%"]+[ \t]+[^\s"][^"\n]*?)[ \t]+#([ \t].*)?$', r"\1", text)
    return text + rest


def _comments_among(rows: Rows, text: str, asked: bool) -> list[int]:
    """The places of the rows that start with # or %, unless that is a name, as in #ml."""
    first = rows.column(0)
    starts = mask(pc.starts_with(first, "#")) | mask(pc.starts_with(first, "%"))
    marked = [p for p in np.flatnonzero(starts).tolist() if re.match(_MARK, first[p].as_py())]
    if marked and not asked:
        return sorted(
            set(marked) - set(_starting_with_names(rows, marked, rows.without(marked), text))
        )
    return marked


def _starting_with_names(rows: Rows, marked: list[int], others: Rows, text: str) -> list[int]:
    """Those of the marked rows that are data or a header. If that is in doubt, ask."""
    candidates = [place for place in marked if rows.row(place)[0].strip("#%")]
    model = others if len(others) > 1 else rows[candidates or slice(None)]
    numeric = numeric_columns(model, width := usual_width(model), share=1)
    as_wide = [place for place in candidates if sum(map(bool, rows.row(place))) == width]
    if all(numeric):  # then such a row can only be a matrix's names, just above it
        below = others.lines[0] if len(others) else 0
        return [place for place in as_wide if rows.lines[place] == below - 1 and width > 2]
    columns = (
        [others.column(place).unique().to_pylist() for place in range(min(width, 3))]
        if as_wide
        else []
    )
    known = {cell for cells in columns for cell in cells if not is_number(cell)}
    known |= {
        cell for place in as_wide for cell in rows.row(place)[1:] if cell.startswith(("#", "%"))
    }

    def is_alike(place: int) -> bool:
        cells = rows.row(place)
        is_prose = cells[0][1:2].isspace() and not any(numeric) and len(others)
        return bool(known & set(cells)) or (
            all(map(is_number, compress(cells, numeric))) and not is_prose
        )

    alike = list(filter(is_alike, as_wide))
    quoted = [place for place in as_wide if width > 1 and f'"{rows.row(place)[0]}"' in text]
    if not alike or quoted:
        return sorted({*alike, *quoted})
    name = rows.row(alike[0])[0]
    if any(cell.startswith(name[0]) for cell in known) or len(alike) > len(others):
        return alike
    raise UserError(
        f"row {rows.lines[alike[0]]} may be a comment, or may start with the name '{name}'. "
        "Add `comments: true` or `comments: false`."
    )
