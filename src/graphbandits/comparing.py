"""`graphbandits.compare`: one experiment, run from Python."""

import warnings
from collections.abc import Mapping
from contextlib import closing
from copy import copy
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import loky
import numpy as np
import pandas as pd

from graphbandits.common.progress import progress_bar
from graphbandits.common.values import boolean, located, whole
from graphbandits.config.experiment import Context, Experiment, parse_experiment
from graphbandits.config.figure_names import check_figure_names
from graphbandits.errors import UserError
from graphbandits.figures.looks import USUAL_LOOKS, assign_looks
from graphbandits.plotting import plot
from graphbandits.problems.cell import Cell
from graphbandits.results.display import Display
from graphbandits.results.experiment import Results
from graphbandits.results.manifest import Manifest
from graphbandits.results.run_files import Runs
from graphbandits.simulation.parallel import play_cells
from graphbandits.simulation.repeats import CellRepeats

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ComparedResults(Results):
    """What `graphbandits.compare` returns. Each table has the columns of docs/outputs.md."""

    def __init__(
        self, experiment: Experiment, runs: dict[Cell, Runs], looks: dict[str, int]
    ) -> None:
        manifest = Manifest(
            folder=Path(),
            name="",
            question=experiment.question,
            panels=experiment.panels,
            files=dict.fromkeys(runs, ()),
            display=Display(experiment.figure, looks, tuple(experiment.readings)),
            published=experiment.published,
        )
        super().__init__(manifest, runs.__getitem__)
        self._own_bounds = experiment.bounds
        self._evaluated: dict[str, pd.DataFrame] = {}  # shared with its untouched copies
        if self._own_bounds:  # now, before the user changes anything that they or the runs use
            self._table("bounds")

    def plot(self, figure: str | None = None, **options: Any) -> "Figure":
        """Draw one of the figures. The arguments are those of `graphbandits.plot`."""
        return plot(self, figure, **options)

    def untouched(self) -> Results:
        fresh = copy(self)
        for name, value in vars(Results).items():
            if isinstance(value, cached_property):
                vars(fresh).pop(name, None)
        return fresh

    def _table(self, name: str) -> pd.DataFrame:
        if not self._evaluated:
            from graphbandits.papers import all_bounds
            from graphbandits.theory.evaluation import evaluate

            own = [bound.as_bound() for bound in self._own_bounds]
            tables = evaluate(self, [*all_bounds(), *own], CellRepeats)
            self._evaluated.update(zip(["bounds", "verdicts", "quantities"], tables, strict=True))
        return self._evaluated[name].copy()


def compare(*, cores: int | None = None, progress: bool = True, **keys: Any) -> ComparedResults:
    """Run one experiment from Python. The numbers are exactly those of the workflow.

    Args:
        cores: how many runs to play at a time. The default is one for each core.
        progress: whether to show a progress bar.
        **keys: an experiment's keys, as in config/README.md. Paths start from the present folder.
            An algorithm may also be an `@index` or `@algorithm` function or a class, alone or as
            `{"algorithm": mine, "c": [1, 2]}`. A graph may also be a NetworkX graph or a SciPy
            sparse matrix, and a bound a `@graphbandits.bound` function.

    Returns:
        The results, with the tables `runs`, `summary`, `table`, `differences`, `published`,
        `bounds`, `verdicts` and `quantities`, and the method `plot`. Nothing is written to disk.
    """
    experiment = parse_experiment("", with_lists(keys), Context())
    with located("figure"):
        check_figure_names(experiment.figure, experiment.cells, experiment.bound_names)
    if experiment.published and experiment.published.left_out:
        warnings.warn(experiment.published.reading, stacklevel=2)
    return play_experiment(experiment, cores, progress)


def play_experiment(
    experiment: Experiment,
    cores: int | None,
    progress: bool,
    looks: Mapping[str, int] = USUAL_LOOKS,
) -> ComparedResults:
    """The algorithms that have one of the `looks` keep it."""
    with located("cores"):
        cores = loky.cpu_count() if cores is None else whole(cores)
    with located("progress"):
        progress = boolean(progress)
    for bound in experiment.bounds:  # an error in one should not wait for the runs
        bound.tried_on(experiment.cells)
    blocks: dict[Cell, dict[int, Runs]] = {cell: {} for cell in experiment.cells}
    total = sum(cell.seeds for cell in blocks)
    with (
        progress_bar(total=total, unit="run", disable=not progress) as bar,
        closing(play_cells(experiment.cells, cores)) as finished,
    ):
        for task, runs in finished:
            blocks[task.cell][task.seeds.start] = runs
            bar.update(len(task.seeds))
    joined = {cell: Runs.joined([done[n] for n in sorted(done)]) for cell, done in blocks.items()}
    return ComparedResults(
        experiment, joined, assign_looks([[cell.policy.name for cell in joined]], looks)
    )


def with_lists(value: Any) -> Any:
    """As a config would have it."""
    if isinstance(value, dict):
        return {key: with_lists(item) for key, item in value.items()}
    if np.ma.is_masked(value):
        raise UserError(
            "Some values of an array are masked. Call `compressed()` to leave those out."
        )
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        return value.tolist()
    return list(map(with_lists, value)) if isinstance(value, list | tuple | range) else value
