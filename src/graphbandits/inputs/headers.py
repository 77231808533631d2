"""Finds where a table starts: below a title, and with or without a header."""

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
    table = Table(rows, width, comments=text.comments, separator=text.separator)
    top, kinds = rows.first(_TOP), replace(table, rows=rows[min(len(rows) // 2, _TOP) :]).kinds
    fits = [_fits(cells, width) for cells in top]
    is_data = [
        _is_data(cells, kinds) if _fits(cells, width) else not _has_words(cells) for cells in top
    ]
    start = is_data.index(True) if any(is_data) else len(top)
    named = next((place for place, cells in enumerate(top) if names_columns(cells)), None)

    above = start - 1 if named is None else named
    if header is not False and above >= 0:
        table = replace(table, rows=rows[above:])
        if _has_row_names(table, text.quoted):
            return replace(table.with_header(), header=["", *top[above]])
        if named is not None or fits[above]:
            _check_title(
                rows, above, is_plain=not any((fits if named is None else is_data)[:above])
            )
            return table.with_header()

    start = min(fits.index(True) if any(fits) else 0, start)
    is_short_header = 1 < len(top[start - 1]) == width - 1
    above_numbers = all(map(is_number, filter(None, top[start])))
    _check_title(rows, start, is_plain=above_numbers and not (header or is_short_header))
    table = replace(table, rows=rows[start:], undecided=header is None)
    if header or (header is None and _has_empty_corner(top[start:], width)):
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
    is_snap = (table.comments.lines < table.rows.lines[0]).any() or (
        table.separator == SPACES and table.width == 2  # SNAP and NetworkX often start with "0 1"
    )
    if first == [str(place) for place in range(table.width)] and not is_snap:
        raise table.ask_header("the numbers that pandas gives to columns with no names")
    for cell, kind in zip(first, table.kinds, strict=False):
        if not is_missing(cell) and kind is not Kind.EMPTY and is_number(cell) != kind.is_numeric:
            raise table.ask_header(f"a header, since '{cell}' is not like the cells below it")


def _has_words(cells: list[str]) -> bool:
    words = [cell for cell in cells if not is_number(cell) and not is_missing(cell)]
    return any(letter.isalpha() for word in words for letter in word)


def _fits(cells: list[str], width: int) -> bool:
    """Say whether a row is as wide as the table. A title that is padded with empty cells is not."""
    return len(cells) >= width and not any(cells[width:]) and (width == 1 or any(cells[1:]))


def _is_data(cells: list[str], kinds: list[Kind]) -> bool:
    """A header has words, and no number, in the columns where the table has numbers."""
    above_numbers = [cell for cell, kind in zip(cells, kinds, strict=False) if kind.is_numeric]
    return any(map(is_number, above_numbers)) or all(map(is_missing, above_numbers))


def _check_title(rows: Rows, start: int, is_plain: bool) -> None:
    """Rows above `start` are passed over if they are plainly a title, or end in an empty line."""
    if start and not is_plain and rows.lines[start] == rows.lines[start - 1] + 1:
        raise rows.ask(
            f"row {rows.lines[start - 1]}: it is not like the others, and may not be a title.",
            skip_advice(rows, start),
            "Otherwise fix that row or, if every row is data, set `header` to false.",
        )


def _has_empty_corner(top: list[list[str]], width: int) -> bool:
    """pandas and R leave the cell above the names of the rows empty."""
    return not top[0][0] and all(top[0][1:width]) and all(cells[0] for cells in top[1:])


def _has_row_names(table: Table, quoted: bool) -> bool:
    """R's write.table quotes its header, and has no cell in it above the names of the rows."""
    header = table.rows.row(0)
    if len(header) != table.width - 1 or not all(header):
        return False
    names = table.rows[1:].column(0)
    return len(names.unique()) == len(names) and (quoted or names.to_pylist() == header)
