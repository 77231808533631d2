"""Rows of text cells, held so that millions of them can be checked at once."""

import csv
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import mode
from typing import Any, SupportsIndex

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv as arrow_csv

from graphbandits.common.arrays import Int32s, Ints
from graphbandits.errors import UserError

Cells = Any  # an Arrow array of text
_EMPTY = pa.array([""], pa.large_string())
_WIDEST = 20_000
_END = "\x02"  # a last line, which an unclosed quotation mark would swallow


@dataclass(frozen=True)
class Rows:
    cells: Cells  # of all rows, and then an empty one
    starts: Int32s  # cell j of row i is cells[starts[i] + j * steps[i]]
    steps: Int32s
    widths: Int32s
    lines: Int32s  # where each row is in its file, from 1

    @classmethod
    def split(cls, text: str, separator: str, width: int) -> "Rows":
        """Parse CSV, without its empty rows. Rows of the given width are parsed fastest."""
        uneven: dict[int, list[str]] = {}

        def keep_uneven(row: Any) -> str:
            uneven[row.number] = next(csv.reader([row.text], delimiter=separator))
            return "skip"

        check_width(width)
        names = [str(place) for place in range(width)]
        line_end = "" if text.endswith("\n") else "\n"
        content = f"{text}{line_end}{_END}{separator * (width - 1)}\n".encode()
        table = arrow_csv.read_csv(
            pa.py_buffer(content),
            arrow_csv.ReadOptions(column_names=names, use_threads=False, block_size=2**22),
            arrow_csv.ParseOptions(
                delimiter=separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=keep_uneven,
            ),
            arrow_csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
        )
        lines = np.arange(1, len(table) + len(uneven) + 1, dtype=np.int32)
        may_pad = not text.isascii() or any(space in text for space in {" ", "\t"} - {separator})
        columns = [pc.utf8_trim_whitespace(c) for c in table.columns] if may_pad else table.columns
        rows = cls.of_columns(columns, np.delete(lines, np.fromiter(uneven, int) - 1))
        rows = rows._merged(cls.of(list(uneven.values()), uneven)) if uneven else rows
        if rows.row(-1)[0] != _END:
            raise rows.fault(-1, "a quotation mark is left open. Close it.")
        return rows[:-1]

    @classmethod
    def of(cls, rows: Sequence[Sequence[str]], lines: Iterable[int]) -> "Rows":
        """Keep the given rows that are not empty."""
        lists = pa.array(rows, pa.list_(pa.large_string()))
        offsets, numbers = lists.offsets.to_numpy(), np.fromiter(lines, np.int32)
        cells = pa.concat_arrays([pc.utf8_trim_whitespace(lists.flatten()), _EMPTY])
        filled = np.r_[0, np.cumsum(mask(pc.not_equal(cells, "")))]
        every = cls(cells, offsets[:-1], np.ones_like(numbers), np.diff(offsets), numbers)
        return every[np.diff(filled[offsets]) > 0]

    @classmethod
    def of_columns(cls, columns: Sequence[pa.ChunkedArray], lines: Int32s) -> "Rows":
        """Keep the rows that are not empty."""
        chunks = [chunk for column in columns for chunk in column.chunks]
        cells, size = pa.concat_arrays([*chunks, _EMPTY]), len(lines)
        steps, widths = (np.broadcast_to(np.int32(n), size) for n in (size, len(columns)))
        filled = mask(pc.not_equal(cells[:-1], "")).reshape(len(columns), size).any(axis=0)
        rows = cls(cells, np.arange(size, dtype=np.int32), steps, widths, lines)
        return rows if filled.all() else rows[filled]

    def _merged(self, other: "Rows") -> "Rows":
        """Put other rows among these, in the order of their lines."""
        places = np.searchsorted(self.lines, other.lines)
        return Rows(
            pa.concat_arrays([self.cells, other.cells]),
            np.insert(self.starts, places, other.starts + len(self.cells)),
            np.insert(self.steps, places, other.steps),
            np.insert(self.widths, places, other.widths),
            np.insert(self.lines, places, other.lines),
        )

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, which: Any) -> "Rows":
        """Pick rows by a slice, a mask or a list of places."""
        parts = self.starts, self.steps, self.widths, self.lines
        return Rows(self.cells, *(part[which] for part in parts))

    def without(self, places: Sequence[int]) -> "Rows":
        if list(places) == list(range(len(places))):  # a slice copies nothing
            return self[len(places) :]
        return self[np.delete(np.arange(len(self)), places)]

    def row(self, place: SupportsIndex) -> list[str]:
        where = self.starts[place] + self.steps[place] * np.arange(self.widths[place])
        return self.cells.take(where).to_pylist()

    def first(self, count: int) -> list[list[str]]:
        return [self.row(place) for place in range(min(count, len(self)))]

    def column(self, place: int) -> Cells:
        if len(self) and (np.diff(self.starts) == 1).all() and self.widths.min() > place:
            return self.cells.slice(self.starts[0] + place * self.steps[0], len(self))  # no copy
        return self.block(place, place + 1)

    def block(self, first: int, stop: int) -> Cells:
        """Return the columns first:stop, row by row. A row that is too short gives empty cells."""
        places = np.arange(first, stop, dtype=np.int32)
        where = self.starts[:, None] + places * self.steps[:, None]
        where[places >= self.widths[:, None]] = len(self.cells) - 1
        return self.cells.take(where.ravel())

    def is_empty(self, place: int) -> bool:
        """Say whether the first rows have nothing in a column."""
        return not pc.max(self[:10_000].column(place)).as_py()

    def usual_width(self) -> int:
        """Return the width of most rows. A tie goes to the last row, since titles come first."""
        return int(mode(self.widths[:10_000][::-1].tolist()))

    def longer_than(self, width: int) -> Ints:
        """Find the rows that have a filled cell beyond so many columns."""
        wider = np.flatnonzero(self.widths > width)
        return wider[[any(self.row(place)[width:]) for place in wider]]

    def fault(self, place: SupportsIndex, text: str) -> UserError:
        return UserError(f"row {self.lines[place]}: {text}")

    def ask(self, doubt: str, *advice: str) -> UserError:
        """Make the question about a table that is not plain. Empty advice is left out."""
        shown = []
        for line, row in zip(self.lines, self.first(5), strict=False):
            cells = [cell[:24] for cell in row[:8]] + (["…"] if len(row) > 8 else [])
            shown.append(f"    row {line}: {' | '.join(cells)}")
        return UserError("\n".join([doubt, "Its first rows:", *shown, *filter(None, advice)]))


def check_width(width: int) -> None:
    if width > _WIDEST:
        raise UserError(
            f"It has {width:,} columns, and the limit is {_WIDEST:,}. If each column is an edge or "
            "a mean, transpose it."
        )


def mask(answers: Any) -> Any:
    """Convert Arrow's truth values to NumPy's."""
    return answers.to_numpy(zero_copy_only=False)
