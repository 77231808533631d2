"""Generous estimates of a job's time and memory.

They set what it asks of a cluster, which jobs are packed and go first, and the time that is left.
"""

import math
from dataclasses import dataclass

from graphbandits.algorithms import algorithm_of
from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Request

_SMALL_SECONDS, _SMALL_MEGABYTES = 2, 100  # of work that is not worth a scheduler's while
_START_MINUTES, _START_MEGABYTES = 5, 1000  # for Python, its libraries and compiling
_MARGIN = 3  # how many times slower than estimated a node may be


@dataclass(frozen=True)
class Estimate:
    """What one run of a cell takes, beyond starting up."""

    seconds: float
    megabytes: float

    @classmethod
    def of(cls, cell: Cell) -> "Estimate":
        problem, graph, algorithm = cell.problem, cell.problem.graph, algorithm_of(cell.policy)
        edges = graph.expected_edges(problem)
        each = problem.rewards.seconds_per_observation
        if not graph.is_fixed:
            each += 5e-9
        elif graph.stores_edges:
            each += 1e-9
        observing = 2 * edges / problem.arms * each
        slow = (
            algorithm.why_slow(algorithm.briefing(cell.policy.parameters, problem))
            if cell.policy.source
            else ""
        )
        choosing = problem.arms * (1e-8 if algorithm.scans_arms or slow else 1e-11)
        if not algorithm.is_compiled:  # plain Python may call any library
            choosing = 2e-4 + 100 * choosing
        if not graph.is_fixed and algorithm.scans_arms and algorithm.asks_about_graph:
            choosing += edges * 1e-8
        seconds = problem.horizon * (1e-6 + observing + choosing) + problem.arms * 1e-5 + 1e-3
        size = 400.0 * problem.arms
        if graph.stores_edges:
            seconds += edges * graph.seconds_per_edge
            size += edges * graph.bytes_per_edge
        if algorithm.takes_matrix:  # it may well solve a programme
            seconds += edges * 1e-6
            size += edges * 400
        return cls(seconds, size / 1e6)

    @classmethod
    def behind(cls, requests: list[Request]) -> "Estimate":
        """Of these jobs, one after another."""
        megabytes = max(request.megabytes for request in requests) - _START_MEGABYTES
        return cls(sum(request.seconds for request in requests), megabytes)

    def request(self, runs: int) -> Request:
        return Request(
            minutes=math.ceil(_START_MINUTES + _MARGIN * runs * self.seconds / 60),
            megabytes=math.ceil(_START_MEGABYTES + self.megabytes),
            is_small=runs * self.seconds < _SMALL_SECONDS and self.megabytes < _SMALL_MEGABYTES,
            seconds=runs * self.seconds,
        )


def bounds_request(cells: list[Cell]) -> Request:
    """The bounds build every instance again, one at a time."""
    problems = {cell.problem: cell.seeds for cell in sorted(cells, key=lambda cell: cell.seeds)}
    seconds = sum(
        seeds * problem.graph.expected_edges(problem) * problem.graph.seconds_per_edge
        for problem, seeds in problems.items()
        if problem.graph.stores_edges
    )
    megabytes = max(Estimate.of(cell).request(1).megabytes for cell in cells)
    return Request(math.ceil(30 + _MARGIN * seconds / 60), megabytes)
