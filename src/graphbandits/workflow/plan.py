"""Turns a study into jobs."""

from collections.abc import Iterator, Sequence
from typing import Any

from graphbandits.config.experiment import Experiment
from graphbandits.config.study import Study
from graphbandits.problems.cell import Cell
from graphbandits.results.manifest import Manifest
from graphbandits.results.sweeps import swept_axes
from graphbandits.workflow.blocks import Blocks
from graphbandits.workflow.freshness import Inspector
from graphbandits.workflow.job import Job, Request, stage_digest
from graphbandits.workflow.resources import bounds_request


class Plan:
    """Every job of a study, each after those that it depends on. Making it writes nothing."""

    def __init__(self, study: Study, inspector: Inspector) -> None:
        self.study = study
        self.blocks: dict[Cell, Blocks] = {
            cell: Blocks(cell, seeds_per_job, inspector)
            for cell, seeds_per_job in study.seeds_per_job.items()
        }
        jobs = [job for blocks in self.blocks.values() for job in blocks.jobs]
        jobs += [job for experiment in study.experiments for job in self._jobs_of(experiment)]
        jobs += self._study_jobs()
        self.jobs = {job.outputs[0]: job for job in jobs}

    def _jobs_of(self, experiment: Experiment) -> Iterator[Job]:
        name, cells = experiment.name, experiment.cells

        def here(*files: str) -> list[str]:
            return [f"{name}/{file}" for file in files]

        files = {cell: self.blocks[cell].files(cell.seeds) for cell in cells}
        folder = self.study.results / name
        manifest = Manifest(folder, name, experiment.question, experiment.panels, files)
        summary = here("manifest.json", "summary.parquet")
        runs = [file for cell in cells for file in files[cell]]
        tables = here("table.csv", "table.tex")
        yield _job("summarise", runs, summary + tables, {"manifest": manifest.describe()})

        bounds = here("bounds.parquet", "quantities.parquet")
        yield _job("bounds", summary[:1], bounds, request=bounds_request(cells))

        figures = {"regret": summary, "bounds": summary + bounds[:1]}
        if swept_axes(cells):
            figures["sweep"] = summary
        for figure, inputs in figures.items():
            yield _job("draw", inputs, here(f"{figure}.pdf", f"{figure}.png"))

        pictures = here(*(f"{figure}.png" for figure in figures))
        yield _job("notebook", summary + bounds + pictures, here("notebook.ipynb"))

    def _study_jobs(self) -> Iterator[Job]:
        names, layering = [e.name for e in self.study.experiments], self.study.layering

        def in_each(*files: str) -> list[str]:
            return [f"{name}/{file}" for name in names for file in files]

        summaries = in_each("manifest.json", "summary.parquet")
        evidence = summaries + in_each("bounds.parquet", "quantities.parquet")
        yield _job("claims", evidence, ["claims.md"], {"experiments": names})
        shown = ["claims.md"]
        if layering:
            yield _job("layering", [], ["layering.pdf", "layering.png"], layering)
            shown.append("layering.png")
        arguments = {"experiments": names, "layering": bool(layering)}
        yield _job("overview", summaries + shown, ["overview.ipynb"], arguments)


def _job(
    stage: str,
    inputs: Sequence[str],
    outputs: Sequence[str],
    arguments: dict[str, Any] | None = None,
    request: Request | None = None,
) -> Job:
    code = stage_digest(stage)
    return Job(stage, list(inputs), list(outputs), arguments or {}, code, request or Request())
