"""Simulates the seeds of one run file, as a job of the workflow has planned them."""

import sys
from dataclasses import replace
from pathlib import Path

from graphbandits.algorithms import algorithm_of
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Job
from graphbandits.provenance.recording import CHANGED
from graphbandits.provenance.user_code import UserCode
from graphbandits.results.run_files import Runs, seeds_in, write_runs
from graphbandits.simulation.seeds import simulate_seeds


def simulate_file(job: Job, results: Path) -> list[UserCode]:
    """Write the job's run file, and return the user's files that were executed for it."""
    path = results / job.outputs[0]
    cell = with_algorithm(planned_cell(job, results))
    algorithm = cell.policy.loaded
    if algorithm.code:
        algorithm.code.declare(job.declared)
    print(f"\n{job.title}:", end=" ", file=sys.stderr)
    runs = []
    for number in seeds_in(path):
        print(number, end=" ", file=sys.stderr, flush=True)
        try:
            runs.append(simulate_seeds(cell, [cell.seed(number)]))
        except Exception as error:
            error.add_note(
                f"That was seed {number}. To repeat the run in Python (add debug=True to run "
                f"the algorithm uncompiled):\n    graphbandits.repeat({str(path.absolute())!r}, "
                f"seed={number})"
            )
            raise
    arguments = algorithm.briefing(cell.policy.parameters, cell.problem).arguments
    about = {"arguments": arguments, "engine_digest": job.code.digest}
    write_runs(path, cell, Runs.joined(runs), about)
    return [algorithm.code] if algorithm.code else []


def planned_cell(job: Job, results: Path) -> Cell:
    """Return the cell of a simulation job."""
    return with_file(Cell.described(job.parameters["cell"], 0, results), job.user_files)


def with_file(cell: Cell, user_files: dict[str, str]) -> Cell:
    """Give a stored cell the place that its algorithm's file had when the job was planned."""
    file = user_files.get(cell.policy.source)
    return replace(cell, policy=replace(cell.policy, file=Path(file) if file else None))


def with_algorithm(cell: Cell) -> Cell:
    """Load a cell's algorithm, which must be the one that was planned."""
    algorithm = algorithm_of(cell.policy)
    if algorithm.digest != cell.policy.digest:
        raise UserError(f"{algorithm.file} {CHANGED}")
    return replace(cell, policy=replace(cell.policy, loaded=algorithm))
