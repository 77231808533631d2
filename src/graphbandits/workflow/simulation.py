"""Runs the seeds of a cell, for a job or for `graphbandits.compare`."""

from collections.abc import Iterable
from functools import cache
from importlib.metadata import version

import numpy as np

from graphbandits.algorithms import algorithm_of
from graphbandits.common.arrays import Floats
from graphbandits.engine.runner import run
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Seed
from graphbandits.results.run_files import Runs


def simulate_seeds(cell: Cell, seeds: Iterable[Seed]) -> Runs:
    algorithm, problem, parameters = algorithm_of(cell.policy), cell.problem, cell.policy.parameters
    runs = [run(algorithm, parameters, problem.instance(s), problem.horizon, s) for s in seeds]
    metrics = {
        name: np.array([getattr(r, name) for r in runs]) for name in ("regret", "best_share")
    }
    return Runs(runs[0].t, metrics, np.array([each.seconds for each in runs]), _versions())


def repeat_instance(cell: Cell, times: int, number: int) -> Floats:
    """The final regret of so many further runs on the instance of one seed."""
    seeds = [cell.seed(int(number), repeat) for repeat in range(1, times + 1)]
    return simulate_seeds(cell, seeds).regret[:, -1]


@cache
def _versions() -> dict[str, str]:
    libraries = "graphbandits", "numpy", "numba", "scipy", "networkx", "pyarrow"
    return {name: version(name) for name in libraries}
