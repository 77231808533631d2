"""Checks that a distribution, a graph and a setting fit together, before anything is run."""

from collections.abc import Mapping
from typing import Any

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.common.limits import check_size
from graphbandits.common.values import located
from graphbandits.errors import UserError
from graphbandits.problems.cell import SIDE_OBSERVATIONS
from graphbandits.problems.graphs import GraphModel, named_kinds
from graphbandits.problems.means import Distribution
from graphbandits.problems.problem import Problem
from graphbandits.problems.rewards import RewardModel, reward_model
from graphbandits.problems.settings import Setting


def make_problem(
    setting: Setting,
    distribution: Distribution,
    rewards: RewardModel | None,
    graph: GraphModel,
    epsilon: float | None,
    arms: int | None,
    horizon: int,
) -> Problem:
    """`arms` is used where neither the setting nor the distribution decides their number."""
    rewards = rewards or reward_model(distribution.usual_rewards)
    distribution.check_rewards(rewards)
    if graph.uses_epsilon and epsilon is None:
        raise UserError(f"The graph {graph.full_name} needs ε. Add `epsilons: [0.1]`, say.")
    if setting.ballooning:
        _check_ballooning(distribution, graph, horizon, setting.arms_by(horizon))
    with located("graphs"):
        size = (
            setting.arms_by(horizon)
            if setting.ballooning
            else distribution.size or arms or graph.size
        )
    if size is None:
        raise UserError(f"'{distribution.name}' needs a number of arms. Add `arms: 100`, say.")
    check_size("arms", size)
    check_size("rounds", horizon)
    with located("graphs"):
        graph, epsilon = graph.joined(distribution, size), epsilon if graph.uses_epsilon else None
        problem = Problem(setting, distribution, rewards, graph, epsilon, size, horizon)
        graph.check(problem)
    return problem


def check_fit(
    algorithm: Algorithm, parameters: Mapping[str, Any], problem: Problem, hidden_graph: bool
) -> None:
    """Refuse an algorithm that makes no sense on a problem."""
    if reason := algorithm.refusal(algorithm.briefing(parameters, problem)):
        raise UserError(f"algorithms: {algorithm.name} {reason}. Change its entry, or the problem.")
    if not parameters.get(SIDE_OBSERVATIONS, True):  # it is shown a graph with no edges
        return
    if hidden_graph and (way := algorithm.asks_about_graph):
        raise UserError(
            f"algorithms: {algorithm.name} asks about the graph, through {way}, but `hidden_graph` "
            "is true. Take it out."
        )
    if algorithm.takes_matrix:
        with located(f"algorithms: {algorithm.name} is handed the whole adjacency matrix"):
            check_size("edges in a matrix", problem.graph.expected_edges(problem), roughly=True)


def _check_ballooning(
    distribution: Distribution, graph: GraphModel, horizon: int, arms: int
) -> None:
    if not graph.can_balloon:
        others = [name for name, kind in named_kinds().items() if kind.can_balloon]
        raise UserError(
            f"graphs: {graph.full_name} needs all its arms from the start, so it does not go with "
            f"`setting: ballooning`. Choose from: {', '.join(others)}."
        )
    if distribution.size is not None and arms > distribution.size:
        raise UserError(
            f"horizon: {horizon:,} is too long, as {arms:,} arms arrive by then and "
            f"'{distribution.name}' has {distribution.size:,}. Shorten it."
        )
