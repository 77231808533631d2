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
    page: Path, claims: Path, experiments: list[str], layering: bool, config: str
) -> None:
    stored = [StoredResults(page.parent / name) for name in experiments]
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
    }
    picture = page.with_name("layering.png") if layering else None
    write_text(
        page, render("index.html", findings=findings, layering=picture, config=config, **values)
    )
    write_text(claims, render("claims.md", findings=findings))
