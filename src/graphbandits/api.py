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
from graphbandits.common.values import between, located, one_of, only, whole
from graphbandits.config.problems import check_fit, make_problem
from graphbandits.engine.algorithm import Algorithm
from graphbandits.engine.runner import run
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import similarity
from graphbandits.problems.cell import KEYS, SIDE_OBSERVATIONS
from graphbandits.problems.graphs import parse_graph
from graphbandits.problems.instance import Seed
from graphbandits.problems.means.listed import Listed
from graphbandits.problems.parts import Data
from graphbandits.problems.problem import Problem
from graphbandits.problems.rewards import reward_model
from graphbandits.problems.settings import parse_setting
from graphbandits.results.manifest import Manifest
from graphbandits.theory.facts import Facts
from graphbandits.theory.own_bounds import InstanceView
from graphbandits.workflow.job import Job, stage_digest
from graphbandits.workflow.stages import planned_cell


def simulate(
    algorithm: str | Path | Algorithm | type,
    means: ArrayLike,
    *,
    epsilon: float | None = None,
    horizon: float | None = None,
    seed: int = 0,
    rewards: Any = "bernoulli",
    graph: Any = "similarity",
    ballooning: bool = False,
    setting: Any = None,
    hidden_graph: bool = False,
    side_observations: bool = True,
    parameters: Mapping[str, float] | None = None,
    pulls: bool = False,
    debug: bool = False,
) -> pd.DataFrame:
    """Run one algorithm on one set of arms, and return its cumulative pseudo-regret.

    Args:
        algorithm: a built-in name, the path of a `.py` file, an `@index` or `@algorithm` function,
            or a class with `select` and `update`.
        means: one for each arm. Ballooning arms arrive in this order.
        epsilon: for the graphs that use it.
        horizon: the number of rounds. With ballooning arms it defaults to as many as they last.
        seed: the same seed gives the same run.
        rewards: "bernoulli", "gaussian", "correlated" or "beta", or an entry such as
            `{"name": "gaussian", "sigma": 1}`.
        graph: an entry of `graphs:` as in a config, a NetworkX graph or a SciPy sparse matrix.
        ballooning: short for `setting="ballooning"`.
        setting: as in a config, such as `{"name": "ballooning", "every": 10, "batch": 5}`.
        hidden_graph: refuse an algorithm that asks about the graph.
        side_observations: if false, the algorithm observes only the arms that it pulls.
        parameters: the algorithm's, such as `{"delta": 0.01}`.
        pulls: return every round, with the index of the pulled mean in a column `arm`.
        debug: run the algorithm's own code uncompiled, so that a debugger can stop in it.

    Returns:
        The columns `t` and `regret`, at a few hundred rounds up to the horizon.
    """
    means = _checked(means)
    arrivals = only(
        parse_setting(setting or ("ballooning" if ballooning else "stationary")), "setting"
    )
    if arrivals.ballooning and horizon is None:
        horizon = len(means) // arrivals.batch * arrivals.every
    with located("horizon"):
        horizon = whole(horizon)
    with located("epsilon"):
        epsilon = None if epsilon is None else between(epsilon, 0)
    with located("seed"):
        streams = Seed(0, whole(seed, least=0))
    with located("graph"):
        model = only(list(parse_graph(graph, Path())), "simulate")
    if model.uses_epsilon and epsilon is None:
        raise UserError(f"The graph {model.full_name} needs ε. Pass `epsilon=0.1`, say.")
    listed = Listed("means", data=Data.of(means))
    problem = make_problem(arrivals, listed, reward_model(rewards), model, epsilon, None, horizon)
    chosen, values = (
        _algorithm(algorithm),
        {SIDE_OBSERVATIONS: side_observations, **(parameters or {})},
    )
    check_fit(chosen, values, problem, hidden_graph)
    return _play(chosen, values, problem, streams, pulls, debug)


def instance(folder: str | Path, *, seed: int, **keys: Any) -> InstanceView:
    """Rebuild the instance on which a stored run was played.

    Args:
        folder: the experiment's folder, such as "results/figure1".
        seed: the run's number.
        **keys: values of the results' key columns, such as `epsilon=0.1`, which pick one problem
            if the experiment has several.

    Returns:
        An object with `means`, `gaps`, `graph` (a SciPy sparse matrix), `epsilon`, `alpha` and
        `gamma`.
    """
    cells = Manifest.read(Path(folder)).cells
    for key, value in keys.items():
        known = [cell.keys[one_of(key, KEYS, "key")] for cell in cells]
        cells = [cell for cell, own in zip(cells, known, strict=True) if own == value]
        if not cells:
            raise UserError(
                f"No run has {key}={value!r}. Choose from: {list(dict.fromkeys(known))}."
            )
    differing = [k for k in KEYS if k != "algorithm" and len({cell.keys[k] for cell in cells}) > 1]
    if differing:
        example = f"{differing[0]}={cells[0].keys[differing[0]]!r}"
        raise UserError(
            f"Its problems differ in {', '.join(differing)}. Pick one, as in {example}."
        )
    cell = max(cells, key=lambda cell: cell.seeds)
    if whole(seed, least=0) >= cell.seeds:
        raise UserError(f"There is no seed {seed}: they are 0 to {cell.seeds - 1}.")
    return InstanceView(Facts(cell.problem, cell.seed(int(seed)), np.array([cell.problem.horizon])))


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
    job = Job.read(path.parents[2], path)
    if job.code != stage_digest("simulate"):
        raise UserError(
            f"{run_file} is from another version of graphbandits or of its libraries, in which a "
            "seed may give another run. Repeat it with that version, or run the workflow again."
        )
    cell = planned_cell(job, path.parents[2])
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
        epsilon = between(epsilon, 0)
    return similarity(_checked(means), epsilon).matrix()


def _play(
    algorithm: Algorithm,
    parameters: Mapping[str, float],
    problem: Problem,
    seed: Seed,
    pulls: bool,
    debug: bool,
) -> pd.DataFrame:
    if pulls:
        check_size("recorded pulls", problem.horizon)
    instance, horizon = problem.instance(seed), problem.horizon
    result = run(algorithm, parameters, instance, horizon, seed, keep_pulls=pulls, debug=debug)
    if not pulls:
        return pd.DataFrame({"t": result.t, "regret": result.regret})
    means = instance.means
    arrived = problem.setting.arms_by(np.arange(1, horizon + 1))
    best = np.maximum.accumulate(means)[arrived - 1] if problem.ballooning else means.max()
    regret = np.cumsum(best - means[result.pulls])
    return pd.DataFrame({"t": np.arange(1, horizon + 1), "regret": regret, "arm": result.pulls})


def _algorithm(given: Any) -> Algorithm:
    if not isinstance(given, str | Path):
        return algorithms.as_algorithm(given)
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
