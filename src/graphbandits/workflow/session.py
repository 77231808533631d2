"""One run of the workflow: what it must redo, and what it leaves in the results folder."""

import os
import shutil
import time
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from graphbandits.common.files import unused_name
from graphbandits.common.grouping import grouped
from graphbandits.config.study import Study
from graphbandits.errors import SAID, UserError
from graphbandits.figures.fonts import fallback_fonts
from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Job
from graphbandits.provenance.notices import NOTICE, post_notice
from graphbandits.provenance.reads import in_words
from graphbandits.provenance.records import recorded_files
from graphbandits.simulation.trial import try_algorithm, try_instances
from graphbandits.store.freshness import Fault, Inspector
from graphbandits.store.runs import RunStore
from graphbandits.workflow import packs, passed_over
from graphbandits.workflow.packs import Pack
from graphbandits.workflow.plan import Plan

_MOST_NAMED = 20
_OPTIONAL = ["sweep.pdf", "sweep.png", "published.pdf", "published.png", "published.csv"]


class Session:
    """Making one only looks at the results folder. Nothing is written before `begin`."""

    def __init__(self, study: Study) -> None:
        self.results, self._names = study.results, [e.name for e in study.experiments]
        self._folders = [self.results, *(self.results / name for name in self._names)]
        self.store = RunStore(self.results, study.seeds_per_job)
        self.plan = Plan(study, self.store)
        self.jobs = list(self.plan.simulations.values())  # each after those that it depends on
        self.faults = self.store.inspector.faults(self.jobs, {})
        self._unchecked: dict[str, Fault] = {}
        self.packed: dict[str, str] = {}  # for a run file, the pack that is to make it
        self._packs: dict[str, Pack] = {}

    @property
    def files_read(self) -> set[Path]:
        """The user's files that the config names, and those that their code is known to open."""
        reads = (read.split(":", 1) for read in self.store.inspector.reads)
        opened = {Path(name).resolve() for kind, name in reads if kind == "file"}
        return self.plan.study.files | opened

    def try_algorithms(self) -> None:
        """Refuse a user's code that is about to be simulated, if it fails its trial."""
        try_instances(self._waiting_cells())
        waiting = [cell for cell in self._waiting_cells() if cell.policy.source]
        for cells in grouped(waiting, lambda cell: (cell.policy.source, cell.policy.variable)):
            try_algorithm(cells)

    def stored_outputs(self) -> list[Path]:
        """Return the files that earlier runs have made from the simulations."""
        return [file for folder in self._folders for file in recorded_files(folder)]

    def judge(self, jobs: Sequence[Job], without_rule: Iterable[str]) -> None:
        """Look at the outputs that follow the simulations. One with no rule is never current."""
        self.jobs += jobs
        self._unchecked = dict.fromkeys(without_rule, Fault())
        self.faults = self.store.inspector.faults(jobs, self.faults | self._unchecked)

    def make_packs(self, forced: Collection[str] | None, parts: int, has_queue: bool) -> None:
        """Pack the simulations that are to be done. `forced` is None if all of them are."""
        runs = self.plan.simulations.keys()
        to_do = set(runs) if forced is None else (runs & self.faults.keys()) - set(forced)
        self._packs = packs.packs(self.plan, to_do, parts, has_queue)
        self.packed = {
            job.outputs[0]: name for name, pack in self._packs.items() for job in pack.simulations
        }

    def pack(self, output: str) -> Pack:
        """Return the simulations that make a pack's mark, or one run file."""
        if output in self.plan.simulations:
            return Pack([self.plan.simulations[output]])
        if output not in self._packs:
            raise UserError(f"This config does not make {self.results / output}.")
        return self._packs[output]

    def is_to_be_made(self, output: str) -> bool:
        return output in self.faults or output in self._packs

    def opening_words(self) -> list[str]:
        """What the user should know before the jobs start, such as why some are being redone."""
        damaged = [self.results / file for file, fault in self.faults.items() if fault.damaged]
        damaged += filter(Path.exists, (data.path_in(self.results) for data in self.store.unstored))
        words = [
            f"{path} is damaged, or was changed after it was made. It must be remade."
            for path in damaged
        ]
        waiting = self._waiting_cells()
        words += [
            f"{' or '.join(part.name for part in cell.own_code.values())} reads {in_words(read)}, "
            "which has changed."
            for cell in waiting
            for read in sorted(self.plan.blocks[cell].changed_reads)
        ]
        words += passed_over.reasons(self.results, waiting)
        words += [
            f"{file.part.name} no longer gives its stored runs, so something that it "
            "depends on has changed. They must be made again."
            for file in self.store.contradicted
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

    def reset_dates(self, files: Iterable[str]) -> None:
        """Snakemake refuses a job whose input is dated in the future. Contents are checked here."""
        ours = {file for job in self.jobs for file in job.outputs}
        for path in (self.results / file for file in files if file in ours):
            if path.is_file() and path.stat().st_mtime > time.time():
                os.utime(path)

    def begin(self) -> list[str]:
        """Prepare for the jobs, and say what was set aside."""
        self._post_notices(self.faults)
        self.store.begin()
        return list(self._set_aside())

    def end(self) -> list[str]:
        """Look again, whether or not the jobs succeeded, and say what is left out of date."""
        for folder in (packs.FOLDER, packs.SMALL_FOLDER):
            shutil.rmtree(self.results / folder, ignore_errors=True)
        self.faults = Inspector(self.results).faults(self.jobs, self._unchecked)
        stale = self._post_notices(self.faults)
        words = []
        if others := self._other_experiments():
            words.append(
                f"This config does not make these folders in {self.results}: {', '.join(others)}. "
                "They are left as they were."
            )
        if stale:
            shown = [file for file in stale if not file.startswith(".")]
            more = f" and {len(shown) - 6:,} more" if len(shown) > 6 else ""
            words.append(
                f"Out of date in {self.results}: {', '.join(shown[:6])}{more}. They still show an "
                f"earlier run's numbers. {NOTICE} lists them, until a run remakes them."
            )
        return words

    def _waiting_cells(self) -> list[Cell]:
        blocks = self.plan.blocks
        return [c for c in blocks if any(job.outputs[0] in self.faults for job in blocks[c].jobs)]

    def _post_notices(self, faults: dict[str, Fault]) -> list[str]:
        """Mark the files that a reader could take for current, and return them."""
        stale = [f for f in faults if not f.startswith("runs/") and (self.results / f).is_file()]
        paths = [self.results / file for file in stale]
        by_folder = {same[0].parent: same for same in grouped(paths, lambda path: path.parent)}
        for folder in self._folders:
            post_notice(folder, by_folder.get(folder, []))
        return stale

    def _set_aside(self) -> Iterator[str]:
        """Rename the files that an experiment no longer has, since they would look current."""
        for name, planned in self.plan.experiments.items():
            for path in (self.results / name / file for file in _OPTIONAL):
                if path.exists() and path.stem not in planned.figures:
                    kept = path.replace(unused_name(path.with_stem(f"{path.stem}-superseded")))
                    yield f"{name} no longer has {path.name}. It is kept as {kept}"
                    path.with_name(f".{path.stem}-pages.zip").unlink(missing_ok=True)

    def _other_experiments(self) -> list[str]:
        marks = [*self.results.glob("*/manifest.json"), *self.results.glob("*/.provenance")]
        return sorted({mark.parent.name for mark in marks} - set(self._names))
