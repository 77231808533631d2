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
    top, kinds = rows.first(_TOP), replace(table, rows=rows[min(len(rows) // 2, _TOP) :]).kinds
    fitting = [place for place, cells in enumerate(top) if _fits(cells, width)] or [0]
    named = [place for place, cells in enumerate(top) if names_columns(cells)]
    start = named[0] if named and header is not False else fitting[0]
    if not named and start + 1 in fitting and _has_gap(rows, start + 1):
        start += all(
            _is_header(cells, kinds) for cells in top[start : start + 2]
        )  # as wide a title
    for above in [start, start - 1] if header is not False else []:
        if above >= 0 and _has_row_names(below := replace(table, rows=rows[above:]), text.quoted):
            return replace(below.with_header(), header=["", *top[above]])

    is_headed = header is not False and bool(named or _is_header(top[start], kinds))
    if start and not all(map(_has_words, top[:start])) and not is_headed:
        return replace(table.with_header() if header else table, undecided=header is None)
    if is_headed:  # then only what could be a row of the table is in doubt
        doubtful = [p for p in fitting if p < start and not _is_header(top[p], kinds)]
        is_plain = len(doubtful) <= _has_gap(rows, start)
    elif all(map(is_number, filter(None, top[start]))):
        is_plain = _has_gap(rows, start) or not (header or 1 < len(top[start - 1]) == width - 1)
    else:
        is_plain = _has_gap(rows, start) and not any(any(cells[1:]) for cells in top[:start])
    if start and not is_plain:
        doubt = f"row {rows.lines[start - 1]}: it may be a title, or a row that needs fixing."
        raise rows.ask(doubt, skip_advice(rows, start))
    table = replace(table, rows=rows[start:], undecided=header is None)
    if header or is_headed:
        return table.with_header()
    for cells in text.comments[text.comments.lines < rows.lines[start]][::-1].first(_TOP):
        if names_columns(names := cells[-width:]) and len(cells) - width in (0, 1):
            return replace(table, header=names, undecided=False)  # as NumPy and SNAP write it
    return table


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
