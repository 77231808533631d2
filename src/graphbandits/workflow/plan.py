"""Turns a study into files to make, and makes sure that none of them is ever stale.

A run file's path holds a digest of all that decides its numbers, so it is right if it exists.
Every later file has inputs under `.plan/` that hold its settings and a digest of its code, and
that are rewritten only when their text changes. Nothing rests on `.snakemake/`.
"""

import json
import os
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from filelock import FileLock, Timeout

from graphbandits.cells import Cell, data_name
from graphbandits.config.grid import Experiment
from graphbandits.config.study import Study
from graphbandits.digests import file_digest, source_digest
from graphbandits.errors import UserError
from graphbandits.files import replacing, write_text
from graphbandits.limits import check_size
from graphbandits.results.entries import FORMAT, Entry, sweeps
from graphbandits.workflow import resources

_SMALL = 2  # seconds of simulation that are not worth a scheduler's while
_COMMON = ("results", "text.py", "grouping.py")
_STAGES = {
    "summary": (),
    "bounds": ("theory",),
    "figures": ("figures", "layering.py"),
    "claims": ("claims", "theory"),
    "notebooks": ("notebooks.py", "figures/style.py"),
}


class Plan:
    def __init__(self, study: Study, templates: Path) -> None:
        self.study, self.results, self.templates = study, study.results, templates
        self.experiments = {experiment.name: experiment for experiment in study.experiments}
        self.cells: dict[str, Cell] = {}
        wanted: dict[str, list[tuple[int, int]]] = {}
        for experiment in study.experiments:
            for folder, (cell, seeds) in experiment.seeds_by_cell().items():
                self.cells[folder] = cell
                wanted.setdefault(folder, []).append((seeds, experiment.seeds_per_job))
        check_size("jobs", sum(-(-seeds // size) for seeds, size in map(max, wanted.values())))
        self.blocks = {folder: self._blocks(folder, *max(wanted[folder])) for folder in wanted}
        self.entries = {name: self._entries(e) for name, e in self.experiments.items()}
        self._seconds = {folder: resources.seconds_per_run(c) for folder, c in self.cells.items()}
        self.small_cells = [f for f in wanted if self._seconds[f] * min(max(wanted[f])) < _SMALL]
        self._replaced: dict[Path, tuple[str, int]] = {}
        self._lock = FileLock(self.results / ".plan" / "lock", timeout=0, thread_local=False)

    def run_files(self, name: str) -> list[Path]:
        return [
            self.results / file for entry in self.entries[name].values() for file in entry.files
        ]

    def figures(self, name: str) -> list[str]:
        return ["regret", "bounds"] + ["sweep"] * bool(sweeps(list(self.entries[name].values())))

    def minutes(self, job: Any, attempt: int) -> int:
        """For the simulation job with these wildcards."""
        seeds = int(job.last) - int(job.first) + 1
        return resources.minutes(self._seconds[job.cell] * seeds, attempt)

    def megabytes(self, job: Any, attempt: int) -> int:
        """For a simulation job, or for one that goes through an experiment's instances."""
        folders = [job.cell] if hasattr(job, "cell") else self.entries[job.experiment]
        return max(resources.megabytes(self.cells[folder], attempt) for folder in folders)

    def write(self) -> None:
        """Bring `.plan/` and the stored inputs up to date."""
        for name, text in self._texts():
            path = self.results / ".plan" / name
            if not path.exists() or path.read_text(encoding="utf-8") != text:
                self._claim_folder()
                if path.exists():
                    self._replaced[path] = path.read_text(encoding="utf-8"), path.stat().st_mtime_ns
                write_text(path, text)
        for cell in self.cells.values():
            for data in (cell.problem.distribution.data, cell.problem.graph.data):
                if data is not None:
                    _store(data, self.results / "runs" / "inputs" / data_name(data))

    def withdraw(self) -> None:
        """Undo `write` unless jobs have begun, so that a dry run makes nothing out of date."""
        for path, (text, written) in self._replaced.items():
            write_text(path, text)
            os.utime(path, ns=(written, written))

    def begin(self) -> None:
        """Jobs are about to run."""
        self._claim_folder()
        self._replaced.clear()
        for name in self.experiments:  # a figure that an earlier config made would look current
            for file in ("sweep.pdf", "sweep.png") if "sweep" not in self.figures(name) else ():
                (self.results / name / file).unlink(missing_ok=True)

    def _claim_folder(self) -> None:
        """Keep other runs out. Unlike Snakemake's lock, this one ends with a killed process."""
        try:
            self._lock.acquire()
        except Timeout:
            raise UserError(
                f"Another run is writing to {self.results}. Wait for it to end."
            ) from None
        except OSError as error:
            raise UserError(f"results: cannot write to {self.results}: {error.strerror}.") from None

    def _blocks(self, folder: str, seeds: int, size: int) -> list[tuple[int, int]]:
        """The first and last seed of each job: files that exist are kept, and gaps are filled."""
        names = (path.name for path in (self.results / "runs" / folder).glob("seeds-*.parquet"))
        matches = (re.fullmatch(r"seeds-(\d+)-(\d+)\.parquet", name) for name in names)
        stored = dict(sorted((int(match[1]), int(match[2])) for match in matches if match))
        blocks, first = [], 0
        while first < seeds:
            stop = min(first - first % size + size, seeds)
            stop = next((start for start in range(first + 1, stop) if start in stored), stop)
            blocks.append((first, stored.get(first, stop - 1)))
            first = blocks[-1][1] + 1
        return blocks

    def _entries(self, experiment: Experiment) -> dict[str, Entry]:
        entries = {}
        for folder, (cell, seeds) in experiment.seeds_by_cell().items():
            files = [
                f"runs/{folder}/seeds-{a}-{b}.parquet" for a, b in self.blocks[folder] if a < seeds
            ]
            entries[folder] = Entry(cell.keys, cell.describe(), seeds, files)
        return entries

    def _texts(self) -> Iterator[tuple[str, str]]:
        for stage, sources in _STAGES.items():
            templates = sorted(self.templates.glob("*.md")) if stage == "notebooks" else []
            yield (
                f"{stage}.code",
                " ".join([source_digest(*_COMMON, *sources), *map(file_digest, templates)]),
            )
        for folder, cell in self.cells.items():
            yield (
                f"cells/{folder}.json",
                _json({"cell": cell.describe(), "file": cell.algorithm.source}),
            )
        for name, experiment in self.experiments.items():
            panels = [
                {"title": p.title, "cells": [c.folder for c in p.cells]} for p in experiment.panels
            ]
            cells = {folder: vars(entry) for folder, entry in self.entries[name].items()}
            manifest = {"format": FORMAT, "name": name, "question": experiment.question}
            yield f"experiments/{name}.json", _json(manifest | {"panels": panels, "cells": cells})
        yield "layering.json", _json(self.study.layering or {})
        yield (
            "study.json",
            _json({"experiments": list(self.experiments), "layering": bool(self.study.layering)}),
        )


def _json(content: Mapping[str, Any]) -> str:
    return json.dumps(content, indent=1, ensure_ascii=False) + "\n"


def _store(data: Any, path: Path) -> None:
    if not path.exists():
        with replacing(path) as temporary, temporary.open("wb") as file:
            np.save(file, data)
