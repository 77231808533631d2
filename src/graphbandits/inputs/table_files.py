"""Reads a table from a file of any format."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphbandits.common.values import boolean, whole
from graphbandits.errors import UserError
from graphbandits.inputs.arrays import ARRAYS, arrays_in
from graphbandits.inputs.headers import NamesColumns, table_of
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.rows import Rows, check_width
from graphbandits.inputs.sources import Source, chosen, refused_as
from graphbandits.inputs.tables import Table
from graphbandits.inputs.text_tables import TextRows

TABLE_KEYS = ["header", "comments", "sep", "encoding", "skip", "sheet", "variable"]
Splitter = Callable[[str, Keys], TextRows]


def read_table(source: Source, keys: Keys, names_columns: NamesColumns, split: Splitter) -> Table:
    """Read a table whose header `names_columns` knows. `split` makes rows, if the file is text."""
    if source.suffix in ARRAYS:
        return of_array(chosen(arrays_in(source), keys, "variable"), keys)
    if source.suffix in (".parquet", ".pq"):
        with refused_as("Parquet"):
            return _of_frame(pd.read_parquet(source.stream), keys, has_header=True)
    return table_of(read_rows(source, keys, split), keys.take("header", boolean), names_columns)


def read_rows(source: Source, keys: Keys, split: Splitter) -> TextRows:
    """Read the rows of a text or a workbook. They keep their numbers if lines are skipped."""
    skip = keys.take("skip", partial(whole, least=0)) or 0
    if source.suffix in (".xlsx", ".xlsm"):
        sheet = _sheet(source, keys).iloc[skip:]
        rows = Rows.of(sheet.loc[:, (sheet != "").any()].to_numpy().tolist(), sheet.index + 1)
        return TextRows(rows, comments=rows[:0])
    text = source.text(keys)
    if skip:
        text = re.sub(r".*\n|.+", "\n", text, count=min(skip, len(text)))
    with refused_as("a table"):
        return split(text, keys)


def _sheet(source: Source, keys: Keys) -> pd.DataFrame:
    read = partial(pd.read_excel, header=None, dtype=str, na_filter=False, engine="openpyxl")
    with refused_as("an Excel workbook"):
        sheets = read(source.stream, None, engine_kwargs={"data_only": False})
        name = chosen({name: name for name in sheets if not sheets[name].empty}, keys, "sheet")
        sheet = sheets[name].fillna("#VALUE!")  # only error cells are missing
        formulas = sheet.map(lambda cell: cell.startswith(("=", "<openpyxl"))).to_numpy()
        if formulas.any():
            values = read(source.stream, name).fillna("#VALUE!")
            sheet = values.reindex_like(sheet).fillna("")
    # A library that writes formulas stores no values for them, or 0.
    if formulas.any() and set(sheet.to_numpy()[formulas]) <= {"", "0"}:
        raise UserError(
            f"Its formulas, as in row {formulas.any(axis=1).argmax() + 1}, have no stored values. "
            "Open the workbook in a spreadsheet program, and paste them as values."
        )
    return sheet


def of_array(array: Any, keys: Keys) -> Table:
    with refused_as(f"a table, since the array has the shape {array.shape}"):
        array = array.toarray() if hasattr(array, "toarray") else array
        frame = pd.DataFrame(array.astype(array.dtype.newbyteorder("=")))
        return _of_frame(frame, keys, has_header=bool(array.dtype.names))


def _of_frame(frame: pd.DataFrame, keys: Keys, has_header: bool) -> Table:
    if keys.take("header", boolean) not in (None, has_header):
        raise UserError("This format says itself whether columns have names. Leave `header` out.")
    if not isinstance(frame.index, pd.RangeIndex) or frame.index.name:
        index_names = [name or "" for name in frame.index.names]
        frame = frame.reset_index(names=index_names, allow_duplicates=True)
    if frame.empty:
        raise UserError("It has no rows.")
    check_width(frame.shape[1])
    columns = [_as_text(frame.iloc[:, place]) for place in range(frame.shape[1])]
    rows = Rows.of_columns(columns, np.arange(1, len(frame) + 1, dtype=np.int32))
    return Table(rows, len(columns), [str(name) for name in frame] if has_header else None)


def _as_text(column: pd.Series) -> Any:
    """Write the shortest text that gives each number back, so that a 32-bit 0.1 is 0.1 again."""
    is_foreign = column.dtype.kind == "c" or column.dtype in (object, np.float16)
    values = column.astype(str).where(column.notna()) if is_foreign else column
    cells = pa.table({"cells": values})["cells"].cast(pa.large_string()).fill_null("")
    return cells if column.dtype.kind in "biuf" else pc.utf8_trim_whitespace(cells)
