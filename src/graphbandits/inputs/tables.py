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


def folded(name: str) -> str:
    """Drop from a column's name what differs between typists: letter case and word separators."""
    return re.sub(r"[\s_.\-]", "", name.casefold()).lstrip("#%")


def names_all(columns: Iterable[str]) -> Callable[[list[str]], bool] | None:
    """Make the test of whether a row names these columns, unless all are given by number."""
    wanted = {folded(name) for name in columns if not name.removeprefix("column ").isdecimal()}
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

    def kind(self, place: int) -> Kind:
        """Judge a column by its first rows."""
        return kind_of(self.rows[int(self.undecided and len(self.rows) > 1) : 2000].column(place))

    @cached_property
    def kinds(self) -> list[Kind]:
        return list(map(self.kind, range(min(self.width, 30))))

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
        name, number = self.name_of(place), str(place + 1)
        is_safe = re.fullmatch(r"[^\W\d][\w ]*", name) and name.lower() not in ("false", "null")
        if is_safe and self.named(name) == [place]:
            return name
        return f"column {number}" if self.named(number) else number

    def named(self, name: str) -> list[int]:
        return [p for p, cell in enumerate(self.header or []) if folded(cell) == folded(name)]

    def place_of(self, column: object) -> int:
        """Find the column with that name, or with that number from 1, as in `2` or `column 2`."""
        name, number = str(column), str(column).removeprefix("column ")
        places = [p for p in self.named(name) if self.name_of(p) == name] or self.named(name)
        if number.isdecimal() and 1 <= int(number) <= self.width and (name == number or not places):
            places = sorted({*places, int(number) - 1})
        if len(places) > 1:
            choices = " or ".join(f"`column {place + 1}`" for place in places)
            raise self.ask(f"More than one column may be meant by '{name}'.", f"Write {choices}.")
        if not places:
            raise self.ask(
                f"It has no column '{name}'.",
                f"Give a name from its header, or a number from 1 to {self.width}.",
                "" if name.isascii() else "If its letters look wrong, give its `encoding`.",
            )
        return places[0]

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
                "If a cell holds the separator, put quotation marks round it, or give `sep`.",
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
    return f"Add `skip: {line - 1}` if the table, with any header, starts in row {line}."
