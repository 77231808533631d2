"""Splits text into rows of cells, and sets its comments apart."""

import re
from dataclasses import dataclass
from itertools import islice
from statistics import median_high

import numpy as np
import pyarrow.compute as pc

from graphbandits.common.values import boolean
from graphbandits.errors import UserError
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.numbers import SPREADSHEET_ERROR, is_number
from graphbandits.inputs.rows import Rows, mask

SPACES, NO_SEPARATOR = " ", "\x01"  # the first stands for any run of spaces and tabs
_MARK = rf"(?!{SPREADSHEET_ERROR})[#%]"
_SPELT = {"tab": "\t", r"\t": "\t", "space": SPACES, r"\s+": SPACES, "none": NO_SEPARATOR}


@dataclass(frozen=True)
class TextRows:
    rows: Rows  # neither empty nor comments
    comments: Rows
    separator: str = ""  # empty if the rows did not come from text
    quoted: bool = False  # whether the first row starts with a quotation mark
    header: list[str] | None = None  # if the format implies one


def first_lines(text: str) -> list[str]:
    """Return up to 100 lines that are neither empty nor comments, from which a text is judged."""
    lines = re.finditer(rf"(?m)^(?![ \t]*{_MARK}|[ \t,;|]*$).+", text)
    return [line[0].strip(" ") for line in islice(lines, 100)] or text.split("\n", 100)[:100]


def split_text(text: str, keys: Keys, separator: str = "", ragged: bool = False) -> TextRows:
    """Split by the config's `sep`, or else by the given separator, or else by the plain one."""
    separator = keys.take("sep", _parse_separator) or separator or _plain_separator(text)
    if len(separator.encode()) > 1:  # the parser takes one byte
        text, separator = text.replace(separator, "\x1f"), "\x1f"
    comments = keys.take("comments", boolean)
    text = _tidied(text, separator, has_comments=comments is not False)
    lines = first_lines(text)
    rows = Rows.split(text, separator, _usual_width(_unquoted(lines), separator))
    marked = [] if comments is False else _comments_among(rows, bool(comments), ragged)
    return TextRows(rows.without(marked), rows[marked], separator, lines[0].startswith('"'))


def _parse_separator(value: object) -> str:
    if not isinstance(value, str) or not value or set(value) & set('"\n\r'):
        raise UserError(f"{value!r} is not allowed. Give text in quotes, tab, space or none.")
    return _SPELT.get(value.lower(), value)


def _tidied(text: str, separator: str, has_comments: bool) -> str:
    """Remove what CSV does not allow: spaces that only pad, and what a comment would disturb."""
    if has_comments and ("#" in text or "%" in text):
        if '"' in text:  # an unpaired quotation mark in a comment
            text = re.sub(r'(\n[#%][^"\n]*)"(?=[^"\n]*\n)', r"\1", f"\n{text}\n")[1:]
        if " # " in text:  # a remark after numbers
            text = re.sub(r"(?m)^( *\d[-+\d.,;|eE \t]*?) +# .*", r"\1", text)
    if separator == SPACES:
        text = text.replace("\t", " ")
        while "  " in text:
            text = text.replace("  ", " ")
        return text.replace("\n ", "\n").replace(" \n", "\n").strip(" ")
    if '"' in text and " " in text:
        return re.sub(rf'({re.escape(separator)}) +"', r'\1"', text)
    return text


def _unquoted(lines: list[str]) -> list[str]:
    """Blank what is in quotation marks or brackets, where no separator counts."""
    return re.sub(r'"[^"]*"|\([^()\n]*\)', "_", "\n".join(lines)).split("\n")


def _plain_separator(text: str) -> str:
    """Find the separator that most lines have. Of several, it is the one that splits all alike."""
    lines = _unquoted(first_lines(text))
    body = lines[-max(len(lines) // 2, 4) :]  # below any title
    found = [each for each in ("\t", "::", ";", "|", ",") if _usual_width(body, each) > 1]
    words = [word for line in body for word in re.split(r"[\s;|]+", line)]
    may_be_decimal = all(is_number(word) and word[-1] != "," for word in words if "," in word)
    if not found:
        is_spaced = _usual_width([line.replace(" %", "%") for line in body], SPACES) > 1
        return SPACES if is_spaced else NO_SEPARATOR
    if len(found) > 1 and found[-1] == "," and may_be_decimal:
        found.pop()
    has_spaces = any(re.search(r"\w +\w", line) for line in body)
    is_even = _splits_alike(lines[len(lines) // 2 :], SPACES) and len(lines[-1].split()) > 1
    if has_spaces and is_even and (found != [","] or may_be_decimal):
        found.append(SPACES)
    if SPACES in found and all(map(is_number, words)):
        return SPACES
    found = [each for each in found if _splits_alike(lines, each)] or found
    if len(found) > 1:
        raise ask_separator(text, found)
    return found[0]


def ask_separator(text: str, separators: list[str]) -> UserError:
    names = [{"\t": "tab", SPACES: "space"}.get(each, f'"{each}"') for each in separators]
    return Rows.split(text, NO_SEPARATOR, 1).ask(
        "Its cells may be separated in more than one way.",
        *(f"Add `sep: {name}` if that stands between them." for name in names),
    )


def _widths(lines: list[str], separator: str) -> list[int]:
    return [len(line.split(None if separator == SPACES else separator)) for line in lines]


def _usual_width(lines: list[str], separator: str) -> int:
    return max(median_high(_widths(lines, separator)), 1)


def _splits_alike(lines: list[str], separator: str) -> bool:
    return len(set(_widths(lines, separator))) == 1


def _comments_among(rows: Rows, asked: bool, ragged: bool) -> list[int]:
    """Find the rows that start with # or %. One that would fit the table needs a question."""
    first = rows.column(0)
    starts = mask(pc.or_(pc.starts_with(first, "#"), pc.starts_with(first, "%")))
    marked = [p for p in np.flatnonzero(starts).tolist() if re.match(_MARK, first[p].as_py())]
    if asked or not marked:
        return marked
    others = rows.without(marked)
    width = (others if len(others) else rows).usual_width()
    for place in marked:
        cells = rows.row(place)
        is_above = not len(others) or rows.lines[place] < others.lines[0]
        is_prose = not cells[0].strip("#%") or (is_above and re.match(r"[#%]+\s", cells[0]))
        if (ragged or len(cells) == width) and any(cells[1:]) and not is_prose:
            raise rows.ask(
                f"row {rows.lines[place]}: it may be a comment, or start with a name.",
                "Add `comments: true` if every row that starts with # or % is a comment.",
                "Add `comments: false` if none is.",
            )
    return marked
