"""Goes back from stored results to the cells and the instances that made them."""

import re

from graphbandits.common.digests import digest
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Instance
from graphbandits.provenance.code import Code, code_of, version
from graphbandits.results.run_files import Runs


def simulation_code(cell: Cell) -> Code:
    return code_of("simulate-own" if cell.own_code else "simulate")


def run_folder(cell: Cell) -> str:
    """A readable name, and a digest of the cell and of the code that simulates it."""
    names = cell.policy.name, cell.problem.distribution.name, cell.problem.graph.name
    readable = "_".join(re.sub(r"[^a-z0-9]+", "-", n.lower())[:24].strip("-") for n in names)
    libraries = list(map(version, cell.problem.libraries))
    return f"runs/{readable}_{digest(cell.digest, simulation_code(cell).digest, libraries)}"


def check_same_instance(cell: Cell, number: int, instance: Instance, runs: Runs) -> None:
    """Refuse an instance that a library has drawn, unless it is the one that the run played."""
    then = {name: runs.versions.get(name) for name in cell.problem.libraries}
    now = {name: version(name) for name in then}
    # Where a run file does not hold its instances' digests, only the versions can tell.
    is_same = runs.instances[number] == instance.digest() if runs.instances else then == now
    if not is_same:
        needed = " and ".join(f"{name}=={release}" for name, release in then.items())
        raise UserError(
            f"Seed {number} was played with {needed}, and what is installed here may draw another "
            "instance for it. Install those versions, or run the workflow again."
        )
