"""`graphbandits.compare`: one experiment, run from Python."""

from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import loky
import numpy as np
import pandas as pd

from graphbandits.common.progress import progress_bar
from graphbandits.common.values import boolean, located, whole
from graphbandits.config.experiment import Context, Experiment, parse_experiment
from graphbandits.errors import UserError
from graphbandits.figures.looks import assign_looks
from graphbandits.problems.cell import Cell
from graphbandits.results.display import Display
from graphbandits.results.experiment import Results
from graphbandits.results.manifest import Manifest
from graphbandits.results.run_files import Runs
from graphbandits.simulation.parallel import play_cells
from graphbandits.simulation.seeds import repeat_instance

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ComparedResults(Results):
    def __init__(self, experiment: Experiment, runs: dict[Cell, Runs]) -> None:
        looks = assign_looks([[cell.policy.name for cell in runs]])
        display = Display(experiment.figure, looks, tuple(experiment.readings))
        files: Any = dict.fromkeys(runs, ())
        manifest = Manifest(Path(), "", experiment.question, experiment.panels, files, display)
        super().__init__(manifest, runs.__getitem__)
        self._own_bounds = experiment.bounds
        if self._own_bounds:  # now, before the user changes anything that they or the runs use
            self._evaluated = self._evaluate()

    @cached_property
    def bounds(self) -> pd.DataFrame:
        return self._evaluated[0].copy()

    def plot(self, figure: str = "regret", *, page: int = 1, **options: Any) -> "Figure":
        """From tables of its own, since the user may have sorted or changed the others."""
        fresh = Results(self.manifest, self.runs_of)
        if figure == "bounds":
            fresh.bounds = self._evaluated[0]
        return fresh.plot(figure, page=page, **options)

    @property
    def verdicts(self) -> pd.DataFrame:
        """The verdict on each bound, for each cell."""
        return self._evaluated[1]

    @cached_property
    def _evaluated(self) -> tuple[pd.DataFrame, ...]:
        return self._evaluate()

    def _evaluate(self) -> tuple[pd.DataFrame, ...]:
        from graphbandits.papers import all_bounds
        from graphbandits.theory.evaluation import evaluate

        own = [bound.as_bound() for bound in self._own_bounds]
        return evaluate(self, [*all_bounds(), *own], repeat_instance)


def compare(*, cores: int | None = None, progress: bool = True, **keys: Any) -> Results:
    """Run one experiment from Python. The numbers are exactly those of the workflow.

    Args:
        cores: how many runs to play at a time. The default is one for each core.
        progress: whether to show a progress bar.
        **keys: an experiment's keys, as in config/README.md. Paths start from the present folder.
            An algorithm may also be an `@index` or `@algorithm` function or a class, alone or as
            `{"algorithm": mine, "c": [1, 2]}`. A graph may also be a NetworkX graph or a SciPy
            sparse matrix, and a bound a `@graphbandits.bound` function.

    Returns:
        The results, with the tables `runs`, `summary`, `table`, `differences`, `bounds` and
        `verdicts`, and the method `plot`. Nothing is written to disk.
    """
    with located("cores"):
        cores = loky.cpu_count() if cores is None else whole(cores)
    with located("progress"):
        progress = boolean(progress)
    experiment = parse_experiment("", _with_lists(keys), Context())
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
    return ComparedResults(experiment, joined)


def _with_lists(value: Any) -> Any:
    """As a config would have it."""
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    if np.ma.is_masked(value):
        raise UserError(
            "Some values of an array are masked. Call `compressed()` to leave those out."
        )
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        return value.tolist()
    return list(map(_with_lists, value)) if isinstance(value, list | tuple | range) else value
