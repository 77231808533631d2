"""A generous estimate of a run's time and memory, from its sizes alone."""

from dataclasses import dataclass

from graphbandits.algorithms import algorithm_of
from graphbandits.problems.cell import Cell


@dataclass(frozen=True)
class Estimate:
    """What one run of a cell takes, beyond starting up."""

    seconds: float
    megabytes: float

    @classmethod
    def of(cls, cell: Cell, edges: float | None = None) -> "Estimate":
        """The graph model is asked for the number of `edges`, if that is not known."""
        problem, graph, algorithm = cell.problem, cell.problem.graph, algorithm_of(cell.policy)
        edges = graph.expected_edges(problem) if edges is None else edges
        each = problem.rewards.seconds_per_observation
        if not problem.traits.is_fixed:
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
        if not problem.traits.is_fixed and algorithm.scans_arms and algorithm.asks_about_graph:
            choosing += edges * 1e-8
        seconds = problem.horizon * (1e-6 + observing + choosing) + problem.arms * 1e-5 + 1e-3
        size = 400.0 * problem.arms
        if problem.traits.against or not problem.traits.rewards.is_stochastic:  # it has tables
            seconds += problem.horizon * problem.arms * 1e-7
            size += problem.horizon * problem.arms * 50
        if graph.stores_edges or not graph.self_loops:
            seconds += edges * graph.seconds_per_edge
            size += edges * graph.bytes_per_edge
        if algorithm.takes_matrix:  # it may well solve a programme
            seconds += edges * 1e-6
            size += edges * 400
        return cls(seconds, size / 1e6)
