"""The functions that simulate from Python, without the workflow."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from graphbandits import algorithms
from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.values import between, located, whole
from graphbandits.config.problems import check_fit, make_problem
from graphbandits.engine.algorithm import Algorithm
from graphbandits.engine.runner import run
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import library_pairs, similarity
from graphbandits.problems.graphs import GraphModel, parse_graph
from graphbandits.problems.graphs.from_file import GraphFile
from graphbandits.problems.instance import Seed
from graphbandits.problems.means.listed import Listed
from graphbandits.problems.parts import Data
from graphbandits.problems.problem import Problem
from graphbandits.problems.rewards import reward_model
from graphbandits.problems.settings import BALLOONING, STATIONARY
from graphbandits.workflow.job import Job
from graphbandits.workflow.stages import planned_cell


def simulate(
    algorithm: str | Path | Algorithm,
    means: ArrayLike,
    *,
    epsilon: float | None = None,
    horizon: float | None = None,
    seed: int = 0,
    rewards: str = "bernoulli",
    graph: Any = "similarity",
    ballooning: bool = False,
    parameters: Mapping[str, float] | None = None,
    pulls: bool = False,
    debug: bool = False,
) -> pd.DataFrame:
    """Run one algorithm on one set of arms, and return its cumulative pseudo-regret.

    Args:
        algorithm: a built-in name, the path of a `.py` file, or an `@algorithm` function.
        means: one for each arm. With `ballooning` they arrive in this order, one each round.
        epsilon: for the graphs that use it.
        horizon: the number of rounds. With `ballooning` it defaults to the number of means.
        seed: the same seed gives the same run.
        rewards: "bernoulli", "gaussian", "correlated" or "beta".
        graph: an entry of `graphs:` as in a config, a NetworkX graph or a SciPy sparse matrix.
        parameters: the algorithm's, such as `{"delta": 0.01}`.
        pulls: return every round, with the index of the pulled mean in a column `arm`.
        debug: run the algorithm's own code uncompiled, so that a debugger can stop in it.

    Returns:
        The columns `t` and `regret`, at a few hundred rounds up to the horizon.
    """
    means = _checked(means)
    with located("horizon"):
        horizon = whole(len(means) if ballooning and horizon is None else horizon)
    with located("epsilon"):
        epsilon = None if epsilon is None else between(epsilon, 0)
    with located("seed"):
        streams = Seed(0, whole(seed, least=0))
    model = _graph(graph, len(means))
    if model.uses_epsilon and epsilon is None:
        raise UserError(f"The graph {model.full_name} needs ε. Pass `epsilon=0.1`, say.")
    setting, listed = BALLOONING if ballooning else STATIONARY, Listed("means", data=Data.of(means))
    problem = make_problem(setting, listed, reward_model(rewards), model, epsilon, None, horizon)
    return _play(_algorithm(algorithm), parameters or {}, problem, streams, pulls, debug)


def repeat(
    run_file: str | Path, *, seed: int, pulls: bool = False, debug: bool = False
) -> pd.DataFrame:
    """Repeat one run of the workflow, with the algorithm's file as it is now.

    Args:
        run_file: the file under `results/runs/` that the job made, or failed to make.
        seed: the run's number within its cell.
        pulls: as for `simulate`.
        debug: as for `simulate`.

    Returns:
        What `simulate` returns.
    """
    path = Path(run_file).absolute()
    if len(path.parents) < 3:
        raise UserError(f"{run_file} is not a file under a results folder's runs/.")
    cell = planned_cell(Job.read(path.parents[2], path), path.parents[2])
    algorithm, streams = algorithms.algorithm_of(cell.policy), cell.seed(whole(seed, least=0))
    return _play(algorithm, cell.policy.parameters, cell.problem, streams, pulls, debug)


def similarity_graph(means: ArrayLike, epsilon: float) -> Any:
    """Make the graph that `simulate` calls "similarity".

    Args:
        means: one for each arm.
        epsilon: two arms are neighbours if their means differ by less than this.

    Returns:
        The adjacency matrix as a SciPy sparse array of booleans, with a full diagonal.
    """
    with located("epsilon"):
        return similarity(_checked(means), between(epsilon, 0)).matrix()


def _play(
    algorithm: Algorithm,
    parameters: Mapping[str, float],
    problem: Problem,
    seed: Seed,
    pulls: bool,
    debug: bool,
) -> pd.DataFrame:
    check_fit(algorithm, problem)
    if pulls:
        check_size("recorded pulls", problem.horizon)
    instance, horizon = problem.instance(seed), problem.horizon
    result = run(algorithm, parameters, instance, horizon, seed, keep_pulls=pulls, debug=debug)
    if not pulls:
        return pd.DataFrame({"t": result.t, "regret": result.regret})
    means = instance.means
    best = np.maximum.accumulate(means) if problem.ballooning else means.max()
    regret = np.cumsum(best - means[result.pulls])
    return pd.DataFrame({"t": np.arange(1, horizon + 1), "regret": regret, "arm": result.pulls})


def _algorithm(given: str | Path | Algorithm) -> Algorithm:
    if isinstance(given, Algorithm):
        return given
    if callable(given):
        raise UserError("That function is not yet an algorithm. Put @algorithm above it.")
    is_file = str(given).endswith(".py")
    return algorithms.from_file(Path(given)) if is_file else algorithms.named(str(given))


def _checked(means: ArrayLike) -> Floats:
    try:
        array = np.asarray(means, float)
    except (TypeError, ValueError) as error:
        raise UserError(f"means: {error}. Give a list of numbers.") from None
    if array.ndim != 1 or not array.size:
        raise UserError(f"means has the shape {array.shape}. Give a flat list, one for each arm.")
    if not np.isfinite(array).all():
        arm = np.isfinite(array).argmin()
        raise UserError(f"means[{arm}] is {array[arm]}. Every mean must be finite.")
    return array


def _graph(graph: Any, arms: int) -> GraphModel:
    if isinstance(graph, str) or type(graph) is dict:
        with located("graph"):
            entry, *others = parse_graph(graph, Path())
        if others:
            raise UserError("graph: one run cannot sweep a parameter. Give it a single value.")
        return entry
    nodes, pairs = library_pairs(graph)
    if nodes != arms:
        raise UserError(
            f"The graph has {nodes:,} nodes, but there are {arms:,} means. Make them equal."
        )
    return GraphFile("that you gave", data=Data.of(pairs))
