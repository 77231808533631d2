"""The stored runs of some cells, for the workflow and for `graphbandits.compare`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from uuid import uuid4

from filelock import FileLock, Timeout

from graphbandits.common.files import replacing
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.parts import Data
from graphbandits.provenance.job import Job
from graphbandits.provenance.recording import check_same_reads
from graphbandits.provenance.records import Record
from graphbandits.results.run_files import Runs, read_runs
from graphbandits.store.blocks import Blocks
from graphbandits.store.freshness import Inspector
from graphbandits.store.replays import Replays, StoredFile


def lock_results(results: Path) -> FileLock:
    """Keep other runs out. Unlike Snakemake's lock, this one ends with a killed process."""
    lock = FileLock(results / ".plan" / "lock", timeout=0, thread_local=False)
    try:
        lock.acquire()
    except Timeout:
        raise UserError(f"Another run is writing to {results}. Wait for it to end.") from None
    except OSError as error:
        raise UserError(f"results: cannot write to {results}: {error.strerror}.") from None
    return lock


class RunStore:
    """Making one only looks at the results folder. Nothing is written before `begin`."""

    def __init__(self, results: Path, seeds_per_job: Mapping[Cell, int]) -> None:
        self.results, self.inspector = results, Inspector(results)
        self._seeds_per_job, self._batch = seeds_per_job, uuid4().hex
        self.contradicted: list[StoredFile] = []  # which a user's code no longer gives
        self.blocks = self._split()
        replays = Replays()
        while found := replays.contradicted(self._own_runs()):
            self.contradicted += found
            self.inspector.contradicted |= {file.path for file in found}
            self.blocks = self._split()
        self.simulations = {job.outputs[0]: job for b in self.blocks.values() for job in b.jobs}
        data = {data.name: data for cell in self.blocks for data in cell.data}
        self.unstored = [each for each in data.values() if not self._is_stored(each)]

    def missing(self, cell: Cell) -> list[Job]:
        """List the jobs that make those of a cell's run files that are not current."""
        return [job for job in self.blocks[cell].jobs if self.inspector.fault(job, job.outputs[0])]

    def begin(self) -> None:
        """Prepare for the jobs."""
        for path in (stored.path for stored in self.contradicted):
            if record := Record.of(path):
                replace(record, superseded=True).write(path)
        for data in self.unstored:
            with replacing(data.path_in(self.results)) as temporary:
                temporary.write_bytes(data.as_bytes())

    def runs_of(self, cell: Cell) -> Runs:
        """Read a cell's runs, once the jobs have made them."""
        files = [self.results / name for name in self.blocks[cell].files(cell.seeds)]
        check_same_reads(files)
        return Runs.joined([read_runs(file, cell) for file in files], cell.seeds)

    def _split(self) -> dict[Cell, Blocks]:
        sizes = self._seeds_per_job.items()
        return {cell: Blocks(cell, size, self.inspector, self._batch) for cell, size in sizes}

    def _own_runs(self) -> Iterator[StoredFile]:
        """The run files that would be used again, once for each part that a user's code defines."""
        for cell, blocks in self.blocks.items():
            for job in blocks.jobs if cell.own_code else []:
                path = self.results / job.outputs[0]
                if (record := Record.of(path)) and not self.inspector.fault(job, job.outputs[0]):
                    for part in cell.own_code.values():
                        yield StoredFile(cell, part, path, record.batch)

    def _is_stored(self, data: Data) -> bool:
        path = data.path_in(self.results)
        return path.is_file() and path.read_bytes() == data.as_bytes()
