"""The program behind every rule: `python -m graphbandits.workflow.stages RESULTS OUTPUT`.

It does the planned job whose first output is OUTPUT, and records what the outputs were made from.
Each stage imports what it needs when it runs, since start-up is much of a small job's cost.
"""

import gc
import json
import os
import signal
import sys
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from importlib.metadata import version
from pathlib import Path

from graphbandits.common.digests import digest, file_digest
from graphbandits.common.files import write_text
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.reads import UNSTEADY, Reads, in_words
from graphbandits.provenance.records import Record, require_intact
from graphbandits.workflow.job import Job, stage_digest

_CHANGED = "has changed since this job was planned. Run the workflow again."


@dataclass
class Work:
    """A job that is under way."""

    job: Job
    results: Path
    inputs: str  # a digest of their contents
    reads: Reads = field(default_factory=dict)

    @property
    def outputs(self) -> list[Path]:
        return [self.results / output for output in self.job.outputs]

    @property
    def folder(self) -> Path:
        return self.outputs[0].parent

    @property
    def origin(self) -> str:
        return digest(self.job.recipe, self.inputs)


def simulate(work: Work) -> None:
    import numpy as np
    from tqdm import tqdm

    from graphbandits.algorithms import algorithm_of
    from graphbandits.engine.runner import run
    from graphbandits.results.run_files import seeds_in, write_runs

    (path,), cell = work.outputs, planned_cell(work.job, work.results)
    algorithm, problem, parameters = algorithm_of(cell.policy), cell.problem, cell.policy.parameters
    if algorithm.digest != cell.policy.digest:
        raise UserError(f"{algorithm.file} {_CHANGED}")
    if algorithm.code:
        algorithm.code.declare(cell.policy.depends_on)
    print(cell.keys, file=sys.stderr)
    runs = []
    for number in tqdm(seeds_in(path), desc="seeds", unit="run", mininterval=5):
        seed = cell.seed(number)
        try:
            runs.append(run(algorithm, parameters, problem.instance(seed), problem.horizon, seed))
        except Exception as error:
            error.add_note(
                f"That was seed {number}. To repeat the run in Python (add debug=True to run "
                f"the algorithm uncompiled):\n    graphbandits.repeat({str(path.absolute())!r}, "
                f"seed={number})"
            )
            raise
    if algorithm.code:
        work.reads = algorithm.code.reads | dict.fromkeys(algorithm.code.changed_reads(), UNSTEADY)
    libraries = "graphbandits", "numpy", "numba", "scipy", "networkx", "pyarrow"
    about = {
        "arguments": algorithm.arguments(parameters, problem.horizon),
        "engine_digest": work.job.code,
        "versions": {name: version(name) for name in libraries},
    }
    write_runs(path, cell, runs[0].t, np.array([each.regret for each in runs]), about)


def planned_cell(job: Job, results: Path) -> Cell:
    """The cell of a simulation job."""
    cell = Cell.described(job.arguments["cell"], 0, results)
    file = Path(job.algorithm_file) if job.algorithm_file else None
    return replace(cell, policy=replace(cell.policy, file=file))


def summarise(work: Work) -> None:
    from graphbandits.reporting.tables import csv_table, latex_table
    from graphbandits.results import summary
    from graphbandits.results.frames import write_frame
    from graphbandits.results.manifest import Manifest

    described = work.job.arguments["manifest"]
    manifest = Manifest.described(described, work.folder)
    for files in manifest.files.values():
        _check_same_reads([work.results / file for file in files])
    frame = summary.summarise(manifest)
    manifest_file, summary_file, csv_file, tex_file = work.outputs
    write_frame(frame, summary_file)
    write_text(csv_file, csv_table(summary.final_regret(frame)))
    write_text(tex_file, latex_table(manifest, summary.final_regret(frame)))
    write_text(manifest_file, json.dumps(described, indent=1, ensure_ascii=False) + "\n")


def _check_same_reads(files: list[Path]) -> None:
    """Runs that saw two versions of a helper or of a data file must not be averaged."""
    seen: Reads = {}
    for record in filter(None, map(Record.of, files)):
        for read, state in record.reads.items():
            if state == UNSTEADY or seen.setdefault(read, state) != state:
                raise UserError(
                    f"The runs in {files[0].parent} read {in_words(read)}, which changed while "
                    "they were being made. Run the workflow again."
                )


def bounds(work: Work) -> None:
    from graphbandits.papers import all_bounds
    from graphbandits.results.frames import write_frame
    from graphbandits.results.manifest import Manifest
    from graphbandits.theory.evaluation import evaluate

    frames = evaluate(Manifest.read(work.folder), all_bounds())
    for frame, path in zip(frames, work.outputs, strict=True):
        write_frame(frame, path)


def draw(work: Work) -> None:
    from graphbandits.figures.drawing import write_figure

    write_figure(work.folder, work.outputs[0].stem)


def layering(work: Work) -> None:
    from graphbandits.figures.layering import layering_figure
    from graphbandits.figures.layout import save

    save(layering_figure(**work.job.arguments), work.outputs[0].with_suffix(""))


def claims(work: Work) -> None:
    from graphbandits.reporting.claims import write_claims

    folders = [work.results / name for name in work.job.arguments["experiments"]]
    write_claims(folders, work.outputs[0])


def notebook(work: Work) -> None:
    from graphbandits.reporting.notebooks import write_notebook

    write_notebook(work.folder, work.origin)


def overview(work: Work) -> None:
    from graphbandits.reporting.notebooks import write_overview

    write_overview(work.results, origin=work.origin, **work.job.arguments)


_STAGES: list[Callable[[Work], None]] = [
    *(simulate, summarise, bounds, claims),
    *(draw, layering, notebook, overview),
]


def perform(job: Job, results: Path) -> None:
    """Do the job and then, if nothing has changed under it, record its outputs."""
    if job.code != stage_digest(job.stage):
        raise UserError(f"graphbandits or one of its libraries {_CHANGED}")
    work = Work(job, results, _inputs_digest(job, results))
    {stage.__name__: stage for stage in _STAGES}[job.stage](work)
    if _inputs_digest(job, results) != work.inputs:
        raise UserError(f"One of the job's inputs {_CHANGED}")
    folder = str(Path(job.algorithm_file).parent) if work.reads else ""
    for path in work.outputs:
        Record(job.recipe, work.inputs, file_digest(path), work.reads, folder).write(path)


def _inputs_digest(job: Job, results: Path) -> str:
    checksums = []
    for path in (results / file for file in job.inputs):
        require_intact(path)
        if (record := Record.of(path)) is None:
            raise UserError(f"The job that made {path} did not finish. Run the workflow again.")
        checksums.append(record.checksum)
    return digest(checksums)


def main(results: str, output: str) -> None:
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    job = Job.read(Path(results), Path(output))
    if job.stage == "simulate":  # at Ctrl-C, end at once, whatever a user's code is doing
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        perform(job, Path(results))
    except UserError as error:
        sys.exit("\n".join([f"\nError: {error}", *getattr(error, "__notes__", [])]))
    print(f"Done in {sum(os.times()[:4]):.2f} CPU seconds.")
    gc.freeze()  # spares the interpreter a last collection


if __name__ == "__main__":
    main(*sys.argv[1:])
