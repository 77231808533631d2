"""Arms' means from a table."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.values import FALSE_WORDS, one_of, several
from graphbandits.errors import UserError
from graphbandits.inputs.names import encode
from graphbandits.inputs.numbers import counts, finite_numbers, is_number
from graphbandits.inputs.rows import Rows, mask
from graphbandits.inputs.sources import Source
from graphbandits.inputs.tables import TABLE_KEYS, Table, read_table

MEANS_KEYS = ["column", "successes", "trials", "id", "aggregate", *TABLE_KEYS]
_SUMMARIES = ("total", "totals", "grand total", "sum", "average", "mean", "overall")


@dataclass(frozen=True, eq=False)
class Means:
    values: Floats
    ids: pd.Index | None
    summary: str  # what was read, in words
    _table: Table | None = None  # kept if the config says nothing of ids
    _used: tuple[int, ...] = ()

    def id_like_columns(self) -> Iterator[tuple[str, pd.Index]]:
        """The other columns in which no name comes twice, as a config would name them."""
        if (table := self._table) is None:
            return
        for place in sorted(set(range(table.width)) - set(self._used)):
            names = encode(table.rows.column(place))[1]
            if len(names) == len(self.values):
                yield (table.header and table.header[place]) or str(place + 1), names


def read_means(source: Source, options: Mapping[str, Any]) -> Means:
    """One mean for each row, or with `aggregate` for each id. `options` has the `MEANS_KEYS`."""
    asked = _asked_columns(options)
    names = [name for group in asked.values() for name in group]
    table = _with_rows_of_data(read_table(source, options, names or [""]), asked)
    places = {key: [table.place_of(name) for name in group] for key, group in asked.items()}
    if not places.keys() & {"column", "trials"}:
        places["column"] = _only_column(table)
    table.check_widths()
    _check_rows(table)
    totals, weights = _totals_and_weights(table, places)
    ids = None
    if "id" in places:
        codes, ids = _ids(table, places["id"][0], repeats=options.get("aggregate") is not None)
        if len(ids) < len(codes):
            totals, weights = (np.bincount(codes, each).astype(float) for each in (totals, weights))
    if not weights.all():
        first = codes.tolist().index(weights.argmin()) if ids is not None else weights.argmin()
        trials = " + ".join(map(table.title_of, places["trials"]))
        raise table.rows.fault(first, f"{trials} is 0, so the arm has no mean. Delete the row.")
    check_size("arms", len(totals))
    means, used = totals / weights, tuple(place for group in places.values() for place in group)
    unsaid = table if options.get("id") is None else None
    return Means(means, ids, _summary(means, table, places), unsaid, used)


def _asked_columns(options: Mapping[str, Any]) -> dict[str, list[str]]:
    keys = [key for key in ("column", "successes", "trials", "id") if options.get(key) is not None]
    asked = {key: list(dict.fromkeys(map(str, several(options[key])))) for key in keys}
    if asked.get("id", [""])[0].lower() in FALSE_WORDS:
        del asked["id"]
    if asked.keys() - {"id"} not in ({"column"}, {"successes", "trials"}, set()):
        raise UserError("Give either `column`, or both `successes` and `trials`.")
    for key in asked.keys() & {"column", "id"}:
        if len(asked[key]) > 1:
            raise UserError(f"`{key}` names {len(asked[key])} columns. Name one.")
    if options.get("aggregate") is not None:
        one_of(options["aggregate"], ["mean"], "value of `aggregate` called")
        if "id" not in asked:
            raise UserError("`aggregate` needs `id`: the column that says whose row each is.")
    return asked


def _with_rows_of_data(table: Table, asked: dict[str, list[str]]) -> Table:
    """Settle whether the first row is a header, where no column is asked for by a word."""
    names = [name for group in asked.values() for name in group]
    if table.header is None and not table.headless:
        first = table.rows.row(0)
        counted = first == [str(n) for n in range(table.width)] and len(table.rows) > 1
        below = table.rows[1:50].column(table.width - 1).to_pylist()
        no_places = [n for n in names if n.isdecimal() and not 1 <= int(n) <= table.width]
        if above := table.words_above_numbers():
            table = table.with_header(above - 1)
        elif set(no_places) & set(first):
            table = table.with_header()
        elif counted and not any(map(str.isdecimal, below)):
            raise table.question(
                "Its first row may be data, or the numbers that pandas gives to columns with no "
                "names. Add `header: false` or `header: true`."
            )
    if not len(table.rows):
        raise UserError("It has no rows below its header.")
    cells = table.rows.row(0)
    if not asked and len(table.rows) == 1 and all(is_number(c) and "." in c for c in cells):
        lines = [table.rows.lines[0]] * len(cells)  # one row of means is as good as one column
        return Table(Rows.of([[cell] for cell in cells], lines), 1)
    return table


def _only_column(table: Table) -> list[int]:
    named = [place for place, name in enumerate(table.header or []) if name]
    if table.width == 1 or (len(named) == 1 and table.width == 2):
        return named or [0]
    example = table.header[-1] if table.header and table.header[-1] else table.width
    raise table.question(
        f"It has {table.width} columns. Say which holds the means, by name or by number, as in "
        f"`column: {example}`. If they are one column with decimal commas, put a header above it."
    )


def _check_rows(table: Table) -> None:
    rows = table.rows
    if rows.row(len(rows) - 1)[0].casefold().rstrip(":") in _SUMMARIES:
        raise rows.fault(-1, "it looks like a summary, not an arm. Delete it.")
    if table.width == 1 and table.steps_matter:
        # An empty row may be a missing mean, unless every row has one after it.
        lines = np.r_[table.header_line, rows.lines] if table.header_line else rows.lines
        steps = np.diff(lines)
        if (gaps := steps > steps.min(initial=2)).any():
            line = lines[gaps.argmax()] + 1
            raise UserError(f"row {line} is empty. Give that arm a mean, or delete the row.")


def _totals_and_weights(table: Table, places: dict[str, list[int]]) -> tuple[Floats, Floats]:
    """For each row, its mean and 1, or its successes and its trials."""
    if "trials" not in places:
        (place,) = places["column"]
        return finite_numbers(table.rows, place, table.title_of(place)), np.ones(len(table.rows))
    successes, trials = (
        np.sum([counts(table.rows, place, table.title_of(place)) for place in places[key]], axis=0)
        for key in ("successes", "trials")
    )
    if (successes > trials).any():
        row = int((successes > trials).argmax())
        fault = f"{successes[row]:.0f} successes in {trials[row]:.0f} trials"
        raise table.rows.fault(row, f"{fault}. Fix the row, or delete it.")
    return successes, trials


def _ids(table: Table, place: int, repeats: bool) -> tuple[Any, pd.Index]:
    cells = table.rows.column(place)
    if (empty := mask(pc.equal(cells, ""))).any():
        raise table.rows.fault(int(empty.argmax()), "the id is empty. Give each arm its own.")
    codes, ids = encode(cells)
    if len(ids) < len(codes) and not repeats:
        row = int((codes != np.arange(len(codes))).argmax())
        raise table.rows.fault(
            row,
            f"the id '{cells[row]}' is in row {table.rows.lines[codes[row]]} too. If each row is "
            "one rating, add `aggregate: mean`. Otherwise give each arm its own id.",
        )
    return codes, ids


def _summary(means: Floats, table: Table, places: dict[str, list[int]]) -> str:
    def columns(key: str) -> str:
        return " + ".join(map(table.title_of, places[key]))

    origin = (
        f"{columns('successes')} over {columns('trials')}"
        if "trials" in places
        else columns("column")
    )
    if len(means) < len(table.rows):
        origin += f", averaged over {len(table.rows):,} rows by {columns('id')}"
    return (
        f"{len(means):,} means from {means.min():g} to {means.max():g}, average {means.mean():g} "
        f"(from {origin})"
    )
