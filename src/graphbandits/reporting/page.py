"""Writes index.html and claims.md."""

import zipfile
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphbandits.common.files import write_text
from graphbandits.papers import bounds_by_name
from graphbandits.reporting.agreement import agreement_table, comparisons
from graphbandits.reporting.documents import render
from graphbandits.reporting.findings import Findings
from graphbandits.reporting.tables import Table, bounds_table, regret_table
from graphbandits.results.experiment import Results, StoredResults

# Snakemake's report holds a page as a URL, and Chrome shows nothing for one of over 2 MB.
_MOST_IN_REPORT = 1_450_000
_ROOM = ["published", "regret", "layering", "sweep", "bounds"]  # the order in which figures get it


@dataclass(frozen=True)
class ShownFigure:
    pdf: Path
    pages: list[bytes]  # as PNG

    @classmethod
    def read(cls, pdf: Path, pictures: Path) -> "ShownFigure":
        with zipfile.ZipFile(pictures) as archive:
            return cls(pdf, list(map(archive.read, archive.namelist())))


@dataclass(frozen=True)
class Shown:
    """An experiment, as the documents show it."""

    name: str
    heading: str
    question: str  # unless it is the heading
    folder: Path
    is_own: bool  # whether it is the user's, and no part of the reproduction
    figures: dict[str, ShownFigure]
    table: Table
    own_bounds: Table
    other_bounds: Table
    published: Table | None
    source: str  # of the published values
    readings: tuple[str, ...]

    @classmethod
    def of(cls, results: Results, figures: list[ShownFigure], is_own: bool) -> "Shown":
        manifest, built_in = results.manifest, set(bounds_by_name())
        return cls(
            name=manifest.name,
            heading=manifest.heading,
            question="" if manifest.question == manifest.heading else manifest.question,
            folder=manifest.folder,
            is_own=is_own,
            figures={f.pdf.stem: f for f in figures if f.pdf.parent == manifest.folder},
            table=regret_table(results),
            own_bounds=bounds_table(results, set(results.bounds["bound"]) - built_in),
            other_bounds=bounds_table(results, built_in - {"trivial"}),
            published=agreement_table(comparisons(results)) if manifest.published else None,
            source=manifest.published.source if manifest.published else "",
            readings=manifest.display.readings,
        )


def write_page(
    page: Path,
    claims: Path,
    for_report: Path,
    experiments: list[Path],
    figures: list[ShownFigure],
    config: str,
    own: Collection[str],
) -> None:
    """`own` names the experiments that are the user's own. Those come first."""
    stored = [StoredResults(folder) for folder in experiments]
    findings = Findings.of(stored)
    shown = [Shown.of(results, figures, results.manifest.name in own) for results in stored]
    versions = {
        f"{name} {number}"
        for results in stored
        for cell in results.manifest.cells
        for name, number in results.runs_of(cell).versions.items()
    }
    values: dict[str, Any] = {
        "experiments": sorted(shown, key=lambda experiment: not experiment.is_own),
        "versions": sorted(versions),
        "findings": findings,
        "layering": next((f for f in figures if f.pdf.stem == "layering"), None),
        "config": config,
    }
    write_text(page, render("index.html", with_files=True, pictured=figures, **values))
    bare = render("index.html", with_files=False, pictured=[], **values)
    pictured = _fitting(figures, _MOST_IN_REPORT - len(bare.encode()))
    write_text(for_report, render("index.html", with_files=False, pictured=pictured, **values))
    write_text(claims, render("claims.md", findings=findings, experiments=shown))


def _fitting(figures: list[ShownFigure], room: float) -> list[ShownFigure]:
    """Choose the figures whose pictures fit in so many bytes of base 64."""
    chosen = []
    for figure in sorted(figures, key=lambda figure: _ROOM.index(figure.pdf.stem)):
        size = sum(4 / 3 * len(picture) + 400 for picture in figure.pages)
        if size <= room:
            chosen.append(figure)
            room -= size
    return chosen
