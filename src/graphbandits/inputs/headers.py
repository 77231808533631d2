"""Finds where a table starts: below a title, and with or without a header."""

import re
from collections.abc import Callable
from dataclasses import replace

from graphbandits.errors import UserError
from graphbandits.inputs.numbers import Kind, is_missing, is_number
from graphbandits.inputs.rows import Rows
from graphbandits.inputs.tables import Table, skip_advice
from graphbandits.inputs.text_tables import SPACES, TextRows

NamesColumns = Callable[[list[str]], object]  # says whether a row names the columns that are sought
_TOP = 50  # rows within which a title and a header must end


def table_of(text: TextRows, header: bool | None, names_columns: NamesColumns) -> Table:
    """Set the title and the header apart. `header` is the config's key.

    The header is the row that names the sought columns, or else a row of words above numbers.
    """
    rows = text.rows
    if not len(rows):
        raise UserError("It has no rows.")
    width = rows.usual_width()
    while width > 1 and rows.is_empty(width - 1):
        width -= 1  # every row ends in a separator
    table = Table(rows, width, text.header, comments=text.comments, separator=text.separator)
    if text.header and not header:
        return table
    kinds = replace(table, rows=rows[min(len(rows) // 2, _TOP) :]).kinds
    top = rows.first(_TOP)
    named = [p for p, cells in enumerate(top) if names_columns(cells) and header is not False]
    start = named[0] if named else _below_title(table, top, kinds)
    for above in range(max(start - 1, 0), start + 1) if header is not False else []:
        if _has_row_names(below := replace(table, rows=rows[above:]), text.quoted):
            return replace(below.with_header(), header=["", *top[above]])
    is_headed = bool(named) or (header is not False and _is_header(top[start], kinds))
    if start and not _is_plain_title(table, top[: start + 1], kinds, is_headed, header):
        doubt = f"row {rows.lines[start - 1]}: it may be a title, or a row that needs fixing."
        raise rows.ask(doubt, skip_advice(rows, start))
    table = replace(table, rows=rows[start:], undecided=header is None)
    if header or is_headed:
        return table.with_header()
    for cells in text.comments[text.comments.lines < rows.lines[start]][::-1].first(_TOP):
        if names_columns(names := cells[-width:]) and len(cells) - width in (0, 1):
            return replace(table, header=names, undecided=False)  # as NumPy and SNAP write it
    return table


def _below_title(table: Table, top: list[list[str]], kinds: list[Kind]) -> int:
    """A title is words in rows of another width, or in one row that is set off from the header."""
    start = next((place for place, cells in enumerate(top) if _fits(cells, table.width)), 0)
    if not all(map(_has_words, top[:start])):
        return 0
    headers = [cells for cells in top[start : start + 2] if _is_header(cells, kinds)]
    return start + (len(headers) == 2 and _has_gap(table.rows, start + 1))


def _is_plain_title(
    table: Table, top: list[list[str]], kinds: list[Kind], is_headed: bool, header: bool | None
) -> bool:
    """Say whether the rows above the last of `top` cannot be rows of the table."""
    *title, first = top
    has_gap = _has_gap(table.rows, len(title))
    if is_headed:
        return sum(_fits(c, table.width) and not _is_header(c, kinds) for c in title) <= has_gap
    if all(map(is_number, filter(None, first))):  # but the title may be a header that is too short
        return has_gap or not (header or 1 < len(title[-1]) == table.width - 1)
    return has_gap and not any(any(cells[1:]) for cells in title)


def check_first_row(table: Table) -> None:
    """Ask about a first row that was not taken for a header, and is not plainly data either."""
    if not table.undecided or len(table.rows) < 2:
        return
    first = table.rows.row(0)[: table.width]
    # SNAP and NetworkX often start with "0 1", with a space or below comments with a tab.
    is_snap = table.separator == SPACES or (table.separator == "\t" and len(table.comments))
    if first == [str(place) for place in range(table.width)] and not (is_snap and table.width == 2):
        raise table.ask_header("the numbers that pandas gives to columns with no names")
    for cell, kind in zip(first, table.kinds, strict=False):
        if not is_missing(cell) and not kind.admits(cell):
            raise table.ask_header(f"a header, since '{cell}' is not like the cells below it")


def _has_words(cells: list[str]) -> bool:
    return any(re.match(r"\W*[^\W\d]", cell) and not is_missing(cell) for cell in cells)


def _fits(cells: list[str], width: int) -> bool:
    """Say whether a row is as wide as the table. A title that is padded with empty cells is not."""
    return len(cells) >= width and not any(cells[width:]) and (width == 1 or any(cells[1:]))


def _is_header(cells: list[str], kinds: list[Kind]) -> bool:
    """A header has words above the numbers, or the empty corner that pandas and R leave."""
    above = [(cell, kind) for cell, kind in zip(cells, kinds, strict=False) if kind.is_numeric]
    if not cells[0] and all(cells[1 : len(kinds)]) and kinds[0] is not Kind.EMPTY:
        return True
    return _has_words([cell for cell, _ in above]) and not any(k.admits(c) for c, k in above)


def _has_gap(rows: Rows, place: int) -> bool:
    """Say whether an empty line stands between a row and the one above it."""
    return bool(rows.lines[place] > rows.lines[place - 1] + 1)


def _has_row_names(table: Table, quoted: bool) -> bool:
    """R's write.table quotes its header, and has no cell in it above the names of the rows."""
    header = table.rows.row(0)
    if len(header) != table.width - 1 or not all(header):
        return False
    names = table.rows[1:].column(0)
    return len(names.unique()) == len(names) and (quoted or names.to_pylist() == header)
