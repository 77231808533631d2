"""Arms' means from a table, with a row or a column for each arm."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.text import counted
from graphbandits.common.values import one_of, several
from graphbandits.errors import UserError
from graphbandits.inputs.headers import check_first_row
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.names import encode, names_of
from graphbandits.inputs.numbers import Kind, counts, finite_numbers, is_number, present_numbers
from graphbandits.inputs.rows import mask
from graphbandits.inputs.sources import Source
from graphbandits.inputs.table_files import TABLE_KEYS, read_table
from graphbandits.inputs.tables import Table, names_all
from graphbandits.inputs.text_tables import NO_SEPARATOR, SPACES, TextRows, first_lines, split_text

_COLUMN_KEYS = ["column", "successes", "trials", "id", "ignore"]
MEANS_KEYS = [*_COLUMN_KEYS, "aggregate", "layout", "missing", *TABLE_KEYS]
_SUMMARIES = ("total", "totals", "grand total", "sum", "average", "mean", "overall")
_BY_COLUMN = (
    "Add `layout: column-per-arm` if each column is an arm, whose mean is the column's average. If "
    "a number such as 99 means no value, give it as `missing`. Name any other column in `ignore`."
)


@dataclass(frozen=True, eq=False)
class Means:
    values: Floats
    origin: str  # in words
    ids: pd.Index | None = None
    ids_named: bool = False  # whether the config names the ids, so that a graph must use them
    table: Table | None = None  # kept if the config says nothing of ids
    used: tuple[int, ...] = ()  # the columns of that table which gave the means

    @property
    def summary(self) -> str:
        low, high, average = self.values.min(), self.values.max(), self.values.mean()
        size = counted(len(self.values), "mean")
        return f"{size} from {low:g} to {high:g}, average {average:g} (from {self.origin})"


def read_means(source: Source, options: Mapping[str, Any]) -> Means:
    """`options` has the config's `MEANS_KEYS`."""
    keys = Keys(options)
    layouts = {"row-per-arm": _of_rows, "column-per-arm": _of_columns}
    layout = keys.take("layout", partial(one_of, choices=layouts, what="layout")) or "row-per-arm"
    names = keys.names_in(*_COLUMN_KEYS)
    names_columns = names_all(names) or (lambda cells: False)
    split = partial(_split, names=names) if layout == "row-per-arm" else split_text
    table = read_table(source, keys, names_columns, split)
    no_places = {name for name in names if name.isdecimal() and int(name) > table.width}
    if table.undecided and no_places & set(table.rows.row(0)):  # as for `column: 2024`
        table = table.with_header()
    table.check_widths(least=table.width if table.separator == SPACES else 1)
    check_first_row(table)
    if table.rows.row(-1)[0].casefold().rstrip(":") in _SUMMARIES:
        raise table.rows.fault(-1, "it looks like a summary of the other rows. Delete it.")
    means = layouts[layout](table, keys)
    keys.refuse_rest(f"the layout {layout}")
    check_size("arms", len(means.values))
    return means


def _split(text: str, keys: Keys, names: list[str]) -> TextRows:
    """Lines such as 0,25 are one column, if all are below 1 or the wanted name is above them."""
    lines = first_lines(text)
    if names_columns := names_all(names):
        is_one = any(names_columns([line.strip('"')]) for line in lines) and is_number(lines[-1])
    else:
        numbers = [line for line in lines if "," in line or is_number(line)]
        is_one = lines[-1] in numbers and all(re.fullmatch(r"-?0,\d+ ?%?|\d", n) for n in numbers)
    return split_text(text, keys, NO_SEPARATOR if is_one and len(names) <= 1 else "")


def _of_columns(table: Table, keys: Keys) -> Means:
    first_row = table.rows.row(0)
    if table.undecided and len(set(first_row)) == table.width and "".join(first_row).isdecimal():
        raise table.ask_header("the arms' numbers")
    ignored = [table.place_of(name) for name in keys.columns("ignore")]
    places = [place for place in table.data_columns if place not in ignored]
    if not places:
        raise UserError("`ignore` leaves no column.")
    first, kind = table.rows[:100].column(places[0]), table.kind(places[0])
    is_numbering = kind is Kind.WHOLE and len(first.unique()) == len(first)
    is_numbering &= len(first) > 5 or kind is not table.kind(places[-1])
    if "ignore" not in keys.given and (kind is Kind.WORDS or is_numbering):
        raise table.ask(
            f"The cells of {table.title_of(places[0])} look like names of the rows.",
            f"Add `ignore: {table.key_of(places[0])}` if that column is no arm.",
            "Add `ignore: false` if it is one." if is_numbering else "",
        )
    missing = keys.take("missing", several) or []
    columns = [present_numbers(table.rows, p, table.title_of(p), missing) for p in places]
    origin = f"the columns' averages over {counted(len(table.rows), 'row')}"
    if absent := len(table.rows) * len(places) - sum(map(len, columns)):
        origin += f", without {counted(absent, 'missing value')}"
    ids = names_of(map(table.name_of, places))
    is_named = not keys.is_false("id") and ids.is_unique
    return Means(np.array([column.mean() for column in columns]), origin, ids if is_named else None)


def _of_rows(table: Table, keys: Keys) -> Means:
    places = {key: list(map(table.place_of, keys.columns(key))) for key in _COLUMN_KEYS[:4]}
    aggregates = keys.take("aggregate", partial(one_of, choices=["mean"], what="way to aggregate"))
    given = {key for key in ("column", "successes", "trials") if places[key]}
    if given not in ({"column"}, {"successes", "trials"}, set()):
        raise UserError("Give either `column`, or both `successes` and `trials`.")
    if len(places["column"]) > 1 or len(places["id"]) > 1:
        raise UserError("`column` and `id` each name one column.")
    if aggregates and not places["id"]:
        raise UserError("`aggregate` needs `id`: the column that says whose row each is.")
    cells = table.rows.row(0)
    if not given and len(table.rows) == 1 and not table.header and all("." in c for c in cells):
        return _of_columns(table, keys)  # one row of means is as good as one column
    if not given:
        places["column"] = _only_column(table, besides=places["id"])
    binary = {place for place, kind in enumerate(table.kinds) if kind is Kind.BINARY}
    is_log = len(binary) > 1 or (table.width > 1 and len(table.rows) > 20)
    if is_log and binary & {*places["column"]} and not keys.given.keys() & {"id", "layout"}:
        raise table.ask(
            "The means would all be 0 or 1, so its rows may be rounds and not arms.",
            f"{_BY_COLUMN} Then leave `column` out." if len(binary) > 1 else "",
            "If each row is one click on an item, give `id` and `aggregate: mean`.",
            "If each row really is an arm, set `layout` to row-per-arm.",
        )
    _check_no_gap(table)

    def titles(key: str) -> str:
        return " + ".join(map(table.title_of, places[key]))

    if places["trials"]:
        origin = f"{titles('successes')} over {titles('trials')}"
        totals, weights = _successes_and_trials(table, places)
    else:
        origin = titles("column")
        totals = finite_numbers(table.rows, places["column"][0], origin)
        weights = np.ones(len(totals))
    codes, ids = np.arange(len(totals)), None
    if places["id"]:
        codes, ids = _ids(table, places["id"][0], may_repeat=bool(aggregates))
    if aggregates:
        totals, weights = (np.bincount(codes, each).astype(float) for each in (totals, weights))
        origin += f", averaged over {counted(len(table.rows), 'row')} by {titles('id')}"
    if not weights.all():
        row = (codes == weights.argmin()).argmax()
        raise table.rows.fault(row, f"{titles('trials')} is 0, so there is no mean. Delete it.")
    used = tuple(place for group in places.values() for place in group)
    return Means(totals / weights, origin, ids, True, None if "id" in keys.given else table, used)


def _only_column(table: Table, besides: list[int]) -> list[int]:
    places = [place for place in table.data_columns if place not in besides]
    if len(places) == 1:
        return places
    kinds = {place: table.kind(place) for place in places[:30]}
    numeric = [place for place in kinds if kinds[place].is_numeric]
    # Where a table is wide or holds rewards, a single column would make an arm of each round.
    has_means = len(numeric) < 5 and Kind.BINARY not in list(kinds.values())[1:]
    advice = [
        f"Add `column: {table.key_of(place)}` if each row is an arm, and that is its mean."
        for place in numeric
        if has_means and (kinds[place] is Kind.MEASURES or len(numeric) == 1)
    ]
    raise table.ask(
        f"It has {len(places):,} columns, and no key says where the means are.",
        *advice,
        _BY_COLUMN if len(numeric) >= max(len(kinds) - 1, 2) else "",
        "If each row is one rating or click, give `column`, `id` and `aggregate: mean`.",
        "If each row has an arm's counts, give `successes` and `trials`.",
    )


def _check_no_gap(table: Table) -> None:
    """In a single column, an empty row may be a missing mean, unless every row has one after it."""
    if table.width == 1:
        lines = np.r_[table.header_line or table.rows.lines[0], table.rows.lines]
        steps = np.diff(lines - np.searchsorted(table.comments.lines, lines))
        if (gaps := steps > steps[steps > 0].min(initial=2)).any():
            line = lines[gaps.argmax()] + 1
            raise UserError(f"row {line} is empty. Give that arm a mean, or delete the row.")


def _successes_and_trials(table: Table, places: dict[str, list[int]]) -> tuple[Floats, Floats]:
    successes, trials = (
        np.sum([counts(table.rows, place, table.title_of(place)) for place in places[key]], axis=0)
        for key in ("successes", "trials")
    )
    if (successes > trials).any():
        row = int((successes > trials).argmax())
        fault = f"{successes[row]:.0f} successes in {trials[row]:.0f} trials"
        raise table.rows.fault(row, f"{fault}. Fix the row, or delete it.")
    if len(trials) > 3 and (2 * successes[-1], 2 * trials[-1]) == (successes.sum(), trials.sum()):
        raise table.rows.fault(-1, "it is the sum of the other rows. Delete it.")
    return successes, trials


def _ids(table: Table, place: int, may_repeat: bool) -> tuple[Any, pd.Index]:
    cells = table.rows.column(place)
    if (empty := mask(pc.equal(cells, ""))).any():
        raise table.rows.fault(int(empty.argmax()), "the id is empty. Give each arm its own.")
    codes, ids = encode(cells)
    if len(ids) < len(codes) and not may_repeat:
        row = int((codes != np.arange(len(codes))).argmax())
        raise table.rows.fault(
            row,
            f"the id '{cells[row]}' is in row {table.rows.lines[codes[row]]} too. Add `aggregate: "
            "mean` if each row is one rating. Otherwise give each arm its own id.",
        )
    return codes, ids
