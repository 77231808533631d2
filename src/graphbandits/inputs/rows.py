"""Rows of text cells, held so that millions of them can be checked at once."""

import csv
import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, SupportsIndex

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from graphbandits.common.arrays import Int32s, Ints
from graphbandits.errors import UserError

Cells = Any  # an Arrow array of text
SPACES, NO_SEPARATOR = " ", "\n"  # the first stands for any run of spaces and tabs
_EMPTY = pa.array([""], pa.large_string())
_HEAD = 20_000  # characters, within which a title and comments are expected


@dataclass(frozen=True)
class Rows:
    cells: Cells  # of all rows, and then an empty one
    starts: Int32s  # cell j of row i is cells[starts[i] + j * steps[i]]
    steps: Int32s
    widths: Int32s
    lines: Int32s  # where each row is in its file, from 1

    @classmethod
    def split(cls, text: str, separator: str) -> "Rows":
        """The rows of a text that are not empty."""
        cut = text.find("\n", _HEAD) + 1
        if cut and (head := text[:cut]).count('"') % 2 == 0:
            top = cls._split_any(head, separator)
            if columns := _split_uniform(text[cut:], separator, top.widths[-1] if len(top) else 0):
                return top._followed_by(cls.of_columns(columns, head.count("\n") + 1))
        return cls._split_any(text, separator)

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], lines: Iterable[int]) -> "Rows":
        """The given rows that are not empty."""
        lists = pa.array(rows, pa.list_(pa.large_string()))
        return cls._of_lists(lists, np.fromiter(lines, np.int32))

    @classmethod
    def of_columns(cls, columns: Sequence[pa.ChunkedArray], first_line: int = 1) -> "Rows":
        starts = np.arange(size := len(columns[0]), dtype=np.int32)
        cells = pa.concat_arrays(
            [*(chunk for column in columns for chunk in column.chunks), _EMPTY]
        )
        steps, widths = (np.broadcast_to(np.int32(n), size) for n in (size, len(columns)))
        return cls(cells, starts, steps, widths, starts + first_line)

    @classmethod
    def _split_any(cls, text: str, separator: str) -> "Rows":
        if '"' in text:
            return cls.of(*_split_quoted(text, separator))
        lines = pc.split_pattern(pa.array([text], pa.large_string()), "\n").flatten()
        if separator == SPACES:
            lists = pc.ascii_split_whitespace(pc.ascii_trim_whitespace(lines))
        else:
            lists = pc.split_pattern(lines, separator)
        return cls._of_lists(lists, np.arange(1, len(lines) + 1, dtype=np.int32))

    @classmethod
    def _of_lists(cls, lists: Any, lines: Int32s) -> "Rows":
        offsets = lists.offsets.to_numpy().astype(np.int32)
        cells = pa.concat_arrays([pc.utf8_trim_whitespace(lists.flatten()), _EMPTY])
        full = np.r_[0, np.cumsum(pc.binary_length(cells).to_numpy() > 0)]
        rows = cls(cells, offsets[:-1], np.ones_like(lines), np.diff(offsets), lines)
        return rows[np.diff(full[offsets]) > 0]

    def _followed_by(self, other: "Rows") -> "Rows":
        return Rows(
            pa.concat_arrays([self.cells, other.cells]),
            np.r_[self.starts, other.starts + len(self.cells)],
            np.r_[self.steps, other.steps],
            np.r_[self.widths, other.widths],
            np.r_[self.lines, other.lines],
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Any) -> "Rows":
        """The rows that a slice, a mask or a list of places picks."""
        parts = self.starts, self.steps, self.widths, self.lines
        return Rows(self.cells, *(part[which] for part in parts))

    def without(self, places: Sequence[int]) -> "Rows":
        """`places` ascend."""
        if list(places) == list(range(len(places))):
            return self[len(places) :]
        return self[np.delete(np.arange(len(self)), places)]

    def row(self, place: SupportsIndex) -> list[str]:
        return self.cells.take(
            self.starts[place] + self.steps[place] * np.arange(self.widths[place])
        ).to_pylist()

    def column(self, place: int) -> Cells:
        """A row that is too short gives an empty cell."""
        where = self.starts + place * self.steps
        where[self.widths <= place] = len(self.cells) - 1
        return self.cells.take(where)

    def block(self, first: int, stop: int) -> Cells:
        """The cells of the columns first:stop, row by row."""
        places, empty = np.arange(first, stop), len(self.cells) - 1
        where = self.starts[:, None] + places * self.steps[:, None]
        return self.cells.take(np.where(places < self.widths[:, None], where, empty).ravel())

    def longer_than(self, width: int) -> Ints:
        """The places of the rows that have a full cell beyond so many columns."""
        wider = np.flatnonzero(self.widths > width)
        return wider[[any(self.row(place)[width:]) for place in wider]]

    def fault(self, place: SupportsIndex, text: str) -> UserError:
        return UserError(f"row {self.lines[place]}: {text}")

    def shown(self) -> str:
        """The first few, for a message."""
        rows = [self.row(place) for place in range(min(len(self), 4))]
        cut = [[c[:24] for c in row[:8]] + (["…"] if len(row) > 8 else []) for row in rows]
        return "".join(f"\n    {' | '.join(row)}" for row in cut)


def mask(answers: Any) -> Any:
    """Arrow's truth values as NumPy's."""
    return answers.to_numpy(zero_copy_only=False)


def _split_uniform(text: str, separator: str, width: int) -> list[Cells] | None:
    """The columns, quickly, if every line has so many cells and none of them is empty."""
    if not width or not text or (separator == SPACES and "\t" in text):
        return None
    names = [str(place) for place in range(width)]
    try:
        table = arrow_csv.read_csv(
            pa.py_buffer(text.encode()),
            arrow_csv.ReadOptions(column_names=names),
            arrow_csv.ParseOptions(
                delimiter=separator.replace("\n", "\1"), ignore_empty_lines=False
            ),
            arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.large_string()),
                null_values=[""],
                strings_can_be_null=True,
            ),
        )
    except pa.ArrowInvalid:
        return None
    spaced = separator != SPACES and (" " in text or (separator != "\t" and "\t" in text))
    if any(column.null_count for column in table.columns) or (
        spaced and '"' in text and f'{separator} "' in text
    ):
        return None
    return [pc.utf8_trim_whitespace(c) if spaced else c for c in table.columns]


def _split_quoted(text: str, separator: str) -> tuple[list[list[str]], list[int]]:
    lines: Iterable[str] = io.StringIO(text)
    if separator == SPACES:
        lines = (line.replace("\t", " ").strip() for line in lines)
    # A quotation mark in a comment must not open a cell.
    lines = (s.replace('"', "") if s[:1] in "#%" and s.count('"') % 2 else s for s in lines)
    delimiter = "\0" if separator == NO_SEPARATOR else separator
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, numbers = [], [0]
    try:
        for row in reader:
            rows.append(row)
            numbers.append(reader.line_num)
    except csv.Error as error:
        raise UserError(f"row {numbers[-1] + 1}: {error}. Is a quotation mark left open?") from None
    if rows and text.count('"') % 2 and any("\n" in cell for cell in rows[-1]):
        raise UserError(f"row {numbers[-2] + 1}: a quotation mark is left open. Close it.")
    return rows, [number + 1 for number in numbers[:-1]]
