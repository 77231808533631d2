"""Numbers in cells, as people and spreadsheets write them."""

import re
from contextlib import suppress
from enum import Enum, auto
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from graphbandits.common.arrays import Floats
from graphbandits.errors import UserError
from graphbandits.inputs.rows import Cells, Rows, mask

NUMBER = r"[-+−]?(\d+([.,]\d*)?|[.,]\d+)([eE][-+]?\d+)?(\s?%)?"
SPREADSHEET_ERROR = r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)"
NO_VALUE = r"NaN|nan|<NA>|N/?A|n/a|null|NULL|None|"
MISSING = rf"{SPREADSHEET_ERROR}|-+|\?|{NO_VALUE}"
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,. '\xa0\u202f])\d{3})(?:\1\d{3})*")


def is_number(cell: str) -> bool:
    return bool(re.fullmatch(NUMBER, cell))


def is_missing(cell: str) -> bool:
    return bool(re.fullmatch(MISSING, cell))


def matches(cells: Cells, pattern: str) -> Any:
    return mask(pc.match_substring_regex(cells, f"^({pattern})$"))


class Kind(Enum):
    """What a column holds."""

    EMPTY = auto()
    WORDS = auto()
    BINARY = auto()  # only 0 and 1
    WHOLE = auto()  # as numbered nodes and counts are
    MEASURES = auto()  # with fractions or negative numbers among them
    TIMES = auto()  # Unix times

    @property
    def is_numeric(self) -> bool:
        return self not in (Kind.EMPTY, Kind.WORDS)

    def admits(self, cell: str) -> bool:
        """Say whether a cell is like those of such a column."""
        is_truth = self is Kind.BINARY and cell.lower() in ("true", "false", "yes", "no")
        return self is Kind.EMPTY or (is_number(cell) or is_truth) == self.is_numeric


def kind_of(cells: Cells) -> Kind:
    """Judge a column by most of its cells, so that a damaged one is found later, in its row."""
    values = as_numbers(cells.filter(~matches(cells, MISSING)))
    numbers = values[np.isfinite(values)]
    if 2 * len(numbers) <= len(values):
        return Kind.WORDS if len(values) else Kind.EMPTY
    if numbers.min() > 1e8:
        return Kind.TIMES
    if (numbers % 1).any() or numbers.min() < 0:
        return Kind.MEASURES
    return Kind.WHOLE if numbers.max() > 1 else Kind.BINARY


def as_numbers(cells: Cells) -> Floats:
    """NaN where a cell is not a number. True and false count as 1 and 0."""
    with suppress(pa.ArrowInvalid):
        has_commas = pc.any(pc.match_substring(cells[:100], ",")).as_py()
        plain = pc.replace_substring(cells, ",", ".") if has_commas else cells
        return pc.cast(plain, pa.float64()).to_numpy(zero_copy_only=False)
    encoded = cells.dictionary_encode()
    words = pc.utf8_lower(encoded.dictionary)
    for pattern, digit in [("^(true|yes)$", "1"), ("^(false|no)$", "0")]:
        words = pc.replace_substring_regex(words, pattern, digit)
    for typed, usual in [("−", "-"), (",", "."), (r"\pZ?%", "e-2")]:
        words = pc.replace_substring_regex(words, typed, usual)
    valid = pc.if_else(matches(words, r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?"), words, "nan")
    return pc.cast(valid, pa.float64()).to_numpy()[encoded.indices.to_numpy()]


def finite_numbers(rows: Rows, place: int, title: str) -> Floats:
    """Read a column in which every cell must be a number."""
    cells = rows.column(place)
    values = as_numbers(cells)
    large = np.flatnonzero(~(abs(values) < 1))
    doubtful = matches(cells.take(large), r"[-+]?[1-9]\d{0,2}(,\d{3})+")
    if doubtful.any():  # 1,234 is a thousand to some, and little more than one to others
        row = large[doubtful.argmax()]
        raise rows.fault(row, f"'{cells[row]}' in {title} is ambiguous. Use a decimal point.")
    return _checked(values, rows, cells, title)


def present_numbers(rows: Rows, place: int, title: str, missing: list[Any]) -> Floats:
    """Read a column of numbers, without the cells that are empty, NA or one of the `missing`."""
    cells, marks = rows.column(place), pa.array(map(str, missing), pa.large_string())
    absent = matches(cells, NO_VALUE) | mask(pc.is_in(cells, marks))
    absent |= np.isin(as_numbers(cells), as_numbers(marks))
    if absent.all():
        raise UserError(f"There is no value in {title}. Name that column in `ignore`.")
    return finite_numbers(rows[~absent], place, title)


def counts(rows: Rows, place: int, title: str) -> Floats:
    """A column in which every cell must be a whole number, perhaps with its thousands grouped."""
    cells = rows.column(place)
    values = as_numbers(cells).copy()
    for row in np.flatnonzero(~mask(pc.ascii_is_decimal(cells))):
        if grouped := _GROUPED.fullmatch(cell := cells[row].as_py()):
            if re.fullmatch(r"\d+\.000", cell):
                raise rows.fault(row, f"'{cell}' in {title} is ambiguous. Write only its digits.")
            values[row] = int(cell.replace(grouped[1], ""))
    wrong = (_checked(values, rows, cells, title) < 0) | (values != np.round(values))
    if wrong.any():
        row = wrong.argmax()
        raise rows.fault(row, f"'{cells[row]}' in {title} is not a count. Give a whole number.")
    return values


def _checked(values: Floats, rows: Rows, cells: Cells, title: str) -> Floats:
    if not np.isfinite(values).all():
        cell = cells[row := int(np.isfinite(values).argmin())].as_py()
        fault = f"'{cell}' in {title} is not a finite number" if cell else f"{title} is empty"
        raise rows.fault(row, f"{fault}. Fix the cell, or delete the row.")
    return values
