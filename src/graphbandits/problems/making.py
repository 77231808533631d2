"""Makes a problem of a distribution, a graph and a setting, if they fit together."""

from graphbandits.common.limits import check_size
from graphbandits.common.values import located
from graphbandits.errors import UserError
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
        if not graph.self_loops:  # then its edges are listed, whatever its kind
            check_size("edges in a matrix", graph.expected_edges(problem), roughly=True)
    return problem


def _check_ballooning(
    distribution: Distribution, graph: GraphModel, horizon: int, arms: int
) -> None:
    if not graph.can_balloon:
        others = [name for name, kind in named_kinds().items() if kind.can_balloon]
        raise UserError(
            f"graphs: {graph.full_name} needs all its arms from the start, so it does not go with "
            f"`setting: ballooning`. Choose from: {', '.join(others)}."
        )
    if not graph.self_loops:
        raise UserError(
            "graphs: with `self_loops: false`, an arm may arrive that no other observes, so it "
            "does not go with `setting: ballooning`."
        )
    if distribution.size is not None and arms > distribution.size:
        raise UserError(
            f"horizon: {horizon:,} is too long, as {arms:,} arms arrive by then and "
            f"'{distribution.name}' has {distribution.size:,}. Shorten it."
        )
