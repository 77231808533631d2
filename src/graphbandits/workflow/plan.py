"""Which cells a study has, which run files hold them, and what the rules are told about them."""

from dataclasses import asdict, dataclass
from typing import Any

from graphbandits.config.experiment import Experiment
from graphbandits.config.own_code import source_name
from graphbandits.config.study import Study
from graphbandits.figures.fonts import fallback_fonts
from graphbandits.figures.looks import assign_looks
from graphbandits.provenance.job import Request, UserFiles, UserText
from graphbandits.results.display import Display, FigureOptions
from graphbandits.results.manifest import Manifest
from graphbandits.results.sweeps import swept_axes
from graphbandits.store.blocks import user_files
from graphbandits.store.resources import bounds_request
from graphbandits.store.runs import RunStore


@dataclass(frozen=True)
class ExperimentValues:
    """What the rules take from one experiment of the config."""

    runs: list[str]  # its run files, from the results folder
    cells: UserText  # the contents of its manifest
    bare_cells: dict[str, Any]  # the same without labels and looks, on which no bound depends
    own_bounds: dict[str, Any]  # their files' digests, and their values in a trial
    user_files: UserFiles
    bounds_request: Request
    figures: list[str]
    figure_options: FigureOptions
    fonts: list[str]  # a newly installed one redraws the figures


class Plan:
    """Making it writes nothing."""

    def __init__(self, study: Study, store: RunStore) -> None:
        self.study, self.blocks, self.simulations = study, store.blocks, store.simulations
        looks = assign_looks([[cell.policy.name for cell in e.cells] for e in study.experiments])
        self.manifests = [self._manifest(experiment, looks) for experiment in study.experiments]
        self.experiments = {
            experiment.name: self._values(experiment, manifest)
            for experiment, manifest in zip(study.experiments, self.manifests, strict=True)
        }

    def _manifest(self, experiment: Experiment, looks: dict[str, int]) -> Manifest:
        files = {cell: self.blocks[cell].files(cell.seeds) for cell in experiment.cells}
        own = {cell.policy.name: looks[cell.policy.name] for cell in experiment.cells}
        display = Display(experiment.figure, own, tuple(experiment.readings))
        return Manifest(
            self.study.results / experiment.name,
            experiment.name,
            experiment.question,
            experiment.panels,
            files,
            display,
            title=experiment.title,
            published=experiment.published,
            papers_cells=experiment.papers_cells,
        )

    def _values(self, experiment: Experiment, manifest: Manifest) -> ExperimentValues:
        cells = manifest.describe()
        unshown: dict[str, Any] = {
            "question": "",
            "panels": [],
            "labels": {},
            "display": asdict(Display()),
        }
        unshown |= {"title": "", "published": None}
        has_sweep = experiment.figure.x or swept_axes(experiment.figure.measured(manifest.cells))
        optional = {"sweep": has_sweep, "published": experiment.published}
        codes = [bound.code for bound in experiment.bounds if bound.code]
        bound_files = {source_name(code.path, self.study.root): code for code in codes}
        places = {name: str(code.path) for name, code in bound_files.items()}
        return ExperimentValues(
            runs=[file for files in manifest.files.values() for file in files],
            cells=UserText(cells),
            bare_cells=cells | unshown,
            own_bounds={
                "files": [[name, code.digest] for name, code in bound_files.items()],
                "trial": experiment.first_bound_values,
            },
            user_files=UserFiles(user_files(manifest.cells) | places),
            bounds_request=bounds_request(manifest.cells),
            figures=["regret", "bounds", *(name for name in optional if optional[name])],
            figure_options=experiment.figure,
            fonts=fallback_fonts(manifest.shown_text)[0],
        )
