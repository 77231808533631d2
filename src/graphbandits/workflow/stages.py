"""What every rule does, by way of launcher.py or as `python -m …stages RESULTS OUTPUT`.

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
from pathlib import Path

from graphbandits.common.arrays import Floats
from graphbandits.common.digests import digest, file_digest
from graphbandits.common.files import write_text
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.edits import keep_unless_ours
from graphbandits.provenance.job import Job, stage_digest
from graphbandits.provenance.reads import UNSTEADY, Reads, in_words
from graphbandits.provenance.records import Record, require_intact
from graphbandits.provenance.user_code import UserCode

_CHANGED = "has changed since this job was planned. Run the workflow again."


@dataclass
class Work:
    """A job that is under way."""

    job: Job
    results: Path
    inputs: str  # a digest of their contents
    code: list[UserCode] = field(default_factory=list)  # the user's files that it executed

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
    from graphbandits.results.run_files import Runs, seeds_in, write_runs
    from graphbandits.simulation.seeds import simulate_seeds
    from graphbandits.simulation.stored import planned_cell

    (path,) = work.outputs
    cell = _with_algorithm(planned_cell(work.job, work.results))
    algorithm = cell.policy.loaded
    if algorithm.code:
        algorithm.code.declare(work.job.declared)
        work.code.append(algorithm.code)
    print(f"\n{work.job.title}:", end=" ", file=sys.stderr)
    runs = []
    for number in seeds_in(path):
        print(number, end=" ", file=sys.stderr, flush=True)
        try:
            runs.append(simulate_seeds(cell, [cell.seed(number)]))
        except Exception as error:
            error.add_note(
                f"That was seed {number}. To repeat the run in Python (add debug=True to run "
                f"the algorithm uncompiled):\n    graphbandits.repeat({str(path.absolute())!r}, "
                f"seed={number})"
            )
            raise
    arguments = algorithm.briefing(cell.policy.parameters, cell.problem).arguments
    about = {"arguments": arguments, "engine_digest": work.job.code}
    write_runs(path, cell, Runs.joined(runs), about)


def _with_algorithm(cell: Cell) -> Cell:
    """With its algorithm loaded, which must be the one that was planned."""
    from graphbandits.algorithms import algorithm_of

    algorithm = algorithm_of(cell.policy)
    if algorithm.digest != cell.policy.digest:
        raise UserError(f"{algorithm.file} {_CHANGED}")
    return replace(cell, policy=replace(cell.policy, loaded=algorithm))


def summarise(work: Work) -> None:
    from graphbandits.reporting.documents import render
    from graphbandits.reporting.latex import latex_table
    from graphbandits.reporting.tables import regret_table
    from graphbandits.results.experiment import Results
    from graphbandits.results.frames import write_frame
    from graphbandits.results.manifest import Manifest

    described = work.job.arguments["manifest"]
    results = Results(Manifest.described(described, work.folder))
    for files in results.manifest.files.values():
        _check_same_reads([work.results / file for file in files])
    manifest, summary, csv, tex, html = work.outputs
    write_frame(results.summary, summary)
    write_text(csv, results.table.to_csv(index=False, lineterminator="\n"))
    write_text(tex, latex_table(results))
    write_text(html, render("table.html", name=described["name"], table=regret_table(results)))
    write_text(manifest, json.dumps(described, indent=1, ensure_ascii=False) + "\n")


def _check_same_reads(files: list[Path]) -> None:
    """Runs that saw two versions of a helper or of a data file must not be averaged."""
    seen: Reads = {}
    for record in filter(None, map(Record.of, files)):
        for read, state in (pair for code in record.code.values() for pair in code.reads.items()):
            if state == UNSTEADY or seen.setdefault(read, state) != state:
                raise UserError(
                    f"The runs in {files[0].parent} read {in_words(read)}, which changed while "
                    "they were being made. Run the workflow again. If the algorithm changes it, "
                    "let it only write or append there, and not read."
                )


def bounds(work: Work) -> None:
    from graphbandits.papers import all_bounds
    from graphbandits.results.experiment import Results
    from graphbandits.results.frames import write_frame
    from graphbandits.results.manifest import Manifest
    from graphbandits.theory.evaluation import evaluate
    from graphbandits.theory.own_bounds import bounds_from_file

    def repeat(cell: Cell, times: int, number: int) -> Floats:
        from graphbandits.simulation.seeds import repeat_instance
        from graphbandits.simulation.stored import with_file

        return repeat_instance(_with_algorithm(with_file(cell, work.job)), times, number)

    results = Results(Manifest.described(work.job.arguments["manifest"], work.folder))
    own = []
    for source, planned in work.job.arguments["own"]:
        found = bounds_from_file(Path(work.job.user_files[source]))
        work.code += filter(None, [found[0].code])
        if work.code[-1].digest != planned:
            raise UserError(f"{work.code[-1].path} {_CHANGED}")
        own += [bound.as_bound() for bound in found]
    frames = evaluate(results, [*all_bounds(), *own], repeat)
    for frame, path in zip(frames, work.outputs, strict=True):
        write_frame(frame, path)


def draw(work: Work) -> None:
    from graphbandits.figures.pages import figure_pages, save
    from graphbandits.results.experiment import StoredResults

    pdf, png = work.outputs
    save(figure_pages(StoredResults(work.folder), pdf.stem, {}), pdf, png)


def layering(work: Work) -> None:
    from graphbandits.figures.layering import layering_figure
    from graphbandits.figures.pages import save

    save([layering_figure(**work.job.arguments)], *work.outputs)


def claims(work: Work) -> None:
    from graphbandits.reporting.page import write_page

    page, markdown, for_report = work.outputs
    write_page(page, markdown, for_report, **work.job.arguments)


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
    there_before = set(filter(Path.exists, work.outputs))
    for path in there_before if job.stage != "simulate" else ():
        keep_unless_ours(path)
    try:
        {stage.__name__: stage for stage in _STAGES}[job.stage](work)
        if _inputs_digest(job, results) != work.inputs:
            raise UserError(f"One of the job's inputs {_CHANGED}")
    except BaseException:  # with no record, what it has written would be kept as a user's file
        for path in set(work.outputs) - there_before:
            if path.suffix != ".ipynb":
                path.unlink(missing_ok=True)
        raise
    names = {Path(file): name for name, file in job.user_files.items()}
    code = {names[each.path]: each.record() for each in work.code}
    for path in work.outputs:
        Record(job.recipe, work.inputs, file_digest(path), code, job.batch).write(path)


def _perform_members(pack: Job, results: Path) -> None:
    for output in pack.arguments["members"]:
        perform(Job.read(results, results / output), results)
    write_text(results / pack.outputs[0], "")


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
    if job.stage in ("simulate", "pack"):  # at Ctrl-C, end at once, whatever a user's code is doing
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        (_perform_members if job.stage == "pack" else perform)(job, Path(results))
    except UserError as error:
        sys.exit("\n".join([f"\nError: {error}", *getattr(error, "__notes__", [])]))
    finally:
        sys.stdout.flush()  # so that an error comes last in the log
    print(f"\nDone in {sum(os.times()[:4]):.2f} CPU seconds.")
    gc.freeze()  # spares the interpreter a last collection


if __name__ == "__main__":
    main(*sys.argv[1:])
