"""The functions that the rules call. Each imports what it needs, so Snakemake need not."""

import json
from pathlib import Path
from typing import Any

from graphbandits.common.arrays import Floats
from graphbandits.common.files import write_text
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Job
from graphbandits.provenance.reads import UNSTEADY, Reads, in_words
from graphbandits.provenance.recording import CHANGED, recording
from graphbandits.provenance.records import Record
from graphbandits.provenance.user_code import UserCode


def simulate(simulations: list[Job], results: Path, output: Path) -> None:
    """Make some run files. `output` is the only one, or else marks that all are made."""
    from graphbandits.simulation.run_file import simulate_file

    for job in simulations:
        job.write(results)
        with recording(job, results) as executed:
            executed += simulate_file(job, results)
    if not output.exists():
        write_text(output, "")


def summarise(
    cells: dict[str, Any], manifest: Path, summary: Path, csv: Path, tex: Path, html: Path
) -> None:
    """Average the runs over seeds. `cells` names their files, and becomes the manifest."""
    from graphbandits.reporting.documents import render
    from graphbandits.reporting.latex import latex_table
    from graphbandits.reporting.tables import regret_table
    from graphbandits.results.experiment import Results
    from graphbandits.results.frames import write_frame
    from graphbandits.results.manifest import Manifest

    results = Results(Manifest.described(cells, manifest.parent))
    for files in results.manifest.files.values():
        _check_same_reads([results.manifest.results / file for file in files])
    write_frame(results.summary, summary)
    write_text(csv, results.table.to_csv(index=False, lineterminator="\n"))
    write_text(tex, latex_table(results))
    write_text(html, render("table.html", name=cells["name"], table=regret_table(results)))
    write_text(manifest, json.dumps(cells, indent=1, ensure_ascii=False) + "\n")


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


def evaluate_bounds(
    cells: dict[str, Any],
    own_bounds: dict[str, Any],
    user_files: dict[str, str],
    bounds: Path,
    verdicts: Path,
    quantities: Path,
) -> list[UserCode]:
    """Evaluate and judge the papers' bounds and the user's, and return the user's files."""
    from graphbandits.papers import all_bounds
    from graphbandits.results.experiment import Results
    from graphbandits.results.frames import write_frame
    from graphbandits.results.manifest import Manifest
    from graphbandits.theory.evaluation import evaluate
    from graphbandits.theory.own_bounds import bounds_from_file

    def repeat(cell: Cell, times: int, number: int) -> Floats:
        from graphbandits.simulation.run_file import with_algorithm, with_file
        from graphbandits.simulation.seeds import repeat_instance

        return repeat_instance(with_algorithm(with_file(cell, user_files)), times, number)

    results = Results(Manifest.described(cells, bounds.parent))
    own, executed = [], []
    for source, planned in own_bounds["files"]:
        found = bounds_from_file(Path(user_files[source]))
        executed += [found[0].code] if found[0].code else []
        if executed[-1].digest != planned:
            raise UserError(f"{executed[-1].path} {CHANGED}")
        own += [bound.as_bound() for bound in found]
    frames = evaluate(results, [*all_bounds(), *own], repeat)
    for frame, path in zip(frames, (bounds, verdicts, quantities), strict=True):
        write_frame(frame, path)
    return executed


def draw_figure(
    figure: str, manifest: Path, summary: Path, bounds: list[Path], pdf: Path, png: Path
) -> None:
    """Draw the figure called regret, bounds or sweep. Only the second has a table of `bounds`."""
    from graphbandits.figures.pages import figure_pages, save
    from graphbandits.results.experiment import StoredResults
    from graphbandits.results.frames import read_frame

    results = StoredResults(manifest.parent)
    results.summary = read_frame(summary)
    for table in bounds:
        results.bounds = read_frame(table)
    save(figure_pages(results, figure, {}), pdf, png)


def draw_layering(layering: dict[str, Any], pdf: Path, png: Path) -> None:
    from graphbandits.figures.layering import layering_figure
    from graphbandits.figures.pages import save

    save([layering_figure(**layering)], pdf, png)


def write_page(
    manifests: list[Path],
    layering: list[Path],
    config: str,
    page: Path,
    claims: Path,
    for_report: Path,
) -> None:
    """`layering` has the picture of the layers, if the study has one."""
    from graphbandits.reporting.page import write_page

    folders = [manifest.parent for manifest in manifests]
    write_page(page, claims, for_report, folders, next(iter(layering), None), config)


def write_notebook(manifest: Path, notebook: Path) -> None:
    from graphbandits.reporting.notebooks import write_notebook

    write_notebook(manifest.parent, notebook)


def write_overview(
    manifests: list[Path], claims: Path, layering: list[Path], notebook: Path
) -> None:
    from graphbandits.reporting.notebooks import write_overview

    write_overview([manifest.parent for manifest in manifests], claims, bool(layering), notebook)
