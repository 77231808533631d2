"""The functions that the rules call. Each imports what it needs, so Snakemake need not."""

import json
from pathlib import Path
from typing import Any

from graphbandits.common.files import write_text
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Job
from graphbandits.provenance.recording import CHANGED, check_same_reads
from graphbandits.provenance.user_code import UserCode


def simulate(simulations: list[Job], results: Path, output: Path) -> None:
    """Make some run files. `output` is the only one, or else marks that all are made."""
    from graphbandits.simulation.run_file import simulate_file

    for job in simulations:
        simulate_file(job, results)
    if not output.exists():
        write_text(output, "")


def summarise(
    cells: dict[str, Any],
    manifest: Path,
    summary: Path,
    csv: Path,
    tex: Path,
    numbers: Path,
    html: Path,
) -> None:
    """Average the runs over seeds. `cells` names their files, and becomes the manifest."""
    from graphbandits.reporting.documents import render
    from graphbandits.reporting.latex import latex_numbers, latex_table
    from graphbandits.reporting.tables import regret_table
    from graphbandits.results.experiment import Results
    from graphbandits.results.frames import write_frame
    from graphbandits.results.manifest import Manifest

    results = Results(Manifest.described(cells, manifest.parent))
    for files in results.manifest.files.values():
        check_same_reads([results.manifest.results / file for file in files])
    results.check_same_instances()
    write_frame(results.summary, summary)
    write_text(csv, results.table.to_csv(index=False, lineterminator="\n"))
    write_text(tex, latex_table(results))
    write_text(numbers, latex_numbers(results))
    write_text(html, render("table.html", name=cells["name"], table=regret_table(results)))
    write_text(manifest, json.dumps(cells, indent=1, ensure_ascii=False) + "\n")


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
    from graphbandits.simulation.repeats import CellRepeats
    from graphbandits.simulation.run_file import with_code, with_files
    from graphbandits.theory.evaluation import evaluate
    from graphbandits.theory.own_bounds import bounds_from_file

    def repeats_of(cell: Cell) -> CellRepeats:
        return CellRepeats(with_files(cell, user_files), load=with_code)

    results = Results(Manifest.described(cells, bounds.parent))
    own, executed = [], []
    for source, planned in own_bounds["files"]:
        found = bounds_from_file(Path(user_files[source]))
        executed += [found[0].code] if found[0].code else []
        if executed[-1].digest != planned:
            raise UserError(f"{executed[-1].path} {CHANGED}")
        own += [bound.as_bound() for bound in found]
    frames = evaluate(results, [*all_bounds(), *own], repeats_of)
    for frame, path in zip(frames, (bounds, verdicts, quantities), strict=True):
        write_frame(frame, path)
    return executed


def set_beside_published(manifest: Path, summary: Path, csv: Path) -> None:
    from graphbandits.results.experiment import StoredResults
    from graphbandits.results.frames import read_frame

    results = StoredResults(manifest.parent)
    results.summary = read_frame(summary)
    write_text(csv, results.published.to_csv(index=False, lineterminator="\n"))


def draw_figure(
    figure: str, manifest: Path, tables: list[Path], pdf: Path, png: Path, pictures: Path
) -> None:
    """Draw the figure called regret, bounds, sweep or published, from the tables that it needs."""
    from graphbandits.figures.pages import Drawing
    from graphbandits.figures.saving import save
    from graphbandits.results.experiment import StoredResults
    from graphbandits.results.frames import read_frame

    results = StoredResults(manifest.parent)
    for table in tables:
        setattr(results, table.stem, read_frame(table))
    save(Drawing(results, figure, results.manifest.display.figure).pages(), pdf, png, pictures)


def draw_layering(layering: dict[str, Any], pdf: Path, png: Path, pictures: Path) -> None:
    from graphbandits.figures.layering import layering_figure
    from graphbandits.figures.saving import save

    save([layering_figure(**layering)], pdf, png, pictures)


def write_page(
    manifests: list[Path],
    pdfs: list[Path],
    pictures: list[Path],
    config: str,
    own: list[str],
    page: Path,
    claims: Path,
    for_report: Path,
) -> None:
    """Each figure has an entry in both `pdfs` and `pictures`."""
    from graphbandits.reporting.page import ShownFigure, write_page

    folders = [manifest.parent for manifest in manifests]
    figures = list(map(ShownFigure.read, pdfs, pictures))
    write_page(page, claims, for_report, folders, figures, config, own)


def write_notebook(manifest: Path, notebook: Path) -> None:
    from graphbandits.reporting.notebooks import write_notebook

    write_notebook(manifest.parent, notebook)


def write_overview(manifests: list[Path], claims: Path, notebook: Path) -> None:
    from graphbandits.reporting.notebooks import write_overview

    write_overview([manifest.parent for manifest in manifests], claims, notebook)
