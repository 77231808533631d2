"""Generous estimates of a job's time and memory.

They set what it asks of a cluster, which jobs are packed and go first, and the time that is left.
"""

import math

from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Request
from graphbandits.simulation.estimates import Estimate

_SMALL_SECONDS, _SMALL_MEGABYTES = 2, 100  # of work that is not worth a scheduler's while
_START_MINUTES, _START_MEGABYTES = 5, 1000  # for Python, its libraries and compiling
_MARGIN = 3  # how many times slower than estimated a node may be


def request_for(estimate: Estimate, runs: int) -> Request:
    seconds = runs * estimate.seconds
    return Request(
        minutes=math.ceil(_START_MINUTES + _MARGIN * seconds / 60),
        megabytes=math.ceil(_START_MEGABYTES + estimate.megabytes),
        is_small=seconds < _SMALL_SECONDS and estimate.megabytes < _SMALL_MEGABYTES,
        seconds=seconds,
    )


def joint_request(requests: list[Request]) -> Request:
    """For these jobs, one after another."""
    megabytes = max(request.megabytes for request in requests) - _START_MEGABYTES
    return request_for(Estimate(sum(request.seconds for request in requests), megabytes), 1)


def bounds_request(cells: list[Cell]) -> Request:
    """The bounds build every instance again, one at a time."""
    problems = {cell.problem: cell.seeds for cell in sorted(cells, key=lambda cell: cell.seeds)}
    seconds = sum(
        seeds * problem.graph.expected_edges(problem) * problem.graph.seconds_per_edge
        for problem, seeds in problems.items()
        if problem.graph.stores_edges
    )
    megabytes = max(request_for(Estimate.of(cell), 1).megabytes for cell in cells)
    return Request(math.ceil(30 + _MARGIN * seconds / 60), megabytes)
