"""Splits a cell's seeds into simulation jobs, around the run files that can be used again."""

from collections.abc import Iterable
from pathlib import Path

from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Job
from graphbandits.provenance.user_code import HANDED
from graphbandits.results.captions import captions, joined
from graphbandits.results.run_files import run_file_name, seeds_in
from graphbandits.simulation.estimates import Estimate
from graphbandits.simulation.stored import run_folder, simulation_code
from graphbandits.store import resources
from graphbandits.store.freshness import Inspector


def user_files(cells: Iterable[Cell]) -> dict[str, str]:
    parts = (part for cell in cells for part in cell.own_code.values())
    return {part.source: str(part.file or Path(HANDED).absolute()) for part in parts}


class Blocks:
    """The simulation jobs of one cell, in the order of their seeds."""

    def __init__(self, cell: Cell, seeds_per_job: int, inspector: Inspector, batch: str) -> None:
        self._cell, self._folder = cell, run_folder(cell)
        self._batch = batch if cell.own_code else ""
        self._estimate = Estimate.of(cell)
        self.changed_reads: set[str] = set()  # for which stored runs were passed over
        self._kept: set[str] = set()  # those runs' files, to which other results may refer
        stored = self._stored(inspector)
        self.jobs: list[Job] = []
        first = 0
        while first < cell.seeds:
            stop = min(first - first % seeds_per_job + seeds_per_job, cell.seeds)
            stop = min([stop, *(start for start in stored if start > first)])
            name = stored.get(first) or self._new_name(range(first, stop))
            self.jobs.append(self._job(name))
            first = seeds_in(Path(name)).stop

    def files(self, seeds: int) -> list[str]:
        """The run files that hold the first so many seeds."""
        outputs = [job.outputs[0] for job in self.jobs]
        return [output for output in outputs if seeds_in(Path(output)).start < seeds]

    def _stored(self, inspector: Inspector) -> dict[int, str]:
        """The best file for each first seed: a current one, or else a damaged one to remake."""
        ranked = []
        for path in filter(seeds_in, (inspector.results / self._folder).glob("seeds-*")):
            job = self._job(path.name)
            fault = inspector.fault(job, job.outputs[0])
            if fault and (fault.changed_reads or fault.superseded):
                self._kept.add(path.name)
                self.changed_reads.update(fault.changed_reads)
            else:
                ranked.append((fault is None, len(seeds_in(path)), path.name))
        return {seeds_in(Path(name)).start: name for *_, name in sorted(ranked)}

    def _new_name(self, seeds: range) -> str:
        version = 1
        while run_file_name(seeds, version) in self._kept:
            version += 1
        return run_file_name(seeds, version)

    def _job(self, name: str) -> Job:
        seeds = seeds_in(Path(name))
        declared: dict[str, list[str]] = {}
        for part in self._cell.own_code.values():
            declared.setdefault(part.source, []).extend(part.declared)
        return Job(
            simulation_code(self._cell),
            inputs=[],
            outputs=[f"{self._folder}/{name}"],
            parameters={"cell": self._cell.describe()},
            request=resources.request_for(self._estimate, runs=len(seeds)),
            user_files=user_files([self._cell]),
            declared=declared,
            title=f"{joined(captions(self._cell))}, seeds {seeds[0]} to {seeds[-1]}",
            batch=self._batch,
        )
