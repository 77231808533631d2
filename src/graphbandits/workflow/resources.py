"""Generous estimates of a job's time and memory, for a cluster's scheduler."""

import math

from graphbandits import catalogue
from graphbandits.cells import Cell
from graphbandits.config.problems import expected_edges


def seconds_per_run(cell: Cell) -> float:
    problem, edges = cell.problem, expected_edges(cell.problem)
    # An algorithm that leaves the search to a `highest_` verb looks at few arms in a round.
    imported = catalogue.chosen(cell.algorithm).py_func.__globals__
    quick = not cell.algorithm.source and any(name.startswith("highest_") for name in imported)
    observation = {"beta": 1e-7, "correlated": 5e-9}.get(problem.rewards, 1e-9)
    a_round = (
        1e-6 + 2 * edges / problem.arms * observation + problem.arms * (1e-10 if quick else 1e-8)
    )
    return problem.horizon * a_round + problem.arms * 1e-5 + stored_edges(cell) * 1e-7


def stored_edges(cell: Cell) -> float:
    sliced = cell.problem.graph.kind in ("similarity", "shuffled", "empty", "complete", "cliques")
    return (
        0
        if sliced and not catalogue.chosen(cell.algorithm).prepare
        else expected_edges(cell.problem)
    )


def minutes(seconds: float, attempt: int) -> int:
    """With time to compile. Each retry asks for four times as much."""
    return int(math.ceil(5 + 3 * seconds / 60) * 4 ** (attempt - 1))


def megabytes(cell: Cell, attempt: int) -> int:
    """Each retry asks for twice as much."""
    an_edge = 30 if cell.problem.graph.kind == "random" else 400
    needed = 1000 + (400 * cell.problem.arms + an_edge * stored_edges(cell)) / 1e6
    return int(math.ceil(needed) * 2 ** (attempt - 1))
