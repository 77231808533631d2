"""Writes the records of a job's outputs, once the job has made them from what was planned."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from graphbandits.common.digests import digest
from graphbandits.errors import UserError
from graphbandits.provenance.code import is_unchanged
from graphbandits.provenance.edits import keep_unless_ours, mark_origin
from graphbandits.provenance.job import Job
from graphbandits.provenance.reads import UNSTEADY, Reads, in_words
from graphbandits.provenance.records import CodeRecord, Record, checksum, require_intact
from graphbandits.provenance.user_code import WatchedCode

CHANGED = "has changed since this job was planned. Run the workflow again."


def call_and_record(
    function: Callable[[], Sequence[WatchedCode] | None], job: Job, results: Path
) -> None:
    """The function does the job, and may return the user's files that it has executed."""
    with recording(job, results) as executed:
        executed += function() or []


@contextmanager
def recording(job: Job, results: Path) -> Iterator[list[WatchedCode]]:
    """The block does the job, and adds to the list each of the user's files that it executes."""
    if not is_unchanged(job.code):
        raise UserError(f"graphbandits {CHANGED}")
    inputs, outputs = _inputs_digest(job, results), [results / file for file in job.outputs]
    there_before = set(filter(Path.exists, outputs))
    for path in there_before if job.step != "simulate" else ():
        keep_unless_ours(path)
    executed: list[WatchedCode] = []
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
    code: dict[str, CodeRecord] = {}
    for each in executed:  # a file may have been executed for an algorithm, and again for a problem
        record = each.record()
        code.setdefault(names[each.path], record).reads.update(record.reads)
    for path in outputs:
        mark_origin(path, digest(job.recipe, inputs))
        Record(job.recipe, inputs, checksum(path), code, job.batch).write(path)


def _inputs_digest(job: Job, results: Path) -> str:
    return digest([require_intact(results / file) for file in job.inputs])


def check_same_reads(files: Sequence[Path]) -> None:
    """Runs that saw two versions of a helper or of a data file must not be averaged."""
    seen: Reads = {}
    for record in filter(None, map(Record.of, files)):
        for read, state in (pair for code in record.code.values() for pair in code.reads.items()):
            if state == UNSTEADY or seen.setdefault(read, state) != state:
                raise UserError(
                    f"The runs in {files[0].parent} read {in_words(read)}, which changed while "
                    "they were being made. Run the workflow again. If your code changes it, "
                    "let it only write or append there, and not read."
                )
