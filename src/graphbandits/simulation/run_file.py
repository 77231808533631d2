"""Simulates the seeds of one run file, as a job has planned them."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits.algorithms import algorithm_of
from graphbandits.authoring.problem import problem_in_file
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell, Policy
from graphbandits.problems.instance import Seed
from graphbandits.problems.parts import CodePart
from graphbandits.provenance.job import Job
from graphbandits.provenance.recording import CHANGED, recording
from graphbandits.provenance.user_code import HANDED, handed_code_watched
from graphbandits.results.run_files import Runs, seeds_in, write_runs
from graphbandits.simulation.runner import OnStart
from graphbandits.simulation.seeds import simulate_seeds


def simulate_file(job: Job, results: Path) -> None:
    """Do a job of the workflow, and say in its log how far it has come."""
    path, begun = results / job.outputs[0], []
    cell = with_code(planned_cell(job, results))
    print(f"\n{job.title}:", end=" ", file=sys.stderr)

    def announced() -> Iterator[Seed]:
        for number in seeds_in(path):
            print(number, end=" ", file=sys.stderr, flush=True)
            begun.append(number)
            yield cell.seed(number)

    try:
        # Ctrl-C ends a job's whole process, so its runs need no threads of their own.
        store_runs(job, cell, announced(), results, on_start=lambda bandit: None)
    except Exception as error:
        for number in begun[-1:]:
            error.add_note(
                "To repeat the run in Python (add debug=True to run the algorithm uncompiled):\n"
                f"    graphbandits.repeat({str(path.absolute())!r}, seed={number})"
            )
        raise


def store_runs(
    job: Job, cell: Cell, seeds: Iterator[Seed], results: Path, on_start: OnStart | None
) -> Runs:
    """Write the job's run file, with a record of what the user's code has read for it."""
    job.write(results)
    with recording(job, results) as executed, handed_code_watched() as handed:
        for part in cell.own_code.values():
            code = handed if part.source == HANDED else part.loaded.code
            code.declare(job.declared[part.source])
            executed.append(code)
        (runs,) = simulate_seeds([cell], seeds, on_start, results)
        arguments = algorithm_of(cell.policy).arguments(
            cell.policy.parameters, cell.problem.horizon
        )
        about = {"arguments": arguments, "engine_digest": job.code.digest}
        write_runs(results / job.outputs[0], cell, runs, about)
    return runs


def planned_cell(job: Job, results: Path) -> Cell:
    """Return the cell of a simulation job."""
    return with_files(Cell.described(job.parameters["cell"], 0, results), job.user_files)


def with_files(cell: Cell, user_files: dict[str, str]) -> Cell:
    """Give a stored cell the places that the user's files had when the job was planned."""
    parts = cell.own_code.items()
    return cell.with_parts({k: replace(p, file=Path(user_files[p.source])) for k, p in parts})


def with_code(cell: Cell, may_differ: bool = False) -> Cell:
    """Load a cell's algorithm, and its problem if that is a user's, as they were planned."""
    parts = {
        key: loaded(part) for key, part in ({"algorithm": cell.policy} | cell.own_code).items()
    }
    for part in parts.values():
        if part.loaded.digest != part.digest and not may_differ:
            raise UserError(f"{part.loaded.file} {CHANGED}")
    return cell.with_parts(parts)


def loaded(part: CodePart) -> Any:
    """Return the part with its code, as its file is now."""
    if isinstance(part, Policy):
        return replace(part, loaded=algorithm_of(part))
    assert part.file
    return replace(part, loaded=problem_in_file(part.file, part.variable))
