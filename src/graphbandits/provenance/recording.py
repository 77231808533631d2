"""Writes the records of a job's outputs, once the job has made them from what was planned."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from graphbandits.common.digests import digest
from graphbandits.errors import UserError
from graphbandits.provenance.code import is_unchanged
from graphbandits.provenance.edits import keep_unless_ours, mark_origin
from graphbandits.provenance.job import Job
from graphbandits.provenance.records import Record, checksum, require_intact
from graphbandits.provenance.user_code import UserCode

CHANGED = "has changed since this job was planned. Run the workflow again."


def call_and_record(function: Callable[[], list[UserCode] | None], job: Job, results: Path) -> None:
    """The function does the job, and may return the user's files that it has executed."""
    with recording(job, results) as executed:
        executed += function() or []


@contextmanager
def recording(job: Job, results: Path) -> Iterator[list[UserCode]]:
    """The block does the job, and adds to the list each of the user's files that it executes."""
    if not is_unchanged(job.code):
        raise UserError(f"graphbandits {CHANGED}")
    inputs, outputs = _inputs_digest(job, results), [results / file for file in job.outputs]
    there_before = set(filter(Path.exists, outputs))
    for path in there_before if job.step != "simulate" else ():
        keep_unless_ours(path)
    executed: list[UserCode] = []
    try:
        yield executed
        if _inputs_digest(job, results) != inputs:
            raise UserError(f"One of the job's inputs {CHANGED}")
    except BaseException:  # with no record, what it has written would be kept as a user's file
        for path in set(outputs) - there_before:
            if path.suffix != ".ipynb":
                path.unlink(missing_ok=True)
        raise
    names = {Path(file): name for name, file in job.user_files.items()}
    code = {names[each.path]: each.record() for each in executed}
    for path in outputs:
        mark_origin(path, digest(job.recipe, inputs))
        Record(job.recipe, inputs, checksum(path), code, job.batch).write(path)


def _inputs_digest(job: Job, results: Path) -> str:
    return digest([require_intact(results / file) for file in job.inputs])
