"""A table of any file format, for means, edge lists and matrices alike."""

import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from graphbandits.common.text import counted
from graphbandits.errors import UserError
from graphbandits.inputs.numbers import Kind, is_number, kind_of
from graphbandits.inputs.rows import Rows, mask

_NO_ROWS = Rows.of([], [])
_YAML_WORDS = ("true", "false", "yes", "no", "on", "off", "null")


def folded(name: str) -> str:
    """Drop from a column's name what differs between typists: letter case and word separators."""
    return re.sub(r"[\s_.\-]", "", name.casefold()).lstrip("#%")


def names_all(columns: Iterable[object]) -> Callable[[list[str]], bool] | None:
    """Make the test of whether a row names these columns, unless all are given by number."""
    wanted = {folded(str(column)) for column in columns if not str(column).isdecimal()}
    return (lambda cells: wanted <= set(map(folded, cells))) if wanted else None


@dataclass(frozen=True)
class Table:
    rows: Rows
    width: int
    header: list[str] | None = None
    header_line: int = 0  # if the header was a row of the file
    undecided: bool = False  # whether the first of the rows may still be a header
    comments: Rows = _NO_ROWS
    separator: str = ""  # if the file is text

    def with_header(self) -> "Table":
        """Take the first row for the header, and drop its repeats, as joined files have them."""
        header, rows = self.rows.row(0), self.rows[1:]
        if not all(map(is_number, filter(None, header))):
            alike = np.flatnonzero(mask(pc.equal(rows.column(0), header[0]))).tolist()
            rows = rows.without([place for place in alike if rows.row(place) == header])
        line = int(self.rows.lines[0])
        return replace(self, rows=rows, header=header, header_line=line, undecided=False)

    @cached_property
    def kinds(self) -> list[Kind]:
        """What the first rows hold in each of the first 30 columns."""
        sample = self.rows[int(self.undecided and len(self.rows) > 1) : 2000]
        return [kind_of(sample.column(place)) for place in range(min(self.width, 30))]

    @cached_property
    def data_columns(self) -> list[int]:
        """The columns, but for empty ones and for the unnamed row names of pandas and R."""
        has_row_names = self.header is not None and self.header[0] == "" and self.width > 1
        places = range(int(has_row_names), self.width)
        return [p for p in places if self.name_of(p) or not self.rows.is_empty(p)]

    def name_of(self, place: int) -> str:
        """Return a column's name, which is empty if it has none."""
        return "".join((self.header or [])[place : place + 1])

    def title_of(self, place: int) -> str:
        return f"'{self.name_of(place)}'" if self.name_of(place) else f"column {place + 1}"

    def key_of(self, place: int) -> str:
        """Write a column as a config would name it."""
        name = self.name_of(place)
        is_safe = re.fullmatch(r"\w[\w ]*", name) and name.lower() not in _YAML_WORDS
        return name if is_safe and self.named(name) == [place] else str(place + 1)

    def named(self, name: str) -> list[int]:
        return [p for p, cell in enumerate(self.header or []) if folded(cell) == folded(name)]

    def place_of(self, column: object) -> int:
        """Find the column with that name or, failing that, with that number, from 1."""
        name, header = str(column), self.header or []
        if header.count(name) == 1:
            return header.index(name)
        if len(alike := self.named(name)) > 1:
            raise UserError(f"More than one column is called '{name}'. Give its number instead.")
        if alike:
            return alike[0]
        if name.isdecimal() and 1 <= int(name) <= self.width:
            return int(name) - 1
        advice = f"Give a name from its header, or a number from 1 to {self.width}."
        raise self.ask(f"It has no column '{name}'.", advice)

    def check_widths(self, least: int, *advice: str) -> None:
        """Ask about rows that are longer than the others, or have fewer than `least` cells."""
        if not len(self.rows):
            raise UserError("It has no rows below its header, and so no edges or means.")
        has_names = self.header and not all(map(is_number, self.header))
        width = len(self.header) if self.header and has_names else self.width
        uneven = np.union1d(self.rows.longer_than(width), np.flatnonzero(self.rows.widths < least))
        if len(uneven):
            is_top = uneven[-1] + 1 == len(uneven) < len(self.rows)
            raise self.ask(
                f"row {self.rows.lines[uneven[0]]}: it has "
                f"{counted(self.rows.widths[uneven[0]], 'cell')}, and the others have {width}.",
                skip_advice(self.rows, len(uneven)) if is_top else "",
                *advice,
                "Otherwise fix the row, quote any cell that holds the separator, or give `sep`.",
            )

    def ask_header(self, doubt: str) -> UserError:
        return self.ask(
            f"Its first row may be data, or may be {doubt}.",
            "Add `header: false` if it is data.",
            "Add `header: true` if it is not.",
        )

    def ask(self, doubt: str, *advice: str) -> UserError:
        rows = [self.header or [], *self.rows.first(5)]
        return Rows.of(rows, [self.header_line, *self.rows.lines[:5]]).ask(doubt, *advice)


def skip_advice(rows: Rows, start: int) -> str:
    """Advise skipping the rows above the one at the place `start`."""
    line = rows.lines[start]
    return f"Add `skip: {line - 1}` if row {line} is the table's first, which `header` speaks of."
