"""`graphbandits.simulate`: one run, from Python."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from graphbandits import catalogue
from graphbandits.arrays import Floats
from graphbandits.config.distributions import listed
from graphbandits.config.graphs import GraphEntry, parse_graph
from graphbandits.config.problems import check_fit, make_problem
from graphbandits.config.values import between, located, one_of, whole
from graphbandits.engine.algorithm import Algorithm
from graphbandits.engine.rewards import MODELS
from graphbandits.engine.runner import run
from graphbandits.errors import UserError
from graphbandits.instances.choice import Choice
from graphbandits.instances.graphs import library_pairs, similarity
from graphbandits.instances.instance import Seed
from graphbandits.limits import check_size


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
    if callable(algorithm):
        raise UserError("That function is not yet an algorithm. Put @algorithm above it.")
    if not isinstance(algorithm, Algorithm):
        own = str(algorithm).endswith(".py")
        algorithm = (
            catalogue.from_file(Path(algorithm), afresh=True)
            if own
            else catalogue.named(str(algorithm))
        )
    means = _checked(means)
    with located("horizon"):
        horizon = whole(len(means) if ballooning and horizon is None else horizon)
        check_size("recorded pulls", horizon * pulls)
    with located("epsilon"):
        epsilon = None if epsilon is None else between(epsilon, 0)
    with located("seed"):
        streams = Seed(0, whole(seed, least=0))
    entry = _graph(graph, len(means))
    if entry.uses_epsilon and epsilon is None:
        raise UserError(f"The graph {entry.choice.label} needs ε. Pass `epsilon=0.1`, say.")
    distribution = listed("means", means, one_of(rewards, MODELS, "reward model"))
    setting = "ballooning" if ballooning else "stationary"
    problem = make_problem(setting, distribution, None, entry, epsilon, None, horizon)
    check_fit(algorithm, problem)

    instance = problem.instance(streams)
    result = run(
        algorithm, parameters or {}, instance, horizon, streams, keep_pulls=pulls, debug=debug
    )
    if not pulls:
        return pd.DataFrame({"t": result.t, "regret": result.regret})
    best = np.maximum.accumulate(instance.means) if ballooning else means.max()
    regret = np.cumsum(best - means[result.pulls])
    return pd.DataFrame({"t": np.arange(1, horizon + 1), "regret": regret, "arm": result.pulls})


def similarity_graph(means: ArrayLike, epsilon: float) -> Any:
    """The graph that `simulate` calls "similarity", as a SciPy matrix with a full diagonal."""
    with located("epsilon"):
        return similarity(_checked(means), between(epsilon, 0)).matrix()


def _checked(means: ArrayLike) -> Floats:
    try:
        array = np.asarray(means, float)
    except (TypeError, ValueError) as error:
        raise UserError(f"means: {error}. Give a list of numbers.") from None
    if array.ndim != 1 or not array.size:
        raise UserError(f"means has the shape {array.shape}. Give a flat list, one for each arm.")
    for arm in np.flatnonzero(~np.isfinite(array))[:1]:
        raise UserError(f"means[{arm}] is {array[arm]}. Every mean must be finite.")
    return array


def _graph(graph: Any, arms: int) -> GraphEntry:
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
    return GraphEntry(Choice("that you gave", "file", data=pairs))
