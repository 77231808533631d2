"""The key `published:`, whose table's rows are matched to an experiment's cells."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from graphbandits.algorithms import algorithm_of
from graphbandits.common.text import as_label, counted, listed, parse_label
from graphbandits.common.values import boolean, located, mapping, number, spelling
from graphbandits.errors import UserError
from graphbandits.inputs.numbers import NO_VALUE
from graphbandits.inputs.published import PUBLISHED_KEYS, PublishedTable, read_published
from graphbandits.inputs.sources import read_once
from graphbandits.inputs.tables import folded
from graphbandits.problems.cell import KEYS, Cell
from graphbandits.problems.parts import Part
from graphbandits.results.published import Curve, Published
from graphbandits.results.sweeps import differing_keys

_UNUSED = ["seeds", "best_share", "seconds"]  # as our own tables have them


def parse_published(entry: Any, folder: Path, name: str, cells: Sequence[Cell]) -> Published:
    """`name` is the experiment's, by which a table for several experiments tells them apart."""
    entry = entry if isinstance(entry, dict) else {"file": entry}
    options = mapping(_with_whole_source(entry), ["file", "source", *PUBLISHED_KEYS])
    if "file" not in options:
        raise UserError("`file` is missing. Name the table of published values.")
    path = folder / str(options.pop("file"))
    with located("source"):
        source = parse_label(options.pop("source", None) or as_label(path.name))
    table = read_once(read_published, path, options)
    with located(path):
        curves, left_out = _curves(table, name, cells)
    points = counted(sum(len(curve.t) for curve in curves.values()), "published point")
    reading = f"{path.name}: {points} on {counted(len(curves), 'curve')}."
    return Published(source, curves, " ".join([reading, *left_out]), path, bool(left_out))


def _with_whole_source(entry: dict[str, Any]) -> dict[str, Any]:
    """Between braces, YAML ends `source: Hu et al., Figure 1` at the comma, and makes a key of the
    rest, with no value.
    """
    whole: dict[str, Any] = {}
    for key, value in entry.items():
        last = next(reversed(whole), "")
        if last.lower() == "source" and value is None and key.lower() not in PUBLISHED_KEYS:
            whole[last] = f"{whole[last]}, {key}"
        else:
            whole[key] = value
    return whole


def _curves(
    table: PublishedTable, name: str, cells: Sequence[Cell]
) -> tuple[dict[Cell, Curve], list[str]]:
    """Return each cell's curve, and a sentence on each group of rows that is left out."""
    words = _with_known_columns(table.words, cells)
    if "experiment" in words and name:
        words = words[words["experiment"].map(spelling) == spelling(name)]
        if not len(words):
            raise UserError(f"No row has '{name}' in its column 'experiment'.")
    words = words.replace(f"^({NO_VALUE})$", "", regex=True)
    keys = [column for column in words if column not in ("experiment", "note", *_UNUSED)]
    lines: dict[Cell, list[int]] = {}
    epsilons: dict[Cell, str | None] = {}
    left_out = []
    groups = words.groupby(keys, sort=False) if keys else [((), words)]
    for values, rows in groups:
        stated = dict(zip(keys, values, strict=True))
        with located(f"row {rows.index[0]}"):
            cell = _cell_with(stated, cells)
            if cell is None:
                left_out.append(f"no run has {_in_words(stated)}")
                continue
            if cell.problem.epsilon is None and epsilons.setdefault(
                cell, stated.get("epsilon")
            ) != stated.get("epsilon"):
                raise UserError(
                    "an earlier row has another ε for a graph that uses none. Delete one."
                )
        is_reached = table.numbers.loc[rows.index, "t"] <= cell.problem.horizon
        if not is_reached.all():
            left_out.append(f"the runs end at round {cell.problem.horizon:,}")
        if is_reached.any():
            lines.setdefault(cell, []).extend(rows.index[is_reached])
    reasons = list(dict.fromkeys(left_out))
    reasons[6:] = [f"{len(reasons) - 6} more like these"] if len(reasons) > 6 else []
    if not lines:
        first = _parameters(cells[0]) | cells[0].keys
        example = _in_words({key: first.get(key) for key in keys}) or "none of those keys"
        raise UserError(
            f"No row fits this experiment: {'; '.join(reasons)}. Its first run has {example}."
        )
    unused = len(words) - sum(map(len, lines.values()))
    sentences = [f"Left out: {counted(unused, 'row')} ({'; '.join(reasons)})."] if unused else []
    notes = words.get("note", pd.Series("", words.index))
    found = {c: _curve(table.numbers.loc[lines[c]], notes[lines[c]]) for c in cells if c in lines}
    return found, sentences


def _with_known_columns(words: pd.DataFrame, cells: Sequence[Cell]) -> pd.DataFrame:
    words = words.rename(columns=lambda column: _meaning(column, cells))
    if repeated := list(words.columns[words.columns.duplicated()]):
        raise UserError(f"Two of its columns give {repeated[0]}. Delete one.")
    return words


def _meaning(column: str, cells: Sequence[Cell]) -> str:
    """Spell a column as our keys are spelt, and put a parameter's part before it: `graph_p`."""
    for name in [*_UNUSED, "experiment", "note", *KEYS]:
        if folded(name) == folded(column):
            return name
    given = {(key, name) for c in cells for key, part in c.parts.items() for name in _given(part)}
    every = {tuple(name.split("_", 1)) for cell in cells for name in _parameters(cell)}
    for known in (given, every):  # a parameter that the config gives goes before a default
        meant = sorted(f"{k}_{n}" for k, n in known if folded(column) in (folded(n), folded(k + n)))
        if len(meant) > 1:
            raise UserError(f"Its column '{column}' may be {' or '.join(meant)}. Rename it so.")
        if meant:
            return meant[0]
    choices = ", ".join([*KEYS, *sorted({name for _, name in given})])
    raise UserError(
        f"Its column '{column}' is none of t, mean, ci_low, ci_high, note, {choices}. Rename it, "
        f"or add `ignore: {column}`. In place of a standard error, give ci_low and ci_high."
    )


def _parameters(cell: Cell) -> dict[str, Any]:
    """The parameters of a cell's parts, with their defaults, under names such as `graph_p`."""
    given = cell.policy.parameters
    arguments = {"algorithm": algorithm_of(cell.policy).arguments(given, cell.problem.horizon)}
    return {
        f"{key}_{name}": value
        for key, part in cell.parts.items()
        for name, value in {**part.defaults, **arguments.get(key, {}), **_given(part)}.items()
    }


def _given(part: Part) -> dict[str, Any]:
    return {**part.parameters, **part.stated}


def _cell_with(stated: dict[str, str], cells: Sequence[Cell]) -> Cell | None:
    """Find the one cell that fits. A bare name means the one with no parameters, if any."""
    others = {key: text for key, text in stated.items() if text and key != "epsilon"}
    fitting = [c for c in cells if all(_fits(c, key, text) for key, text in others.items())]
    # A graph that uses no ε is the same at any, unless the ε can be meant for another graph.
    if stated.get("epsilon") and any(cell.problem.epsilon is not None for cell in fitting):
        fitting = [cell for cell in fitting if _fits(cell, "epsilon", stated["epsilon"])]
    for key, text in stated.items():
        if key in cells[0].parts and text:
            is_one_name = len({cell.parts[key].name for cell in fitting}) == 1
            same = spelling if is_one_name else str
            fitting = [c for c in fitting if same(c.keys[key]) == same(text)] or fitting
        elif not text and fitting:  # as below a merged cell of a spreadsheet
            fitting = [cell for cell in fitting if not _needs(cell, key)]
            if not fitting:
                raise UserError(f"its {key} is empty. Write it in every row.")
    if len(fitting) > 1:
        differing = differing_keys(fitting)
        missing = [key for key in differing if not stated.get(key)] or differing
        raise UserError(
            f"it fits {len(fitting)} of our curves, which differ in {listed(differing)}. Say which "
            f"in a column '{missing[0]}', as in '{fitting[0].keys[missing[0]]}'."
        )
    return fitting[0] if fitting else None


def _needs(cell: Cell, column: str) -> bool:
    """Say whether our own tables would have a value in this column for the cell."""
    given = [f"{key}_{name}" for key, part in cell.parts.items() for name in _given(part)]
    return cell.keys.get(column) is not None or column in given


def _fits(cell: Cell, column: str, text: str) -> bool:
    if part := cell.parts.get(column):
        names = [cell.keys[column], part.name, part.label, part.caption() or ""]
        return spelling(text) in map(spelling, names)
    value = cell.keys[column] if column in KEYS else _parameters(cell).get(column)
    if value is None:
        return False
    with located(column):
        if isinstance(value, bool):
            return boolean(text) == value
        if type(value) not in (int, float):
            return text.lower() == str(value).lower()
        is_count = column in ("arms", "horizon")  # in which a comma groups the thousands
        return math.isclose(number(text.replace(",", "" if is_count else ".")), value)


def _curve(points: pd.DataFrame, notes: pd.Series) -> Curve:
    repeated = points["t"].duplicated()
    if repeated.any():
        raise UserError(
            f"row {repeated.idxmax()}: an earlier row is for the same curve and round. Delete one, "
            "or add a column that tells them apart."
        )
    points = points.sort_values("t").astype(object)
    columns = points.where(points.notna(), None).to_dict("list")
    return Curve(**columns, note=" ".join(dict.fromkeys(filter(None, notes))))


def _in_words(stated: dict[str, Any]) -> str:
    return ", ".join(f"{key} {value}" for key, value in stated.items() if value not in ("", None))
