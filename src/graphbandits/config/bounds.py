"""The entries of `bounds:`."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphbandits.common.values import mapping, several
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell

if TYPE_CHECKING:
    from graphbandits.theory.own_bounds import OwnBound


def parse_bounds(entries: Any, folder: Path, cells: Sequence[Cell]) -> list["OwnBound"]:
    """An entry is a file or, from Python, a bound itself."""
    from graphbandits.papers import bounds_by_name
    from graphbandits.theory.own_bounds import OwnBound, bounds_from_file

    found, taken = [], set(bounds_by_name())
    for entry in several(entries):
        file = mapping(entry, ["file"]).get("file") if isinstance(entry, dict) else entry
        bounds = [entry] if isinstance(entry, OwnBound) else bounds_from_file(folder / str(file))
        if not any(bound.applies(cell) for bound in bounds for cell in cells):
            names = ", ".join(dict.fromkeys(cell.policy.full_name for cell in cells))
            raise UserError(
                f"{bounds[0].name} is about {', '.join(bounds[0].algorithms)}, but this "
                f"experiment's algorithms are: {names}."
            )
        found += bounds
    for bound in found:
        if bound.name in taken:
            raise UserError(f"Two bounds are called '{bound.name}'. Rename the function.")
        taken.add(bound.name)
    return found
