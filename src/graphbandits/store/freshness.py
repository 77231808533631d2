"""Judges from their contents whether outputs are current."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from graphbandits.common.digests import digest
from graphbandits.errors import UserError
from graphbandits.problems.storing import read_instance
from graphbandits.provenance.edits import is_edit_of
from graphbandits.provenance.job import Job
from graphbandits.provenance.reads import Present
from graphbandits.provenance.records import Record, checksum, has_damaged_record
from graphbandits.results.run_files import read_about


@dataclass(frozen=True)
class Fault:
    """Why an output is not current."""

    damaged: bool = False  # it is not as it was written
    changed_reads: tuple[str, ...] = ()  # it is, but a user's code would now read something else
    superseded: bool = False  # or a trial has found that it now gives other runs


class Inspector:
    """Looks at a results folder. It remembers what it saw, so make a new one for each look."""

    def __init__(self, results: Path) -> None:
        self.results = results
        self.contradicted: set[Path] = set()  # by a trial, of which their records know nothing yet
        self.reads: set[str] = set()  # what the records say that a user's code has read
        self.instance_files: set[str] = set()  # those that have been found whole
        self._present = Present()
        self._checksums: dict[str, str] = {}

    def fault(self, job: Job, output: str) -> Fault | None:
        """For a job whose inputs are current. None means that the output is too."""
        path = self.results / output
        record = Record.of(path)
        if not path.is_file():
            return Fault()
        if record is None:
            return Fault(damaged=has_damaged_record(path))
        if record.checksum != self._checksum(output) and not is_edit_of(path, record):
            return Fault(damaged=True)
        inputs = digest([self._checksum(file) for file in job.inputs])
        if (record.recipe, record.inputs) != (job.recipe, inputs):
            return Fault()
        changed = []
        for name, code in record.code.items():
            self.reads.update(code.reads)
            folder = Path(job.user_files[name]).parent
            changed += self._present.changed(code.reads, folder, Path(code.folder))
        if changed:
            return Fault(changed_reads=tuple(changed))
        if record.superseded or path in self.contradicted:
            return Fault(superseded=True)
        is_on_own_problem = "problem_digest" in job.parameters.get("cell", {})
        return Fault(damaged=True) if is_on_own_problem and not self._has_instances(path) else None

    def faults(self, jobs: Iterable[Job], known: Mapping[str, Fault]) -> dict[str, Fault]:
        """Add the outputs that are not current. A job must come after those that it depends on."""
        found = dict(known)
        for job in jobs:
            waits = any(file in found for file in job.inputs)
            for output in job.outputs:
                if fault := Fault() if waits else self.fault(job, output):
                    found[output] = fault
        return found

    def _has_instances(self, run_file: Path) -> bool:
        """Whether the stored instances that its runs met are all whole."""
        names = (read_about(run_file) or {}).get("instance_files", [])
        for name in set(names) - self.instance_files:
            try:
                read_instance(self.results, name)
            except UserError:
                return False
            self.instance_files.add(name)
        return True

    def _checksum(self, file: str) -> str:
        if file not in self._checksums:
            path = self.results / file
            self._checksums[file] = checksum(path) if path.is_file() else ""
        return self._checksums[file]
