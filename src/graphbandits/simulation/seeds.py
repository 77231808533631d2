"""Runs the seeds of a cell, for a job or for `graphbandits.compare`."""

from collections.abc import Iterable
from copy import deepcopy

import numpy as np

from graphbandits.algorithms import algorithm_of
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Seed
from graphbandits.provenance.code import version
from graphbandits.results.run_files import Runs
from graphbandits.simulation.runner import OnStart, run


def simulate_seeds(cell: Cell, seeds: Iterable[Seed], on_start: OnStart | None = None) -> Runs:
    """Every run starts from the same state: nothing is carried from one seed to the next."""
    algorithm, problem = algorithm_of(cell.policy), cell.problem
    runs, instances = [], []
    for seed in seeds:
        player = algorithm.fresh() if algorithm.runs_python else algorithm
        parameters, instance = deepcopy(cell.policy.parameters), problem.instance(seed)
        runs.append(run(player, parameters, instance, problem.horizon, seed, on_start=on_start))
        if problem.libraries:
            instances.append(instance.digest())
    metrics = {
        name: np.array([getattr(r, name) for r in runs]) for name in ("regret", "best_share")
    }
    seconds = np.array([each.seconds for each in runs])
    return Runs(runs[0].t, metrics, seconds, _versions(), instances)


def _versions() -> dict[str, str]:
    libraries = "graphbandits", "numpy", "numba", "scipy", "networkx", "pyarrow"
    return {name: version(name) for name in libraries}
