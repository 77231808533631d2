"""Checks that an algorithm fits a problem, before anything is run."""

from collections.abc import Sequence

from graphbandits.algorithms import algorithm_of
from graphbandits.common.limits import check_size
from graphbandits.common.values import located
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Instance


def check_fit(cells: Sequence[Cell], hidden_graph: bool = False) -> None:
    """Refuse an algorithm that makes no sense on its problem. Each run checks its own instance."""
    for cell in cells:
        check_cell(cell, hidden_graph)


def check_cell(cell: Cell, hidden_graph: bool, instance: Instance | None = None) -> None:
    """Likewise for one cell. Where only an instance can tell, it is this one, or else seed 0's."""
    algorithm, policy, problem = algorithm_of(cell.policy), cell.policy, cell.problem
    traits = problem.traits if policy.side_observations else problem.traits.without_edges()
    with located("algorithms"):
        if not traits.self_loops or "a complete graph" in algorithm.needs:
            traits = policy.view_of(instance or problem.instance(cell.seed(0))).traits
        algorithm.refuse_unfit(algorithm.briefing(policy.parameters, problem, traits))
        if policy.side_observations:  # or else it is shown a graph with no edges
            _check_use_of_graph(cell, hidden_graph)


def _check_use_of_graph(cell: Cell, hidden_graph: bool) -> None:
    algorithm, problem = algorithm_of(cell.policy), cell.problem
    if hidden_graph and (way := algorithm.asks_about_graph):
        raise UserError(
            f"{algorithm.name} asks about the graph, through {way}, but `hidden_graph` is true. "
            "Take it out."
        )
    if algorithm.takes_matrix:
        with located(f"{algorithm.name} is handed the whole adjacency matrix"):
            check_size("edges in a matrix", problem.graph.expected_edges(problem), roughly=True)
