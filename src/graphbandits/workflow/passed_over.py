"""Says why runs that are stored for a cell are not used."""

from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

from graphbandits.common.digests import digest
from graphbandits.problems.cell import Cell
from graphbandits.provenance.code import minor_release, version
from graphbandits.results.run_files import read_about
from graphbandits.simulation.stored import run_folder

_MOST_OPENED = 500


def reasons(results: Path, waiting: Sequence[Cell]) -> Iterator[str]:
    """Explain, for those cells that are to be simulated although another folder has their runs."""
    if not (results / "runs").is_dir():
        return
    folders = {run_folder(cell): cell for cell in waiting}
    folders = {name: cell for name, cell in folders.items() if not (results / name).is_dir()}
    names = {folder.rpartition("_")[0] for folder in folders}
    cells = {_settings(cell.describe()): cell for cell in folders.values()}
    others = [
        folder
        for folder in results.glob("runs/*_*")
        if f"runs/{folder.name}" not in folders
        and f"runs/{folder.name}".rpartition("_")[0] in names
    ]
    found: dict[tuple[str, str], None] = {}
    for folder in sorted(others, key=lambda folder: -folder.stat().st_mtime)[:_MOST_OPENED]:
        for about in filter(None, map(read_about, islice(folder.glob("seeds-*.parquet"), 1))):
            if cell := cells.pop(_settings(about["parameters"]), None):
                found[cell.policy.name, _change(cell, about)] = None
    for name, change in found:
        yield f"The stored runs of {name} are not used, since {change}."


def _settings(description: dict[str, Any]) -> str:
    return digest(
        description | dict.fromkeys(["algorithm_digest", "problem_digest", "first_instance"])
    )


def _change(cell: Cell, about: dict[str, Any]) -> str:
    then = about["versions"]
    for library in ("numpy", "numba", "scipy", *cell.problem.libraries):
        old, new = then.get(library, ""), version(library)
        if minor_release(old) != minor_release(new) or (
            library in cell.problem.libraries and old != new
        ):
            return f"they were made with {library} {old}, and {new} is installed"
    if cell.policy.source and about["parameters"]["algorithm_digest"] != cell.policy.digest:
        return "its code has changed"
    if about["parameters"].get("problem_digest") != cell.describe().get("problem_digest"):
        return f"the code of {cell.problem.distribution.name} has changed"
    if about["parameters"].get("first_instance") != cell.describe().get("first_instance"):
        return f"{cell.problem.distribution.name} now gives other instances"
    return f"the simulator's code has changed since graphbandits {then['graphbandits']} made them"
