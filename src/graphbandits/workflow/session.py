"""One run of the workflow: what it must redo, and what it leaves in the results folder."""

import shutil
from collections.abc import Collection, Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from graphbandits.common.files import replacing, unused_name
from graphbandits.common.grouping import grouped
from graphbandits.config.study import Study
from graphbandits.errors import SAID, UserError
from graphbandits.figures.fonts import fallback_fonts
from graphbandits.problems.parts import Data
from graphbandits.provenance.job import Job
from graphbandits.provenance.notices import NOTICE, post_notice
from graphbandits.provenance.reads import in_words
from graphbandits.provenance.records import Record
from graphbandits.simulation.trial import try_algorithm
from graphbandits.workflow import packs
from graphbandits.workflow.freshness import Fault, Inspector
from graphbandits.workflow.plan import Plan
from graphbandits.workflow.replays import Replays, StoredFile

_MOST_NAMED = 20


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


class Session:
    """Making one only looks at the results folder. Nothing is written before `begin`."""

    def __init__(self, study: Study) -> None:
        self.results, self._names = study.results, [e.name for e in study.experiments]
        inspector = Inspector(self.results)
        self.plan = Plan(study, inspector)
        self._contradicted: list[StoredFile] = []
        replays = Replays()
        while found := replays.contradicted(self._own_runs(inspector)):
            self._contradicted += found
            inspector.contradicted |= {file.path for file in found}
            self.plan = Plan(study, inspector)
        self.faults = inspector.faults(self.plan.jobs.values())
        self.jobs = dict(self.plan.jobs)  # with the packs, once there are any
        self._made_by: dict[str, str | None] = {}
        data = {data.name: data for cell in self.plan.blocks for data in cell.data}
        self._unstored = [each for each in data.values() if not self._is_stored(each)]

    def try_algorithms(self) -> None:
        """Refuse a user's algorithm that is about to be simulated, if it fails its trial."""
        waiting = [
            cell
            for cell, blocks in self.plan.blocks.items()
            if cell.policy.source and any(job.outputs[0] in self.faults for job in blocks.jobs)
        ]
        for cells in grouped(waiting, lambda cell: (cell.policy.source, cell.policy.algorithm)):
            try_algorithm(cells)

    def pack(self, forced: Collection[str] | None, parts: int) -> None:
        """Pack the simulations that are to be done. `forced` is None if all of them are."""
        runs = [file for file, job in self.plan.jobs.items() if job.stage == "simulate"]
        to_do = {file for file in runs if forced is None or file in self.faults}
        self._made_by = dict.fromkeys(set(runs) - to_do - set(forced or ()))
        for pack in packs.packs(self.plan, to_do, parts):
            self.jobs[pack.outputs[0]] = pack
            self._made_by |= dict.fromkeys(pack.arguments["members"], pack.outputs[0])

    def awaited_by(self, job: Job) -> list[str]:
        """Its inputs, with packs in place of their run files, less those that are current."""
        return list(dict.fromkeys(filter(None, (self._made_by.get(f, f) for f in job.inputs))))

    def opening_words(self) -> list[str]:
        """What the user should know before the jobs start, such as why some are being redone."""
        damaged = [self.results / file for file, fault in self.faults.items() if fault.damaged]
        damaged += filter(Path.exists, (data.path_in(self.results) for data in self._unstored))
        words = [
            f"{path} is damaged, or was changed after it was made. It must be remade."
            for path in damaged
        ]
        for cell, blocks in self.plan.blocks.items():
            if any(job.outputs[0] in self.faults for job in blocks.jobs):
                words += [
                    f"{cell.policy.name} reads {in_words(read)}, which has changed."
                    for read in sorted(blocks.changed_reads)
                ]
        words += [
            f"{file.cell.policy.name} no longer gives its stored runs, so something that it "
            "depends on has changed. They must be made again."
            for file in self._contradicted
        ]
        if missing := fallback_fonts("".join(m.shown_text for m in self.plan.manifests))[1]:
            words.append(
                f"No installed font has the characters {missing}, so the figures show boxes for "
                "them. Install one that does, such as Noto Sans CJK, and run again."
            )
        slow = [note for each in self.plan.study.experiments for note in each.slow_notes]
        words += [note for note in slow if note not in SAID]
        words = list(dict.fromkeys(words))
        more = len(words) - _MOST_NAMED
        return words[:_MOST_NAMED] + ([f"There are {more:,} more of these."] if more > 0 else [])

    def begin(self, outputs: Iterable[str]) -> list[str]:
        """Prepare for the jobs that have these first outputs, and say what was set aside."""
        self._post_notices(self.faults)
        for path in (stored.path for stored in self._contradicted):
            if record := Record.of(path):
                replace(record, superseded=True).write(path)
        for data in self._unstored:
            with replacing(data.path_in(self.results)) as temporary:
                temporary.write_bytes(data.as_bytes())
        for output in outputs:
            for file in [output, *self.jobs[output].arguments.get("members", ())]:
                self.jobs[file].write(self.results)
        return list(self._set_aside())

    def end(self) -> list[str]:
        """Look again, whether or not the jobs succeeded, and say what is left out of date."""
        shutil.rmtree(self.results / packs.FOLDER, ignore_errors=True)
        self.faults = Inspector(self.results).faults(self.plan.jobs.values())
        stale = self._post_notices(self.faults)
        words = []
        if others := self._other_experiments():
            words.append(
                f"This config does not make these folders in {self.results}: {', '.join(others)}. "
                "They are left as they were."
            )
        if stale:
            names = dict.fromkeys(file.partition("/")[0] for file in stale)
            words.append(
                f"Out of date in {self.results}: {', '.join(names)}. They still show an earlier "
                f"run's numbers. {NOTICE} lists the files, until a run remakes them."
            )
        return words

    def _own_runs(self, inspector: Inspector) -> Iterator[StoredFile]:
        """The run files of the user's algorithms that the plan would use again."""
        for cell, blocks in self.plan.blocks.items():
            for job in blocks.jobs if cell.policy.source else []:
                path = self.results / job.outputs[0]
                if (record := Record.of(path)) and not inspector.fault(job, job.outputs[0]):
                    batch = cell.policy.source, cell.policy.algorithm, record.batch
                    yield StoredFile(cell, path, batch)

    def _is_stored(self, data: Data) -> bool:
        path = data.path_in(self.results)
        return path.is_file() and path.read_bytes() == data.as_bytes()

    def _post_notices(self, faults: dict[str, Fault]) -> list[str]:
        """Mark the files that a reader could take for current, and return them."""
        stale = [f for f in faults if not f.startswith("runs/") and (self.results / f).is_file()]
        paths = [self.results / file for file in stale]
        by_folder = {same[0].parent: same for same in grouped(paths, lambda path: path.parent)}
        for folder in [self.results, *(self.results / name for name in self._names)]:
            post_notice(folder, by_folder.get(folder, []))
        return stale

    def _set_aside(self) -> Iterator[str]:
        """Rename the figures that an experiment no longer has, since they would look current."""
        planned = {self.results / file for job in self.plan.jobs.values() for file in job.outputs}
        for name in self._names:
            for path in (self.results / name / f"sweep.{suffix}" for suffix in ("pdf", "png")):
                if path.exists() and path not in planned:
                    kept = path.replace(unused_name(path.with_stem(f"{path.stem}-superseded")))
                    yield f"{name} no longer has this figure. It is kept as {kept}"

    def _other_experiments(self) -> list[str]:
        marks = [*self.results.glob("*/manifest.json"), *self.results.glob("*/.provenance")]
        return sorted({mark.parent.name for mark in marks} - set(self._names))
