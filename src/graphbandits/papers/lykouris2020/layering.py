"""The layering of Lykouris, Tardos and Wali (Definition 3.1)."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import Any

from graphbandits.errors import UserError
from graphbandits.problems.adjacency import as_library_graph, is_directed


def layers(graph: Any, pulls: Iterable[Hashable]) -> list[int]:
    """The layer of each pull, from 1: the lowest that holds neither its arm nor a neighbour.

    Args:
        graph: a NetworkX graph, a SciPy sparse matrix or a square array.
        pulls: the pulled arms in order, as nodes of the graph or as rows of the matrix.

    Returns:
        One layer for each pull.
    """
    import networkx as nx

    graph = as_library_graph(graph)
    if is_directed(graph):
        raise UserError("Layers are defined for undirected graphs, and this one is directed.")
    if not isinstance(graph, nx.Graph):
        graph = nx.from_scipy_sparse_array(graph)
    observed_in: dict[Hashable, set[int]] = defaultdict(set)
    lowest_free: dict[Hashable, int] = defaultdict(lambda: 1)
    placed = []
    for arm in pulls:
        if arm not in graph:
            raise UserError(f"The pull {arm!r} is not a node of the graph.")
        while lowest_free[arm] in observed_in[arm]:
            lowest_free[arm] += 1
        placed.append(lowest_free[arm])
        for observed in (arm, *graph[arm]):
            observed_in[observed].add(placed[-1])
    return placed
