"""The rows of a text file of columns."""

import csv
import io
import re
from decimal import Decimal

from graphbandits.errors import UserError

Row = tuple[int, list[str]]  # its line number and its cells


def split_rows(text: str, separator: str) -> list[Row]:
    """The rows that are not empty. The separator " " stands for any run of spaces and tabs."""
    if separator == " ":
        text = "\n".join(line.replace("\t", " ").strip() for line in text.split("\n"))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        rows = [(reader.line_num, [cell.strip() for cell in cells]) for cells in reader]
    except csv.Error as error:
        raise UserError(f"row {reader.line_num}: {error}. Is a quotation mark left open?") from None
    return [row for row in rows if any(row[1])]


def canonical_id(text: str) -> str:
    """7, 07, 7.0 and 7e+00 are one id: spreadsheets, pandas and R turn one into another."""
    if re.fullmatch(r"\d{1,30}(\.\d+)?([eE]\+\d\d?)?", text) and Decimal(text) == int(
        Decimal(text)
    ):
        return str(int(Decimal(text)))
    return text


def folded(column: str) -> str:
    """A column's name without what differs between typists: letter case and word separators."""
    return "".join(c for c in column.casefold() if c not in " _-\xa0")
