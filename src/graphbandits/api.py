"""The functions that simulate from Python, without the workflow."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from graphbandits import algorithms
from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.files import as_algorithm, from_file
from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.values import between, boolean, located, one_of, only, whole
from graphbandits.config.fit import check_fit
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import similarity
from graphbandits.problems.cell import KEYS, Cell, Policy
from graphbandits.problems.graphs import parse_graph
from graphbandits.problems.making import make_problem
from graphbandits.problems.means.listed import Listed, as_numbers
from graphbandits.problems.parts import Data
from graphbandits.problems.rewards import reward_model
from graphbandits.problems.settings import Setting, parse_setting
from graphbandits.provenance.job import Job
from graphbandits.results.experiment import Results
from graphbandits.results.manifest import Manifest
from graphbandits.results.run_files import seeds_in
from graphbandits.results.sweeps import differing_keys
from graphbandits.simulation.regret import in_every_round
from graphbandits.simulation.run_file import planned_cell, with_code
from graphbandits.simulation.single import run_once
from graphbandits.simulation.stored import check_same_instance, run_folder
from graphbandits.simulation.trial import Attempt
from graphbandits.theory.facts import Facts
from graphbandits.theory.own_bounds import StoredInstance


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
    parameters: Mapping[str, Any] | None = None,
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
    means = _checked(means)
    arrivals = _setting(setting, _truth("ballooning", ballooning))
    if arrivals.ballooning and horizon is None:
        horizon = len(means) // arrivals.batch * arrivals.every
    with located("horizon"):
        horizon = whole(horizon)
    with located("epsilon"):
        epsilon = None if epsilon is None else between(epsilon, 0)
    with located("graph"):
        model = only(list(parse_graph(graph, Path())), "simulate")
    if model.uses_epsilon and epsilon is None:
        raise UserError(f"The graph {model.full_name} needs ε. Pass `epsilon=0.1`, say.")
    listed = Listed("means", data=Data.of(means))
    problem = make_problem(arrivals, listed, reward_model(rewards), model, epsilon, None, horizon)
    chosen = _algorithm(algorithm)
    policy = Policy(
        chosen.name,
        side_observations=_truth("side_observations", side_observations),
        parameters=_parameters(chosen, parameters or {}),
        file=chosen.file if chosen.code else None,
        loaded=chosen,
    )
    cell = Cell(policy, problem, master_seed=0, seeds=1)
    check_fit([cell], _truth("hidden_graph", hidden_graph))
    return _play(cell, seed, pulls, debug)


def instance(results: str | Path | Results, *, seed: int, **keys: Any) -> StoredInstance:
    """Give the instance on which a run was played.

    Args:
        results: an experiment's folder, such as "results/figure1", or what `compare` returned.
        seed: the run's number.
        **keys: values of the results' key columns, such as `epsilon=0.1`, which pick one problem
            if the experiment has several. The parameters of your own problem serve too.

    Returns:
        An object with `means`, `gaps`, `graph` (a SciPy sparse matrix), `edge_probabilities`,
        `epsilon`, `alpha`, `gamma`, `alpha_range` and `gamma_range`.
    """
    results = results if isinstance(results, Results) else Results(Manifest.read(Path(results)))
    cells = results.manifest.cells
    for key, value in keys.items():
        names = [cell.problem.distribution.stated | cell.keys for cell in cells]
        choices = dict.fromkeys([*KEYS, *(name for each in names for name in each)])
        known = [each.get(key if key in choices else one_of(key, choices, "key")) for each in names]
        cells = [cell for cell, own in zip(cells, known, strict=True) if own == value]
        if not cells:
            raise UserError(
                f"No run has {key}={value!r}. Choose from: {list(dict.fromkeys(known))}."
            )
    differing = [key for key in differing_keys(cells) if key != "algorithm"]
    if differing:
        example = f"{differing[0]}={cells[0].keys[differing[0]]!r}"
        raise UserError(
            f"Its problems differ in {', '.join(differing)}. Pick one, as in {example}."
        )
    cell = max(cells, key=lambda cell: cell.seeds)
    with located("seed"):
        seed = whole(seed, least=0)
    if seed >= cell.seeds:
        raise UserError(f"There is no seed {seed}: they are 0 to {cell.seeds - 1}.")
    facts = Facts(
        results.problem_played_by(cells), cell.seed(seed), np.array([cell.problem.horizon])
    )
    if cell.problem.libraries:
        check_same_instance(cell, seed, facts.instance, results.runs_of(cell))
    sees_neighbours = any(each.policy.side_observations for each in cells)
    return StoredInstance(facts if sees_neighbours else facts.without_edges)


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
    return _play(with_code(cell, may_differ=True), seed, pulls, debug)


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


def _play(cell: Cell, seed: Any, pulls: Any, debug: Any) -> pd.DataFrame:
    pulls, horizon = _truth("pulls", pulls), cell.problem.horizon
    if pulls:
        check_size("recorded pulls", horizon)
    with located("seed"):
        seed = whole(seed, least=0)
    attempt = Attempt.of(cell, seed)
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
    array = as_numbers(means, "means")
    if array.ndim != 1:
        raise UserError(f"means has the shape {array.shape}. Give a flat list, one for each arm.")
    return array
