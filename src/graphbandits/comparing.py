"""`graphbandits.compare`: one experiment, run from Python."""

import warnings
from collections import defaultdict
from collections.abc import Mapping
from contextlib import closing
from copy import copy
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import loky
import pandas as pd

from graphbandits.common.progress import progress_bar
from graphbandits.common.values import boolean, located, whole, with_lists
from graphbandits.config.experiment import Experiment, parse_experiment
from graphbandits.config.figure_names import check_figure_names
from graphbandits.config.grid import Context
from graphbandits.config.study import results_folder
from graphbandits.figures.looks import USUAL_LOOKS, assign_looks
from graphbandits.plotting import plot
from graphbandits.problems.cell import Cell
from graphbandits.problems.graphs import graph_entries
from graphbandits.results.display import Display
from graphbandits.results.experiment import Results
from graphbandits.results.manifest import Manifest
from graphbandits.results.run_files import Runs, seeds_in
from graphbandits.simulation.parallel import Task, play_tasks, tasks_for
from graphbandits.simulation.repeats import CellRepeats
from graphbandits.store.runs import RunStore, lock_results

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class ComparedResults(Results):
    """What `graphbandits.compare` returns. Each table has the columns of docs/outputs.md."""

    def __init__(
        self,
        experiment: Experiment,
        runs: dict[Cell, Runs],
        looks: dict[str, int],
        store: Path | None,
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
        self.store = store
        self.check_same_instances()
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


def compare(
    *,
    results: str | Path | None = None,
    cores: int | None = None,
    progress: bool = True,
    **keys: Any,
) -> ComparedResults:
    """Run one experiment from Python. The numbers are exactly those of the workflow.

    Args:
        results: a folder in which to keep the runs, as the workflow does. Those that are there
            already and still current are not made again. By default nothing is written to disk.
        cores: how many runs to play at a time. The default is one for each core.
        progress: whether to show a progress bar.
        **keys: an experiment's keys, as in config/README.md. Paths start from the present folder.
            An algorithm may also be an `@index` or `@algorithm` function or a class, alone or as
            `{"algorithm": mine, "c": [1, 2]}`. Likewise a problem may be a `@graphbandits.problem`
            function, alone or as `{"problem": planted, "gap": [0.1, 0.2]}`. A graph may also be a
            NetworkX graph, a SciPy sparse matrix or a square array, and a bound a
            `@graphbandits.bound` function.

    Returns:
        The results, with the tables `runs`, `summary`, `table`, `differences`, `published`,
        `bounds`, `verdicts` and `quantities`, and the method `plot`.
    """
    experiment = parse_experiment("", _as_config(keys), Context())
    with located("figure"):
        check_figure_names(experiment.figure, experiment.cells, experiment.bound_names)
    if experiment.published and experiment.published.left_out:
        warnings.warn(experiment.published.reading, stacklevel=2)
    folder = None if results is None else results_folder(results).absolute()
    return play_experiment(experiment, cores, progress, folder=folder)


def _as_config(keys: Mapping[str, Any]) -> dict[str, Any]:
    """Give the keys as a config would have them, but keep each matrix a single graph."""
    converted = {}
    for key, value in keys.items():
        if key.lower() == "panels" and value is not None:
            panels = value if isinstance(value, list | tuple) else [value]
            converted[key] = [_as_config(p) if isinstance(p, dict) else p for p in panels]
        elif key.lower() == "graphs" and value is not None:
            converted[key] = graph_entries(value)
        else:
            converted[key] = with_lists(value)
    return converted


def play_experiment(
    experiment: Experiment,
    cores: int | None,
    progress: bool,
    looks: Mapping[str, int] = USUAL_LOOKS,
    folder: Path | None = None,
) -> ComparedResults:
    """The algorithms that have one of the `looks` keep it. `folder` is for its runs, if any."""
    with located("cores"):
        cores = loky.cpu_count() if cores is None else whole(cores)
    with located("progress"):
        progress = boolean(progress)
    for bound in experiment.bounds:  # an error in one should not wait for the runs
        bound.tried_on(experiment.cells)
    if folder:
        runs = _stored_runs(experiment, folder, cores, progress)
    else:
        runs = _played(tasks_for(experiment.cells, cores), cores, progress)
    runs = {cell: runs[cell] for cell in experiment.cells}
    looks = assign_looks([[cell.policy.name for cell in runs]], looks)
    return ComparedResults(experiment, runs, looks, folder)


def _played(tasks: list[Task], cores: int, progress: bool) -> dict[Cell, Runs]:
    blocks: dict[Cell, dict[int, Runs]] = defaultdict(dict)  # by first seed
    total = sum(len(task.cells) * len(task.seeds) for task in tasks)
    with (
        progress_bar(total=total, unit="run", disable=not (progress and tasks)) as bar,
        closing(play_tasks(tasks, cores)) as finished,
    ):
        for task, played in finished:
            for cell, runs in zip(task.cells, played, strict=True):
                blocks[cell][task.seeds.start] = runs
            bar.update(len(task.cells) * len(task.seeds))
    return {cell: Runs.joined([done[n] for n in sorted(done)]) for cell, done in blocks.items()}


def _stored_runs(
    experiment: Experiment, folder: Path, cores: int, progress: bool
) -> dict[Cell, Runs]:
    """Make the run files that the folder lacks, and read them all."""
    stored = {cell: _as_stored(cell) for cell in experiment.cells}
    lock = lock_results(folder)
    try:
        store = RunStore(folder, dict.fromkeys(stored.values(), experiment.seeds_per_job))
        tasks = [
            Task([cell], seeds_in(Path(job.outputs[0])), job, folder)
            for cell in store.blocks
            for job in store.missing(cell)
        ]
        store.begin()
        _played(tasks, cores, progress)
        return {cell: store.runs_of(as_stored) for cell, as_stored in stored.items()}
    finally:
        lock.release()


def _as_stored(cell: Cell) -> Cell:
    """Name the code that Python handed over by its contents, by which it is known tomorrow."""
    parts = cell.own_code.items()
    return cell.with_parts({k: replace(p, digest=p.loaded.lasting_digest) for k, p in parts})
