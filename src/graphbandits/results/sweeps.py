"""The numbers that an experiment sweeps, and the cells that lie along each."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from graphbandits.common.grouping import grouped
from graphbandits.problems.cell import KEYS, Cell


@dataclass(frozen=True)
class Axis:
    """A number that can be swept: one of a cell's keys, or a parameter of that key's part."""

    key: str
    parameter: str = ""


HORIZON = Axis("horizon")


def coordinates(cell: Cell) -> dict[Axis, float]:
    """The cell's value on each axis that it has."""
    keys = ["epsilon", "horizon"] if cell.problem.arms_follow else ["epsilon", "horizon", "arms"]
    values = {Axis(key): cell.keys[key] for key in keys}
    for key, part in cell.parts.items():
        values |= {Axis(key, name): value for name, value in part.stated.items()}
    return {axis: value for axis, value in values.items() if type(value) in (int, float)}


def keys_without(cell: Cell, axis: Axis) -> dict[str, Any]:
    """What the cell has in common with the others along an axis."""
    keys = cell.keys | ({"arms": None} if cell.problem.arms_follow else {})
    if axis.parameter:
        return keys | {axis.key: cell.parts[axis.key].name_without(axis.parameter)}
    return keys | {axis.key: None}


def differing_keys(cells: Sequence[Cell]) -> list[str]:
    """The key columns that have more than one value."""
    return [key for key in KEYS if len({cell.keys[key] for cell in cells}) > 1]


def varying_keys(cells: Sequence[Cell]) -> list[str]:
    """The key columns that tell the cells apart. Ballooning arms follow from the other keys."""
    stationary_arms = {cell.problem.arms for cell in cells if not cell.problem.ballooning}
    return [key for key in differing_keys(cells) if key != "arms" or len(stationary_arms) > 1]


def naming_keys(cells: Sequence[Cell]) -> list[str]:
    """The key columns that name a cell: its algorithm, and whatever else varies."""
    return list(dict.fromkeys(["algorithm", *varying_keys(cells)]))


def series(cells: Sequence[Cell], axis: Axis) -> list[list[Cell]]:
    """The groups of cells that differ along the axis alone, each in ascending order."""
    along = sorted((c for c in cells if axis in coordinates(c)), key=lambda c: coordinates(c)[axis])
    return grouped(along, lambda cell: keys_without(cell, axis))


def swept_axes(cells: Sequence[Cell]) -> list[Axis]:
    axes = dict.fromkeys(axis for cell in cells for axis in coordinates(cell))
    return [axis for axis in axes if any(len(group) > 1 for group in series(cells, axis))]
