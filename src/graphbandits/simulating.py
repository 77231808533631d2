"""`graphbandits.simulate` and `graphbandits.repeat`: single runs, played from Python."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from graphbandits import algorithms
from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.files import as_algorithm, from_file
from graphbandits.authoring.own_instances import Instance, checked
from graphbandits.authoring.problem import ProblemFunction
from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.values import between, boolean, located, only, whole
from graphbandits.config.fit import check_cell
from graphbandits.errors import UserError
from graphbandits.problems import instance as playable
from graphbandits.problems.adjacency import similarity
from graphbandits.problems.cell import Cell, Policy
from graphbandits.problems.graphs import parse_graph
from graphbandits.problems.instance import Seed
from graphbandits.problems.making import make_problem
from graphbandits.problems.means.listed import Listed, as_numbers
from graphbandits.problems.own_problem import Family, OwnProblem
from graphbandits.problems.parts import Data
from graphbandits.problems.problem import Problem
from graphbandits.problems.rewards import reward_model
from graphbandits.problems.settings import Setting, parse_setting
from graphbandits.provenance.job import Job
from graphbandits.results.run_files import seeds_in
from graphbandits.simulation.regret import in_every_round
from graphbandits.simulation.run_file import planned_cell, with_code
from graphbandits.simulation.single import run_once
from graphbandits.simulation.stored import run_folder
from graphbandits.simulation.trial import Attempt


def simulate(
    algorithm: str | Path | Algorithm | type,
    means: ArrayLike | Instance,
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
    parameters: Mapping[str, Any] | None = None,
    pulls: bool = False,
    debug: bool = False,
) -> pd.DataFrame:
    """Run one algorithm on one set of arms, and return its cumulative pseudo-regret.

    Args:
        algorithm: a built-in name, the path of a `.py` file, an `@index` or `@algorithm` function,
            or a class with `select` and `update`.
        means: one for each arm. Ballooning arms arrive in this order. Or an `Instance`, which
            then gives the graph and the rewards too.
        epsilon: for the graphs that use it.
        horizon: the number of rounds. With ballooning arms it defaults to as many as they last.
        seed: the same seed gives the same run.
        rewards: "bernoulli", "gaussian", "correlated" or "beta", or an entry such as
            `{"name": "gaussian", "sigma": 1}`.
        graph: an entry of `graphs:` as in a config, a NetworkX graph, a SciPy sparse matrix or a
            square array.
        ballooning: short for `setting="ballooning"`.
        setting: as in a config, such as `{"name": "ballooning", "every": 10, "batch": 5}`.
        hidden_graph: refuse an algorithm that asks about the graph.
        side_observations: if false, the algorithm observes only the arms that it pulls.
        parameters: the algorithm's, such as `{"delta": 0.01}`.
        pulls: return every round, with the index of the pulled mean in a column `arm`.
        debug: run the algorithm's own code uncompiled, so that a debugger can stop in it.

    Returns:
        The columns `t` and `regret`, at a few hundred rounds up to the horizon, and one for each of
        the algorithm's `records`.
    """
    arrivals = _setting(setting, _truth("ballooning", ballooning))
    with located("epsilon"):
        epsilon = None if epsilon is None else between(epsilon, 0)
    with located("seed"):
        seed = whole(seed, least=0)
    if isinstance(means, Instance):
        if not (isinstance(graph, str) and (graph, rewards) == ("similarity", "bernoulli")):
            raise UserError("The Instance gives the graph and the rewards. Leave those out.")
        problem, played = _given_instance(means, arrivals, epsilon, horizon, seed)
    else:
        problem = _listed_problem(_checked(means), arrivals, rewards, graph, epsilon, horizon)
        played = problem.instance(Seed(0, seed))
    chosen = _algorithm(algorithm)
    policy = Policy(
        chosen.name,
        side_observations=_truth("side_observations", side_observations),
        parameters=_parameters(chosen, parameters or {}),
        file=chosen.file if chosen.code else None,
        loaded=chosen,
    )
    cell = Cell(policy, problem, master_seed=0, seeds=1)
    check_cell(cell, _truth("hidden_graph", hidden_graph), played)
    return _play(Attempt(cell, seed, played), pulls, debug)


def _listed_problem(
    means: Floats, setting: Setting, rewards: Any, graph: Any, epsilon: float | None, horizon: Any
) -> Problem:
    if setting.ballooning and horizon is None:
        horizon = len(means) // setting.batch * setting.every
    with located("horizon"):
        horizon = whole(horizon)
    with located("graph"):
        model = only(list(parse_graph(graph, Path())), "simulate")
    if model.uses_epsilon and epsilon is None:
        raise UserError(f"The graph {model.full_name} needs ε. Pass `epsilon=0.1`, say.")
    if not isinstance(rewards, str | dict):
        raise UserError("For a table of rewards, pass graphbandits.Instance(means, graph, table).")
    listed = Listed("means", data=Data.of(means))
    return make_problem(setting, listed, reward_model(rewards), model, epsilon, None, horizon)


def _given_instance(
    given: Instance, setting: Setting, epsilon: float | None, horizon: Any, seed: int
) -> tuple[Problem, playable.Instance]:
    """Check it, and make a problem that stands for it."""
    with located("horizon"):
        sizes = {"epsilon": epsilon, "arms": None, "horizon": whole(horizon)}
    played, _ = checked(given, setting, sizes, Seed(0, seed), Path())
    return OwnProblem.like(played, Family("instance"), sizes), played


def repeat(
    run_file: str | Path, *, seed: int, pulls: bool = False, debug: bool = False
) -> pd.DataFrame:
    """Repeat one run of the workflow, with your files as they are now.

    Args:
        run_file: the file under `results/runs/` that the job made, or failed to make.
        seed: the run's number within its cell.
        pulls: as for `simulate`.
        debug: as for `simulate`.

    Returns:
        What `simulate` returns.
    """
    path = Path(run_file).absolute()
    if len(path.parents) < 3 or path.parents[1].name != "runs" or not seeds_in(path):
        raise UserError(f"{run_file} is not a file under a results folder's runs/.")
    cell = planned_cell(Job.read(path.parents[2], path), path.parents[2])
    if Path(run_folder(cell)).name != path.parent.name:
        raise UserError(
            f"{run_file} is from another version of graphbandits or of its libraries, in which a "
            "seed may give another run. Repeat it with that version, or run the workflow again."
        )
    with located("seed"):
        seed = whole(seed, least=0)
    return _play(Attempt.of(with_code(cell, may_differ=True), seed), pulls, debug)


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


def _play(attempt: Attempt, pulls: Any, debug: Any) -> pd.DataFrame:
    pulls, horizon = _truth("pulls", pulls), attempt.cell.problem.horizon
    if pulls:
        check_size("recorded pulls", horizon)
    result = run_once(attempt, pulls, _truth("debug", debug))
    if not pulls:
        shown = {name: values for name, values in result.metrics.items() if name != "best_share"}
        return pd.DataFrame({"t": result.t, **shown})
    regret = in_every_round(attempt.instance, result.pulls)
    return pd.DataFrame({"t": np.arange(1, horizon + 1), "regret": regret, "arm": result.pulls})


def _algorithm(given: Any) -> Algorithm:
    if not isinstance(given, str | Path):
        return as_algorithm(given)
    is_file = str(given).endswith(".py")
    return from_file(Path(given)) if is_file else algorithms.named(str(given))


def _truth(name: str, value: Any) -> bool:
    with located(name):
        return boolean(value)


def _setting(given: Any, ballooning: bool) -> Setting:
    usual = "ballooning" if ballooning else "stationary"
    setting = only(parse_setting(usual if given is None else given), "setting")
    if ballooning and not setting.ballooning:
        raise UserError(f"`ballooning` is true, but the setting is {setting.name}. Leave one out.")
    return setting


def _parameters(algorithm: Algorithm, given: Mapping[str, Any]) -> dict[str, Any]:
    """As a config's would be parsed, but for a list, which sweeps nothing here."""
    values = {}
    for name, value in given.items():
        algorithm.check_parameter(name)
        with located(name):
            values[name] = algorithm.parse_parameter(name, value)
    return values


def _checked(means: ArrayLike) -> Floats:
    if isinstance(means, ProblemFunction):
        raise UserError("That is a problem. Call it to get one Instance, or give it to `compare`.")
    array, _ = as_numbers(means, "means")
    if array.ndim != 1:
        raise UserError(f"means has the shape {array.shape}. Give a flat list, one for each arm.")
    return array
