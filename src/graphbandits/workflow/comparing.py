"""`graphbandits.compare`: one experiment, in this process and its children."""

import multiprocessing
import os
import signal
import warnings
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from graphbandits.config.experiment import Context, Experiment, parse_experiment
from graphbandits.figures.looks import assign_looks
from graphbandits.problems.cell import Cell
from graphbandits.results.display import Display
from graphbandits.results.experiment import Results
from graphbandits.results.manifest import Manifest
from graphbandits.results.run_files import Runs
from graphbandits.workflow.simulation import repeat_instance, simulate_seeds
from graphbandits.workflow.terminal import progress_bar

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_cells: list[Cell] = []  # the children inherit these, so an algorithm need not be picklable


class ComparedResults(Results):
    def __init__(self, experiment: Experiment, runs: dict[Cell, Runs]) -> None:
        looks = assign_looks([[cell.policy.name for cell in runs]])
        display = Display(experiment.figure, looks, tuple(experiment.readings))
        files: Any = dict.fromkeys(runs, ())
        manifest = Manifest(Path(), "", experiment.question, experiment.panels, files, display)
        super().__init__(manifest, runs.__getitem__)
        self._own_bounds = experiment.bounds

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
        from graphbandits.papers import all_bounds
        from graphbandits.theory.evaluation import evaluate

        own = [bound.as_bound() for bound in self._own_bounds]
        return evaluate(self, [*all_bounds(), *own], repeat_instance)


def compare(*, cores: int | None = None, progress: bool = True, **keys: Any) -> Results:
    """Run one experiment from Python. The numbers are exactly those of the workflow.

    Args:
        cores: how many processes to use. The default is one for each core.
        progress: whether to show a progress bar.
        **keys: an experiment's keys, as in config/README.md. Paths start from the present folder.
            An algorithm may also be an `@index` or `@algorithm` function or a class, alone or as
            `{"algorithm": mine, "c": [1, 2]}`. A graph may also be a NetworkX graph or a SciPy
            sparse matrix, and a bound a `@graphbandits.bound` function.

    Returns:
        The results, with the tables `runs`, `summary`, `table`, `differences`, `bounds` and
        `verdicts`, and the method `plot`. Nothing is written to disk.
    """
    context = Context()
    experiment = parse_experiment("", _with_lists(keys), context)
    _cells[:] = cells = experiment.cells
    tasks = [(place, seed) for place, cell in enumerate(cells) for seed in range(cell.seeds)]
    finished = _run_all(tasks, cores)
    done = dict(progress_bar(finished, total=len(tasks), unit="run", disable=not progress))
    runs = {
        cell: Runs.joined([done[place, seed] for seed in range(cell.seeds)])
        for place, cell in enumerate(cells)
    }
    return ComparedResults(experiment, runs)


def _run_all(tasks: list[tuple[int, int]], cores: int | None) -> Iterator[Any]:
    """Each algorithm's first run is made here, so that the children find it compiled."""
    firsts = list({_cells[task[0]].policy.name: task for task in reversed(tasks)}.values())
    yield from map(_run, firsts)
    rest = [task for task in tasks if task not in firsts]
    available = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    processes = min(cores or available or 1, len(rest))
    if processes <= 1:
        yield from map(_run, rest)
        return
    # Python warns of threads, such as the bar's, which the children never use.
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", DeprecationWarning)
        pool = ProcessPoolExecutor(processes, multiprocessing.get_context("fork"), _end_at_ctrl_c)
        finished = pool.map(_run, rest, chunksize=max(len(rest) // (50 * processes), 1))
    try:
        yield from finished
    finally:
        pool.shutdown(wait=False, cancel_futures=True)


def _end_at_ctrl_c() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def _run(task: tuple[int, int]) -> tuple[tuple[int, int], Runs]:
    cell, seed = _cells[task[0]], task[1]
    try:
        return task, simulate_seeds(cell, [cell.seed(seed)])
    except Exception as error:
        error.add_note(f"That was seed {seed} of {cell.keys}.")
        raise


def _with_lists(value: Any) -> Any:
    """As a config would have it."""
    if isinstance(value, dict):
        return {key: _with_lists(item) for key, item in value.items()}
    if isinstance(value, np.ndarray | np.generic | pd.Series):
        return value.tolist()
    return list(map(_with_lists, value)) if isinstance(value, list | tuple | range) else value
