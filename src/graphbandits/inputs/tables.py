"""The one reader of tables, for means, edge lists and matrices alike."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphbandits.common.values import boolean, located
from graphbandits.errors import UserError
from graphbandits.inputs.numbers import is_missing, is_number
from graphbandits.inputs.rows import SPACES, Rows, mask
from graphbandits.inputs.sources import ARRAYS, Source, chosen, refused_as
from graphbandits.inputs.text_tables import (
    TextRows,
    folded,
    numeric_columns,
    split_text,
    usual_width,
)

TABLE_KEYS = ["header", "comments", "sheet", "variable"]
_HEAD = 50  # rows within which a title and a header must end


@dataclass(frozen=True)
class Table:
    """The rows of a file, with those set apart that cannot be data."""

    rows: Rows  # the first may still be a header
    width: int
    header: list[str] | None = None  # if one is certain
    header_line: int = 0  # if it was a row of the file
    title: list[list[str]] = field(default_factory=list)
    title_touches: bool = False  # whether nothing stands between the title and the rows
    comments: list[list[str]] = field(default_factory=list)  # those above the rows
    headless: bool = False  # whether it is certain that there is no header
    attributed: int = 0  # as in `TextRows`
    steps_matter: bool = False  # whether a gap in the line numbers is an empty row

    def with_header(self, place: int = 0) -> "Table":
        """Take a row for the header, those above it for a title, and its repeats for nothing."""
        header, rows = self.rows.row(place), self.rows[place + 1 :]
        title = [self.rows.row(above) for above in range(place)]
        alike = np.flatnonzero(mask(pc.equal(rows.column(0), header[0]))).tolist()
        is_words = not all(map(is_number, filter(None, header)))  # else a row like it is data
        repeats = [row for row in alike if is_words and rows.row(row) == header]
        while len(header) > self.width and not header[-1]:
            header.pop()
        header += [""] * (self.width - len(header))
        below = replace(self, rows=rows.without(repeats), title=self.title + title)
        return replace(below, header=header, header_line=self.rows.lines[place])

    def words_above_numbers(self) -> int:
        """How many of the first rows have a word in a column of numbers, as no row of data has."""
        numeric = numeric_columns(self.rows, self.width)
        for place in range(min(len(self.rows) - 1, _HEAD)):
            cells = [c for c, n in zip(self.rows.row(place), numeric, strict=False) if n]
            unnamed_index = self.rows.row(place)[0] == "" and place == 0 and any(numeric[:1])
            if not unnamed_index and all(is_number(c) or is_missing(c) for c in cells):
                return place
        return min(len(self.rows) - 1, _HEAD)

    def place_of(self, column: object) -> int:
        """Of the column with that name or, failing that, with that number, from 1."""
        name, header = str(column), self.header or []
        alike = [place for place, cell in enumerate(header) if folded(cell) == folded(name)]
        if header.count(name) == 1:
            return header.index(name)
        if len(alike) > 1:
            raise UserError(f"More than one column is called '{name}'. Give its number instead.")
        if alike:
            return alike[0]
        if name.isdecimal() and 1 <= int(name) <= self.width:
            return int(name) - 1
        known = header or self.rows.row(0)
        raise UserError(
            f"It has no column '{name}'. Give a number from 1 to {self.width}, or a name from its "
            f"header. Its first row: {', '.join(repr(cell) for cell in known[:30])}."
        )

    def title_of(self, place: int) -> str:
        named = self.header and self.header[place]
        return f"'{named}'" if named else f"column {place + 1}"

    def check_widths(self, advice: str = "") -> None:
        """Refuse a row with more cells than the table has columns."""
        width = len(self.header) if self.header else self.width
        if len(longer := self.rows.longer_than(width)):
            place = longer[0]
            raise self.rows.fault(
                place,
                f"it has {self.rows.widths[place]} cells, but the table has {width} columns. Put "
                f"quotation marks round a cell that holds the separator.{advice}",
            )

    def question(self, text: str) -> UserError:
        """A request for a key of the config, with the first rows to judge by."""
        header = Rows.of([self.header], [0]).shown() if self.header else ""
        return UserError(f"{text}\nIts first rows:{header}{self.rows.shown()}")


def read_table(source: Source, options: Mapping[str, Any], names: Collection[str] = ()) -> Table:
    """Read a table, given the config's `TABLE_KEYS` and the columns that are asked for by name."""
    source.check_suffix()
    header, wanted = optional_boolean(options, "header"), {folded(name) for name in names}
    if source.suffix in (".parquet", ".pq"):
        with refused_as("Parquet"):
            return of_frame(pd.read_parquet(source.stream))
    if source.suffix in ARRAYS:
        return of_array(chosen(source.arrays(), options.get("variable"), "variable"))
    if source.suffix in (".xlsx", ".xlsm"):
        table = _below_title(_sheet(source, options.get("sheet")))
    else:
        table = _of_text(source.text, wanted, optional_boolean(options, "comments"))
    if header is False:
        return replace(table, headless=True)
    if table.header is None and (named := _header_naming(table, wanted)):
        return named
    if table.header is None and header:
        above = table.words_above_numbers()
        sizes = table.rows.widths[0] < table.width  # such as the numbers of nodes and edges
        return (
            replace(table, rows=table.rows[1:]) if sizes else table.with_header(max(above - 1, 0))
        )
    return table


def optional_boolean(options: Mapping[str, Any], key: str) -> bool | None:
    with located(key):
        return None if options.get(key) is None else boolean(options[key])


def of_frame(frame: pd.DataFrame) -> Table:
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name:
        names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=names, allow_duplicates=True)
    if frame.empty:
        raise UserError("It has no rows.")
    columns = [_as_text(frame.iloc[:, place]) for place in range(frame.shape[1])]
    return Table(Rows.of_columns(columns), len(columns), [str(name) for name in frame])


def of_array(array: Any) -> Table:
    array = array.toarray() if hasattr(array, "toarray") else array
    if array.ndim not in (1, 2):
        raise UserError(f"The array has the shape {array.shape}. It must have one or two axes.")
    table = of_frame(pd.DataFrame(array))
    return table if array.dtype.names else replace(table, header=None, headless=True)


def _as_text(column: pd.Series) -> Any:
    """Arrow writes the shortest text that gives the number back, so a 32-bit 0.1 is 0.1 again."""
    values = column.astype(str) if column.dtype == object else column
    text = pa.table({"cells": values.where(column.notna())})["cells"].cast(pa.large_string())
    return text.fill_null("")


def _sheet(source: Source, name: object) -> Rows:
    with refused_as("an Excel workbook"):
        options = {"header": None, "dtype": str, "na_filter": False}
        sheets = pd.read_excel(source.stream, sheet_name=None, engine="openpyxl", **options)
    sheet = chosen({str(k): v for k, v in sheets.items() if not v.empty}, name, "sheet")
    sheet = sheet.fillna("#VALUE!").loc[:, (sheet != "").any()]  # only error cells are missing
    return Rows.of(sheet.to_numpy().tolist(), range(1, len(sheet) + 1))


def _of_text(text: str, wanted: set[str], comments: bool | None) -> Table:
    split = split_text(text, wanted, comments)
    table, above = _below_title(split.rows), split.comments
    above = above[above.lines < table.rows.lines[0]]
    table = replace(
        table,
        comments=[above.row(place) for place in range(len(above))],
        attributed=split.attributed,
        steps_matter=len(split.comments) == len(above),
    )
    if _has_row_names(table, split, wanted):
        return replace(table, header=["", *table.title[-1]], title=table.title[:-1])
    return table


def _has_row_names(table: Table, split: TextRows, wanted: set[str]) -> bool:
    """R's write.table gives each row a name, and gives that column no heading."""
    if not table.title or len(last := table.title[-1]) != table.width - 1 or not all(last):
        return False
    names = table.rows.column(0)
    is_matrix = names[: table.width].to_pylist() == last and all(
        map(is_number, table.rows.row(0)[1:])
    )
    named = is_matrix or (wanted and wanted <= set(map(folded, last)))
    quoted = split.quoted_start and len(table.title) == 1 and len(last) > 1
    spaced = split.separator in (SPACES, "\t")
    has_names = quoted or (named and (spaced or split.quoted_start))
    return bool(has_names) and len(names.unique()) == len(names)


def _below_title(rows: Rows) -> Table:
    """A title is words, in rows that have another width than the table or only one full cell."""
    if not len(rows):
        raise UserError("It has no rows.")
    width = usual_width(rows)
    while width > 1 and not any(rows[:10_000].column(width - 1).to_pylist()):
        width -= 1  # every row ends in a separator
    title: list[list[str]] = []
    while len(title) < min(len(rows) - 1, _HEAD):
        cells = rows.row(len(title))
        words = [cell for cell in cells if cell]
        alone = len(words) == 1 and cells[0] and width > 1
        padded = len(cells) > width and not any(cells[width:])
        if (not alone and (len(cells) == width or padded)) or all(map(is_number, words)):
            break
        title.append(cells)
    touching = bool(title) and rows.lines[len(title)] == rows.lines[len(title) - 1] + 1
    return Table(rows[len(title) :], width, title=title, title_touches=touching, steps_matter=True)


def _header_naming(table: Table, wanted: set[str]) -> Table | None:
    """The table below the first row, title or comment that names all the wanted columns."""
    words = {name for name in wanted if not name.isdecimal()}
    if not words:
        return None
    for place, cells in enumerate(table.title):
        if words <= set(map(folded, cells)):  # the rows are wider, or have lost their last cells
            if place < len(table.title) - 1:
                raise UserError(f"The row {table.title[place + 1]} is not like the others. Fix it.")
            return replace(table, header=cells, title=table.title[:place])
    for place in range(min(len(table.rows), _HEAD)):
        if words <= set(map(folded, table.rows.row(place))):
            return table.with_header(place)
    for cells in reversed(table.comments):
        names = [cells[0].lstrip("#% "), *cells[1:]]
        names = names[1:] if len(names) > table.width else names
        if words <= set(map(folded, names)) and len(names) == table.width:
            return replace(table, header=names)
    return None
