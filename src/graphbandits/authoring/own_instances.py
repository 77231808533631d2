"""`graphbandits.Instance`, which a user's problem returns, and the checks on it."""

from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.values import boolean, located, one_of, only, with_lists
from graphbandits.errors import UserError
from graphbandits.problems import instance as playable
from graphbandits.problems.graphs import GraphModel, parse_graph
from graphbandits.problems.making import make_problem
from graphbandits.problems.means.listed import Listed, as_numbers
from graphbandits.problems.parts import Data
from graphbandits.problems.rewards import RewardModel, reward_model
from graphbandits.problems.rewards._table import Table
from graphbandits.problems.settings import Setting
from graphbandits.problems.traits import BEST_ARM, EACH_ROUND, TIE


@dataclass(frozen=True)
class Instance:
    """The arms, the graph and the rewards of one seed, for K arms and T rounds.

    Args:
        means: with the shape (K,), or (T, K) if they change by round. Regret is counted on these.
        graph: a NetworkX graph, a SciPy sparse matrix, a square array or an entry of a config's
            `graphs`. Row j of a matrix marks the arms that a pull of j observes. By default there
            are no edges.
        rewards: an entry of a config's `rewards`, or every reward in an array of the shape (T, K).
            By default they are Bernoulli.
        against: what regret is counted against if the means change: "best-arm" for the best single
            arm over the rounds so far, or "each-round" for the best arm of each round.
        self_loops: if false, an arm observes itself only where the graph has a loop.
    """

    means: ArrayLike
    graph: Any = None
    rewards: Any = None
    _: KW_ONLY
    against: str | None = None
    self_loops: bool = True


def checked(
    given: Any, setting: Setting, sizes: Mapping[str, Any], seed: playable.Seed, folder: Path
) -> tuple[playable.Instance, GraphModel]:
    """Turn what a problem returned into the instance that is played, and give its graph's model.

    `sizes` has `epsilon`, `arms` and `horizon`. The path of a graph's file starts from `folder`.
    """
    if not isinstance(given, Instance):
        raise UserError(f"It returned a {type(given).__name__}. Return a graphbandits.Instance.")
    means, by_round, extremes = _means(given, sizes["arms"], sizes["horizon"])
    _check_labels(given)
    rewards, table = _rewards(given, (sizes["horizon"], len(means)), by_round)
    graph = _graph(given, folder)
    if by_round is not None and (graph.uses_epsilon or setting.ballooning):
        what = "`setting: ballooning`" if setting.ballooning else f"The graph {graph.full_name}"
        raise UserError(f"{what} needs means that stay the same, but these change by round.")
    if rewards.is_stochastic:
        Listed("the instance", data=Data.of(extremes)).check_rewards(rewards)
    # The means have been checked, and a table's range says nothing of them.
    listed, any_rewards = Listed("means", data=Data.of(means)), reward_model("gaussian")
    epsilon, horizon = sizes["epsilon"], sizes["horizon"]
    instance = make_problem(setting, listed, any_rewards, graph, epsilon, None, horizon).instance(
        seed
    )
    against = _against(given, means_change=by_round is not None)
    changes: Any = {"means_by_round": by_round, "table": table, "against": against}
    return replace(instance, rewards=rewards, **changes), graph


def _check_labels(given: Instance) -> None:
    """Arms are matched by position, so pandas' labels must not say otherwise."""
    ours, theirs = (getattr(each, "axes", [[]])[-1] for each in (given.means, given.rewards))
    if set(ours) == set(theirs) and list(ours) != list(theirs):
        raise UserError("`means` and `rewards` have the same arms in different orders. Sort both.")


def _means(given: Instance, arms: int | None, horizon: int) -> tuple[Floats, Floats | None, Floats]:
    """Return each arm's average mean, the means by round if they change, and the two extremes."""
    means, extremes = _array("means", given.means)
    shape = means.shape
    if (
        means.ndim not in (1, 2)
        or shape[:-1] not in [(), (horizon,)]
        or arms not in (None, shape[-1])
    ):
        size = "K" if arms is None else arms
        raise UserError(
            f"`means` has the shape {shape}. Give ({size},), or ({horizon}, {size}) if they "
            "change, with a row for each round and a column for each arm."
        )
    if means.ndim == 1:
        return means, None, extremes
    averages = np.einsum("tk->k", means) / horizon
    best = averages.max()
    return np.where(best - averages <= TIE * abs(extremes).max(), best, averages), means, extremes


def _rewards(
    given: Instance, shape: tuple[int, int], means_by_round: Floats | None
) -> tuple[RewardModel, Floats | None]:
    """Return the reward model, and the table unless the model gives it."""
    if isinstance(given.rewards, str | dict | None):
        try:
            return reward_model(with_lists(given.rewards or "bernoulli")), None
        except UserError as error:
            raise UserError(
                f"{error} For any other law, give a table of the shape {shape}."
            ) from None
    table, (lowest, highest) = _array("rewards", given.rewards)
    if table.shape != shape:
        raise UserError(
            f"`rewards` has the shape {table.shape}. Give {shape}, with a row for each round and a "
            "column for each arm. The function may take `horizon` to know the number of rounds."
        )
    is_the_means = means_by_round is not None and np.array_equal(table, means_by_round)
    is_in_unit_interval = bool(lowest >= 0 and highest <= 1)
    model = Table(
        Table.kind, {"in_unit_interval": is_in_unit_interval, "is_the_means": is_the_means}
    )
    return model, None if is_the_means else table


def _array(name: str, values: Any) -> tuple[Floats, Floats]:
    """Return the values as the engine takes them, and the lowest and the highest."""
    with located(name):
        check_size("entries in a table", getattr(values, "size", 0))
    array, extremes = as_numbers(values, name)
    check_size("entries in a table", array.size)
    return np.require(array, requirements=["C", "W"]), extremes


def _graph(given: Instance, folder: Path) -> GraphModel:
    entry = "empty" if given.graph is None else given.graph
    with located("graph"):
        graph = only(list(parse_graph(entry, folder)), "graph")
    with located("self_loops"):
        return graph if boolean(given.self_loops) else replace(graph, self_loops=False)


def _against(given: Instance, means_change: bool) -> str:
    """Where the means stay the same, so do the two kinds of regret."""
    if given.against is None and means_change:
        raise UserError(
            f'The means change, so say which regret is meant: against="{BEST_ARM}" for the best '
            f'single arm, or against="{EACH_ROUND}" for the best arm of each round.'
        )
    with located("against"):
        against = one_of(given.against or BEST_ARM, [BEST_ARM, EACH_ROUND], "kind of regret")
    return against if means_change else ""
