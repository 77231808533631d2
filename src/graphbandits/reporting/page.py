"""Writes index.html and claims.md."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphbandits.common.files import write_text
from graphbandits.reporting.documents import render
from graphbandits.reporting.findings import Findings
from graphbandits.reporting.tables import Table, bounds_table, regret_table
from graphbandits.results.experiment import Results, StoredResults
from graphbandits.results.frames import read_frame
from graphbandits.results.sweeps import swept_axes

# Snakemake's report holds a page as a URL, and Chrome shows nothing for one of over 2 MB.
_MOST_IN_REPORT = 1_400_000


@dataclass(frozen=True)
class Shown:
    """An experiment, as the documents show it."""

    name: str
    question: str
    folder: Path
    has_sweep: bool
    table: Table
    bounds: Table
    readings: tuple[str, ...]

    @classmethod
    def of(cls, results: Results) -> "Shown":
        m = results.manifest
        bounds = bounds_table(results, read_frame(m.folder / "verdicts.parquet"))
        has_sweep, readings = bool(swept_axes(m.cells)), m.display.readings
        return cls(m.name, m.question, m.folder, has_sweep, regret_table(results), bounds, readings)


def write_page(
    page: Path,
    claims: Path,
    for_report: Path,
    experiments: list[Path],
    layering: Path | None,
    config: str,
) -> None:
    stored = [StoredResults(folder) for folder in experiments]
    findings = Findings.of(stored)
    versions = {
        f"{name} {number}"
        for results in stored
        for cell in results.manifest.cells
        for name, number in results.runs_of(cell).versions.items()
    }
    values: dict[str, Any] = {
        "experiments": list(map(Shown.of, stored)),
        "versions": sorted(versions),
        "findings": findings,
        "layering": layering,
        "config": config,
    }
    write_text(page, whole := render("index.html", with_pictures=True, **values))
    fits = page.stat().st_size < _MOST_IN_REPORT
    write_text(for_report, whole if fits else render("index.html", with_pictures=False, **values))
    write_text(claims, render("claims.md", findings=findings))
