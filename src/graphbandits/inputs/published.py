"""A table of published regret: columns that name a curve, then t, mean and perhaps an interval."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.errors import UserError
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.numbers import NO_VALUE, counts, finite_numbers, matches
from graphbandits.inputs.sources import Source
from graphbandits.inputs.table_files import TABLE_KEYS, read_table
from graphbandits.inputs.tables import Table, names_all
from graphbandits.inputs.text_tables import SPACES, split_text

PUBLISHED_KEYS = ["ignore", *TABLE_KEYS]
_FRACTION = r"-?\d+[.,](\d{1,2}|\d{4,})|(0|\d{4,})[.,]\d+"  # which cannot be grouped thousands
_ENDS = ["ci_low", "ci_high"]


@dataclass(frozen=True, eq=False)
class PublishedTable:
    """Both frames are indexed by the file's row numbers."""

    numbers: pd.DataFrame  # t, mean, ci_low and ci_high
    words: pd.DataFrame  # the other columns, as text


def read_published(source: Source, options: Mapping[str, Any]) -> PublishedTable:
    keys = Keys(options)
    table = read_table(source, keys, names_all(["t", "mean"]) or bool, split_text)
    for name, meaning in [("t", "the round"), ("mean", "the published regret")]:
        if not table.named(name):
            raise table.ask(
                f"It has no column '{name}'.",
                f"Give {meaning} under that heading.",
                "Each row is one point, and a column such as `algorithm` names its curve.",
            )
    table.check_widths(least=table.width if table.separator == SPACES else 1)
    numbers = pd.DataFrame(
        {
            "t": _rounds(table),
            "mean": finite_numbers(table.rows, table.place_of("mean"), "'mean'"),
            **{name: _optional_numbers(table, name) for name in _ENDS},
        },
        index=table.rows.lines,
    )
    _check_intervals(numbers)
    taken = [table.place_of(name) for name in keys.columns("ignore")]
    taken += [place for name in numbers for place in table.named(name)]
    keys.refuse_rest("published values")
    words = {
        table.name_of(place) or f"column {place + 1}": table.rows.column(place).to_pylist()
        for place in table.data_columns
        if place not in taken and table.place_of(table.name_of(place) or place + 1) == place
    }
    return PublishedTable(numbers, pd.DataFrame(words, index=numbers.index))


def _rounds(table: Table) -> Any:
    """Points that were read off a figure fall between rounds, and go to the nearest."""
    rows, place = table.rows, table.place_of("t")
    cells = rows.column(place)
    if not table.separator or matches(cells, _FRACTION).any():
        rounds = finite_numbers(rows, place, "'t'")
    else:
        regrets = [rows.column(p) for name in ("mean", *_ENDS) for p in table.named(name)]
        mark = "," if any(matches(column, ".*,.*").any() for column in regrets) else "."
        doubtful = matches(cells, rf"\d{{1,3}}[{mark}]\d{{3}}")  # thousands, or three decimals
        if doubtful.any():
            row = doubtful.argmax()
            raise rows.fault(row, f"'{cells[row]}' in 't' is ambiguous. Write the round in digits.")
        rounds = counts(rows, place, "'t'")
    wrong = (rounds < 0) | (rounds > 1e18)
    if wrong.any():
        raise rows.fault(wrong.argmax(), f"'{cells[wrong.argmax()]}' in 't' is no round. Fix it.")
    return np.round(rounds).astype(int)


def _optional_numbers(table: Table, name: str) -> Any:
    values = np.full(len(table.rows), np.nan)
    if table.named(name):
        place = table.place_of(name)
        present = ~matches(table.rows.column(place), f"-+|{NO_VALUE}")
        if present.any():
            values[present] = finite_numbers(table.rows[present], place, f"'{name}'")
    return values


def _check_intervals(numbers: pd.DataFrame) -> None:
    mean, low, high = (numbers[name] for name in ("mean", *_ENDS))
    wrong = (low.isna() != high.isna()) | (low > mean) | (high < mean)
    if wrong.any():
        raise UserError(
            f"row {wrong.idxmax()}: ci_low and ci_high must be the two ends of an interval around "
            "the mean. Give both, or neither."
        )
