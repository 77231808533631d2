"""Runs the seeds of some cells, for a job or for `graphbandits.compare`."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from pathlib import Path

import numpy as np

from graphbandits.algorithms import algorithm_of
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.storing import file_name, fingerprint, write_instance
from graphbandits.provenance.code import version
from graphbandits.results.run_files import Runs
from graphbandits.simulation.runner import OnStart, Run, run


def simulate_seeds(
    cells: Sequence[Cell],
    seeds: Iterable[Seed],
    on_start: OnStart | None = None,
    results: Path | None = None,
) -> list[Runs]:
    """Play each seed's instance with each of some cells, which share their problem.

    Nothing is carried from one run to the next. If the runs are for a `results` folder, the
    instances of a user's problem are written there.
    """
    problem, cell = cells[0].problem, cells[0]
    played: list[list[Run]] = [[] for _ in cells]
    digests, files = [], []
    for seed in seeds:
        try:
            instance = problem.instance(seed)
            for cell, runs in zip(cells, played, strict=True):
                runs.append(_run(cell, instance, seed, on_start))
        except Exception as error:
            error.add_note(f"That was seed {seed.run} of {cell.keys}.")
            raise
        if problem.libraries:
            digests.append(instance.digest())
        if problem.is_own:
            files.append(file_name(instance))
            if results:
                write_instance(instance, results, files[-1])
                digests.append(fingerprint(instance))
    return [_together(runs, digests, files) for runs in played]


def _run(cell: Cell, instance: Instance, seed: Seed, on_start: OnStart | None) -> Run:
    algorithm, parameters = algorithm_of(cell.policy), cell.policy.parameters
    if algorithm.runs_python:
        algorithm, parameters = algorithm.fresh(), deepcopy(parameters)
    seen = cell.policy.view_of(instance)
    return run(algorithm, parameters, seen, cell.problem.horizon, seed, on_start=on_start)


def _together(runs: list[Run], digests: list[str], files: list[str]) -> Runs:
    metrics = {name: np.array([each.metrics[name] for each in runs]) for name in runs[0].metrics}
    libraries = "graphbandits", "numpy", "numba", "scipy", "networkx", "pyarrow"
    versions = {name: version(name) for name in libraries}
    seconds = np.array([each.seconds for each in runs])
    return Runs(runs[0].t, metrics, seconds, versions, digests, files)
