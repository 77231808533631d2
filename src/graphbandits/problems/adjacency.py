"""Graphs, in memory linear in their edges. A self-loop is an edge like any other."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from graphbandits.common.arrays import Floats, Int32s, Ints
from graphbandits.common.limits import check_size
from graphbandits.errors import UserError


@dataclass(frozen=True)
class Slices:
    """A graph with no stored edges: arm `order[i]` observes `order[starts[i]:stops[i]]`."""

    order: Ints
    starts: Ints
    stops: Ints
    directed: ClassVar[bool] = False
    chances: ClassVar[None] = None
    self_loops: ClassVar[bool] = True

    @classmethod
    def from_stops(cls, order: Ints, stops: Ints) -> "Slices":
        """The starts follow from the stops, so rounding cannot make an edge go one way only."""
        starts = np.bincount(stops, minlength=len(order)).cumsum()[: len(order)]
        return cls(order, starts, stops)

    @property
    def stored_edges(self) -> int:
        return 0

    @cached_property
    def entries(self) -> int:
        """The sum of the sizes of all neighbourhoods."""
        return int((self.stops - self.starts).sum())

    def degrees(self) -> Ints:
        """The size of each arm's neighbourhood."""
        degrees = np.empty_like(self.order)
        degrees[self.order] = self.stops - self.starts
        return degrees

    def pairs(self) -> Ints:
        sizes = self.stops - self.starts
        check_size("edges", (int(sizes.sum()) - len(sizes)) // 2)
        columns = np.arange(sizes.sum()) + np.repeat(self.stops - np.cumsum(sizes), sizes)
        return np.c_[np.repeat(self.order, sizes), self.order[columns]]

    def matrix(self) -> Any:
        from scipy.sparse import coo_array

        pairs = self.pairs()
        return coo_array((np.ones(len(pairs), bool), tuple(pairs.T))).tocsr()


@dataclass(frozen=True)
class Sparse:
    """Any graph: arm i observes `edges[offsets[i]:offsets[i + 1]]`, which ascend."""

    offsets: Ints
    edges: Int32s
    directed: bool = False
    chances: Floats | None = None  # for each entry of `edges`, of being there in a round
    self_loops: bool = True  # whether every arm has one

    def pairs(self) -> Ints:
        return np.c_[np.repeat(np.arange(len(self.offsets) - 1), self.degrees()), self.edges]

    @cached_property
    def reversed(self) -> "Sparse":
        arms = len(self.offsets) - 1
        return from_pairs(arms, self.pairs()[:, ::-1], directed=True, add_loops=False)

    @property
    def stored_edges(self) -> int:
        return self.entries // 2

    @property
    def entries(self) -> int:
        return int(self.offsets[-1])

    def degrees(self) -> Ints:
        return np.diff(self.offsets)

    def matrix(self) -> Any:
        from scipy.sparse import csr_array

        shape = (len(self.offsets) - 1,) * 2
        return csr_array((np.ones(len(self.edges), bool), self.edges, self.offsets), shape)


class BitRows(Sparse):
    """A dense undirected graph: arm i observes j if bit j of `rows[i]` is set.

    Its `edges` are listed only if somebody asks.
    """

    rows: Int32s

    def __init__(self, rows: Int32s) -> None:
        degrees = np.bitwise_count(rows.view(np.uint32)).sum(axis=1, dtype=np.int64)
        vars(self).update(rows=rows, offsets=np.r_[0, np.cumsum(degrees)])

    @cached_property
    def edges(self) -> Int32s:
        bits = (np.unpackbits(row.view(np.uint8), bitorder="little") for row in self.rows)
        return np.concatenate([np.flatnonzero(each.view(bool)).astype(np.int32) for each in bits])


Graph = Slices | Sparse


def reach(means: Floats, epsilon: float) -> float:
    """The largest difference that counts as less than ε.

    One within rounding error of ε counts as ε, so that means typed exactly ε apart are never
    neighbours. The engine and the bounds share this one test.
    """
    return float(max(epsilon - 8 * np.finfo(float).eps * max(np.abs(means).max(), epsilon), 0))


def similarity(means: Floats, epsilon: float) -> Slices:
    """Join the arms whose means differ by less than ε."""
    order = np.argsort(means)
    if not np.diff(means[order]).all():  # the quick sort orders ties differently on each processor
        order = np.argsort(means, kind="stable")
    if epsilon == 0:
        return Slices.from_stops(order, np.arange(1, len(means) + 1))
    farthest = means[order] + reach(means, epsilon)
    return Slices.from_stops(order, np.searchsorted(means[order], farthest, side="right"))


def shuffled(means: Floats, epsilon: float, stream: np.random.Generator) -> Slices:
    """The similarity graph with the arms dealt out to its nodes at random."""
    graph = similarity(means, epsilon)
    return Slices(stream.permutation(len(means)), graph.starts, graph.stops)


def cliques(arms: int, count: int) -> Slices:
    """`count` disjoint cliques of consecutive arms, whose sizes differ by at most one."""
    clique = np.arange(arms) * count // arms
    return Slices.from_stops(np.arange(arms), np.searchsorted(clique, clique, side="right"))


def without_loops(graph: Graph) -> Sparse:
    """The same graph, in which no arm observes itself."""
    pairs = graph.pairs()
    pairs = pairs[pairs[:, 0] != pairs[:, 1] if graph.directed else pairs[:, 0] < pairs[:, 1]]
    return from_pairs(len(graph.degrees()), pairs, graph.directed, add_loops=False)


def from_pairs(arms: int, pairs: Any, directed: bool = False, add_loops: bool = True) -> Sparse:
    """From rows (j, i), which mean that a pull of j observes i. Repeats do not matter.

    A third column gives each edge's chance of being there in a round. Without `add_loops`, only
    the arms that have a row (i, i) observe themselves.
    """
    check_size("edges", len(pairs))
    rows = pairs if directed else np.r_[pairs, pairs[:, [1, 0, *range(2, pairs.shape[1])]]]
    loops = np.arange(arms if add_loops else 0) * (arms + 1)
    keys = np.r_[loops, rows[:, 0].astype(np.int64) * arms + rows[:, 1].astype(np.int64)]
    chances = None
    if pairs.shape[1] > 2:
        keys, firsts = np.unique(keys, return_index=True)
        chances = np.r_[np.ones(len(loops)), rows[:, 2]][firsts]
    else:
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
    offsets = np.searchsorted(keys, np.arange(arms + 1) * arms)
    self_loops = add_loops or int((keys % (arms + 1) == 0).sum()) == arms
    return Sparse(offsets, (keys % arms).astype(np.int32), directed, chances, self_loops)


def numbered_nodes(graph: Any) -> list[Any]:
    """A NetworkX graph's nodes in the order of their arms.

    They ascend if they are whole numbers, even as text: NetworkX reads a file's numbers as text.
    """
    if all(re.fullmatch(r"-?\d+(\.0*)?", str(node)) for node in graph):
        return sorted(graph, key=lambda node: int(str(node).partition(".")[0]))
    return list(graph)


def weighted_edges(graph: Any) -> list[tuple[Any, Any]]:
    """A NetworkX graph's edges, but for those whose weight is 0. GML calls the weight `value`."""
    edges = []
    for a, b, data in graph.edges(data=True):
        weight = data.get("weight", data.get("value"))
        if weight != weight:
            raise UserError(
                f"The edge from {a} to {b} has the weight NaN. Give 0 for no edge, or else 1."
            )
        if weight not in (0, "0"):
            edges.append((a, b))
    return edges


def as_library_graph(graph: Any) -> Any:
    """Return a NetworkX graph as it is, and any square matrix as a SciPy sparse one."""
    if hasattr(graph, "is_directed"):
        return graph
    from scipy.sparse import csr_array, issparse

    try:
        matrix = graph if issparse(graph) else np.asarray(graph, float)
    except (TypeError, ValueError):
        raise UserError(
            f"The graph is a {type(graph).__name__} that holds no matrix of numbers. Give a "
            "NetworkX graph, a SciPy sparse matrix or a square array."
        ) from None
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise UserError(f"The adjacency matrix has shape {matrix.shape}. It must be square.")
    matrix = csr_array(matrix)
    if np.isnan(matrix.data).any():
        raise UserError("The adjacency matrix holds NaN. Put 0 where there is no edge, or else 1.")
    return matrix != 0


def is_directed(graph: Any) -> bool:
    """Of what `as_library_graph` returns."""
    return bool(graph.is_directed() if hasattr(graph, "is_directed") else (graph != graph.T).nnz)


def library_pairs(graph: Any) -> tuple[int, Ints]:
    """The number of nodes and the edges of a NetworkX graph or a SciPy sparse matrix."""
    if hasattr(graph, "tocsr"):
        return graph.shape[0], np.c_[(graph.tocsr() != 0).nonzero()]
    number = {node: i for i, node in enumerate(numbered_nodes(graph))}
    pairs = np.array([(number[a], number[b]) for a, b in weighted_edges(graph)], int)
    return len(graph), pairs.reshape(-1, 2)
