"""Arms' means from a CSV, TSV or Parquet file."""

import re
import unicodedata
from pathlib import Path

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.files import read_text
from graphbandits.common.limits import check_size
from graphbandits.common.values import located
from graphbandits.errors import UserError
from graphbandits.inputs.text_files import Row, canonical_id, folded, split_rows

_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([,. '\xa0\u202f])\d{3})(?:\1\d{3})*")


def read_means(
    path: Path, column: str | None, successes: list[str], trials: str | None, id_column: str | None
) -> tuple[Floats, list[str] | None]:
    """The means in file order, from `column` or as Σ successes / trials, and the arms' ids."""
    numeric = [column] if column else [*successes, str(trials)]
    with located(path):
        rows = _select(path, numeric + [id_column] * bool(id_column))  # type: ignore[list-item]
        if not rows:
            raise UserError("It has no rows below its header.")
        check_size("arms", len(rows))
        means = []
        for line, cells in rows:
            try:
                means.append(_mean(cells[0], column) if column else _rate(cells, numeric))
            except UserError as error:
                raise UserError(f"row {line}: {error}") from None
        return np.array(means), _ids(rows) if id_column else None


def _select(path: Path, columns: list[str]) -> list[Row]:
    """The wanted columns, below the first row that names them all."""
    wanted = [folded(column) for column in columns]
    likeliest: list[str] = []
    for rows in _readings(path):
        for index, (_, header) in enumerate(rows[:50]):
            names = [folded(name.removeprefix("#")) for name in header]
            if not set(wanted) <= set(names):
                continue
            places = [_place(header, names, column) for column in columns]
            body = [(line, cells) for line, cells in rows[index + 1 :] if cells != header]
            for line, cells in body:
                if any(cells[len(header) :]):
                    raise UserError(
                        f"row {line} has {len(cells)} cells, but the header has {len(header)}. "
                        "Put quotation marks round a cell that holds the separator."
                    )
                cells += [""] * (len(header) - len(cells))
            _refuse_totals(body)
            if len(header) == 1:
                _refuse_gaps([line for line, _ in rows[index:]])
            return [(line, [cells[place] for place in places]) for line, cells in body]
        likeliest = max(
            [likeliest, *(cells for _, cells in rows[:5])], key=lambda c: sum(map(bool, c))
        )
    missing = [c for c in columns if folded(c) not in map(folded, likeliest)]
    raise UserError(
        f"It has no column '{missing[0]}'. Its columns: {', '.join(likeliest) or 'none'}."
    )


def _readings(path: Path) -> list[list[Row]]:
    """The file's rows under each separator that it may use, the likeliest first."""
    if path.suffix.lower() in (".parquet", ".pq"):
        import pyarrow.parquet as pq

        try:
            table = pq.read_table(path)
        except (OSError, ValueError) as error:
            raise UserError(f"It cannot be read as Parquet: {error}") from None
        # As text, a 32-bit 0.1 is 0.1 again.
        columns = {
            name: (column.cast("string") if column.type == "float32" else column).to_pylist()
            for name, column in zip(table.column_names, table.columns, strict=True)
        }
        cells = (["" if v is None else str(v) for v in values] for values in columns.values())
        return [[(0, list(columns)), *enumerate(map(list, zip(*cells, strict=True)), start=1)]]
    text = unicodedata.normalize("NFC", read_text(path))
    # A file of one column has no separator, and its commas may be decimal commas.
    separators = [s for s in "\t;|" if s in text[:5000]] or ["\t"]
    return [split_rows(text, separator) for separator in (*separators, ",", " ")]


def _place(header: list[str], names: list[str], column: str) -> int:
    if header.count(column) == 1:
        return header.index(column)
    if names.count(folded(column)) > 1:
        raise UserError(f"More than one column is called '{column}'. Rename the others.")
    return names.index(folded(column))


def _refuse_gaps(lines: list[int]) -> None:
    """With one column an empty row may be a missing mean, unless every row has one after it."""
    steps = np.diff(lines)
    for step in np.flatnonzero(steps > steps.min(initial=2))[:1]:
        raise UserError(f"row {lines[step] + 1} is empty. Give that arm a mean, or delete the row.")


def _refuse_totals(body: list[Row]) -> None:
    for line, cells in body[-1:]:
        if cells[0].casefold().rstrip(":") in ("total", "totals", "grand total", "sum", "average"):
            raise UserError(
                f"row {line} ('{cells[0]}') looks like a summary, not an arm. Delete it."
            )


def _mean(cell: str, column: str) -> float:
    text = cell.replace("\N{MINUS SIGN}", "-")
    if "," in text and _GROUPED.fullmatch(text.lstrip("+-")):
        raise UserError(f"'{cell}' in '{column}' is ambiguous. Use a decimal point and no commas.")
    text = text.replace(",", ".")
    try:
        mean = float(text[:-1].strip() + "e-2" if text.endswith("%") else text)
    except ValueError:
        mean = np.nan
    if not np.isfinite(mean):
        problem = (
            f"'{cell}' in '{column}' is not a finite number" if cell else f"'{column}' is empty"
        )
        raise UserError(f"{problem}. Mend the cell or delete the row.")
    return mean


def _rate(cells: list[str], columns: list[str]) -> float:
    *successes, trials = (_count(*pair) for pair in zip(cells, columns, strict=False))
    if trials == 0:
        raise UserError(f"'{columns[-1]}' is 0, so the arm has no mean. Delete the row.")
    if sum(successes) > trials:
        raise UserError(f"{sum(successes)} successes in {trials} trials. Mend or delete the row.")
    return sum(successes) / trials


def _count(cell: str, column: str) -> int:
    if grouped := _GROUPED.fullmatch(cell):
        if re.fullmatch(r"\d+\.000", cell):
            raise UserError(f"'{cell}' in '{column}' is ambiguous. Write counts with digits only.")
        return int(cell.replace(grouped[1], ""))
    count = _mean(cell, column)
    if count < 0 or not count.is_integer():
        raise UserError(f"'{cell}' in '{column}' is not a count. Give a whole number of 0 or more.")
    return int(count)


def _ids(rows: list[Row]) -> list[str]:
    lines: dict[str, int] = {}
    for line, (*_, cell) in rows:
        if not cell:
            raise UserError(f"row {line}: the id is empty. Give each arm its own.")
        if (first := lines.setdefault(canonical_id(cell), line)) != line:
            raise UserError(
                f"row {line}: the id '{cell}' is in row {first} too. Give each arm its own."
            )
    return list(lines)
