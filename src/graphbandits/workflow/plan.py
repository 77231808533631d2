"""Turns a study into jobs."""

from collections.abc import Iterator, Sequence
from dataclasses import asdict, replace
from typing import Any
from uuid import uuid4

from graphbandits.config.algorithms import source_name
from graphbandits.config.experiment import Experiment
from graphbandits.config.study import Study
from graphbandits.figures.fonts import fallback_fonts
from graphbandits.figures.looks import assign_looks
from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Job, Request, stage_digest
from graphbandits.provenance.user_code import UserCode
from graphbandits.results.display import Display
from graphbandits.results.manifest import Manifest
from graphbandits.results.sweeps import swept_axes
from graphbandits.workflow.blocks import Blocks, user_files
from graphbandits.workflow.freshness import Inspector
from graphbandits.workflow.resources import bounds_request


class Plan:
    """Every job of a study, each after those that it depends on. Making it writes nothing."""

    def __init__(self, study: Study, inspector: Inspector) -> None:
        self.study = study
        batch = uuid4().hex
        self.blocks: dict[Cell, Blocks] = {
            cell: Blocks(cell, seeds_per_job, inspector, batch)
            for cell, seeds_per_job in study.seeds_per_job.items()
        }
        looks = assign_looks([[cell.policy.name for cell in e.cells] for e in study.experiments])
        self.manifests = [self._manifest(experiment, looks) for experiment in study.experiments]
        jobs = [job for blocks in self.blocks.values() for job in blocks.jobs]
        reported = [
            job
            for experiment, manifest in zip(study.experiments, self.manifests, strict=True)
            for job in _experiment_jobs(experiment, manifest, study)
        ]
        jobs += [*reported, *self._study_jobs(reported)]
        self.jobs = {job.outputs[0]: job for job in jobs}

    def _manifest(self, experiment: Experiment, looks: dict[str, int]) -> Manifest:
        files = {cell: self.blocks[cell].files(cell.seeds) for cell in experiment.cells}
        own = {cell.policy.name: looks[cell.policy.name] for cell in experiment.cells}
        display = Display(experiment.figure, own, tuple(experiment.readings))
        name, folder = experiment.name, self.study.results / experiment.name
        return Manifest(folder, name, experiment.question, experiment.panels, files, display)

    def _study_jobs(self, reported: list[Job]) -> Iterator[Job]:
        names, layering = [manifest.name for manifest in self.manifests], self.study.layering
        made = [file for job in reported for file in job.outputs]
        summaries = [file for file in made if file.endswith(("manifest.json", "summary.parquet"))]
        shown = [file for file in made if file.endswith((".json", ".parquet", ".png"))]
        picture = ["layering.png"] if layering else []
        if layering:
            yield _job("layering", [], ["layering.pdf", *picture], layering)
        arguments = {"experiments": names, "layering": bool(layering)}
        config = {"config": self.study.config}
        pages = ["index.html", "claims.md", ".report-page.html"]
        yield _job("claims", shown + picture, pages, arguments | config)
        yield _job("overview", [*summaries, "claims.md", *picture], ["overview.ipynb"], arguments)


def _bound_files(experiment: Experiment, study: Study) -> dict[str, UserCode]:
    codes = [bound.code for bound in experiment.bounds if bound.code]
    return {source_name(code.path, study.root): code for code in codes}


def _experiment_jobs(experiment: Experiment, manifest: Manifest, study: Study) -> Iterator[Job]:
    def here(*files: str) -> list[str]:
        return [f"{manifest.name}/{file}" for file in files]

    runs = [file for files in manifest.files.values() for file in files]
    described, summary = manifest.describe(), here("manifest.json", "summary.parquet")
    tables = here("table.csv", "table.tex", "table.html")
    yield _job("summarise", runs, summary + tables, {"manifest": described})

    bounds = here("bounds.parquet", "verdicts.parquet", "quantities.parquet")
    numbers = described | {"question": "", "panels": [], "labels": {}, "display": asdict(Display())}
    bound_files = _bound_files(experiment, study)
    arguments = {"manifest": numbers, "own": [[k, code.digest] for k, code in bound_files.items()]}
    arguments["trial"] = experiment.first_bound_values
    job = _job("bounds", runs, bounds, arguments, bounds_request(manifest.cells))
    files = {name: str(code.path) for name, code in bound_files.items()}
    yield replace(job, user_files=user_files(manifest.cells) | files)

    fonts = {"fonts": fallback_fonts(manifest.shown_text)[0]}  # a newly installed one redraws
    figures = {"regret": summary, "bounds": summary + bounds[:1]}
    if swept_axes(manifest.cells):
        figures["sweep"] = summary
    for figure, inputs in figures.items():
        yield _job("draw", inputs, here(f"{figure}.pdf", f"{figure}.png"), fonts)
    pictures = here(*(f"{figure}.png" for figure in figures))
    yield _job("notebook", summary + bounds + pictures, here("notebook.ipynb"))


def _job(
    stage: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    arguments: dict[str, Any] | None = None,
    request: Request | None = None,
) -> Job:
    code = stage_digest(stage)
    return Job(stage, list(inputs), list(outputs), arguments or {}, code, request or Request())
