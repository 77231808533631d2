"""Checks that a distribution, a graph and a setting fit together, before anything is run."""

import math

import numpy as np

from graphbandits.config.distributions import Distribution
from graphbandits.config.graphs import GROWING, GraphEntry
from graphbandits.engine.algorithm import Algorithm
from graphbandits.errors import UserError
from graphbandits.instances.instance import Seed
from graphbandits.instances.problem import Problem
from graphbandits.limits import check_size


def make_problem(
    setting: str,
    distribution: Distribution,
    rewards: str | None,
    graph: GraphEntry,
    epsilon: float | None,
    arms: int | None,
    horizon: int,
) -> Problem:
    """`rewards` and `arms` are used where the distribution does not set its own."""
    choice, ballooning = distribution.choice, setting == "ballooning"
    rewards = (
        distribution.rewards or rewards or ("gaussian" if choice.kind == "normal" else "bernoulli")
    )
    distribution.check_rewards(rewards)
    if graph.uses_epsilon and epsilon is None:
        raise UserError(f"The graph {graph.choice.label} needs ε. Add `epsilons: [0.1]`, say.")
    if ballooning and graph.choice.kind not in GROWING:
        raise UserError(
            f"graphs: {graph.choice.label} cannot grow with `setting: ballooning`. "
            f"Choose from: {', '.join(GROWING)}."
        )
    if ballooning and choice.data is not None and horizon > len(choice.data):
        raise UserError(
            f"horizon: {horizon:,} is too long, as one arm arrives each round and '{choice.name}' "
            f"has {len(choice.data):,}. Give at most that."
        )

    own = None if choice.data is None else len(choice.data)
    size = horizon if ballooning else own or arms or graph.own_size()
    if size is None:
        raise UserError(f"'{choice.name}' needs a number of arms. Add `arms: 100`, say.")
    check_size("arms", size)
    check_size("rounds", horizon)
    epsilon = epsilon if graph.uses_epsilon else None
    problem = Problem(
        setting, choice, rewards, graph.joined(distribution, size), epsilon, size, horizon
    )
    _check_graph(problem)
    return problem


def check_fit(algorithm: Algorithm, problem: Problem) -> None:
    if problem.ballooning and algorithm.stationary_only:
        raise UserError(
            f"algorithms: {algorithm.name} needs all its arms from the start. "
            "Take it out, or use `setting: stationary`."
        )
    if algorithm.prepare:  # it is handed every edge
        check_size("edges", expected_edges(problem))


def expected_edges(problem: Problem) -> float:
    """Roughly, whether or not they are stored."""
    graph, pairs = problem.graph, math.comb(problem.arms, 2)
    if graph.kind in ("random", "similarity", "shuffled"):
        drawn = problem.distribution.kind not in ("listed", "one-best")
        means = np.empty(0) if drawn else problem.means(Seed(0, 0))  # a law needs no sample
        return pairs * problem.edge_probability(means)
    if graph.kind in ("complete", "cliques"):
        return pairs / graph.parameters.get("count", 1)
    return len(np.asarray(graph.data)) if graph.kind == "file" else problem.arms * 10


def _check_graph(problem: Problem) -> None:
    graph = problem.graph
    if graph.kind == "random":
        check_size("edges", expected_edges(problem))
    if graph.kind == "cliques" and graph.parameters["count"] > problem.arms:
        raise UserError(f"graphs: {graph.label} has only {problem.arms} arms. Lower the count.")
    if graph.kind == "networkx":
        from graphbandits.instances.generators import check_generated_size

        check_generated_size(graph, problem.arms)
        problem.instance(Seed(0, 0))
