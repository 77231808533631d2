"""Graphs in which every arm is its own neighbour, in memory linear in their edges."""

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

    @classmethod
    def from_stops(cls, order: Ints, stops: Ints) -> "Slices":
        """The starts follow from the stops, so rounding cannot make an edge go one way only."""
        starts = np.bincount(stops, minlength=len(order)).cumsum()[: len(order)]
        return cls(order, starts, stops)

    @property
    def stored_edges(self) -> int:
        return 0

    def degrees(self) -> Ints:
        """The size of each arm's neighbourhood."""
        degrees = np.empty_like(self.order)
        degrees[self.order] = self.stops - self.starts
        return degrees

    def matrix(self) -> Any:
        from scipy.sparse import coo_array

        sizes = self.stops - self.starts
        check_size("edges", (int(sizes.sum()) - len(sizes)) // 2)
        columns = np.arange(sizes.sum()) + np.repeat(self.stops - np.cumsum(sizes), sizes)
        pairs = np.repeat(self.order, sizes), self.order[columns]
        return coo_array((np.ones(len(columns), bool), pairs)).tocsr()


@dataclass(frozen=True)
class Sparse:
    """Any graph: arm i observes `edges[offsets[i]:offsets[i + 1]]`, which ascend."""

    offsets: Ints
    edges: Int32s
    directed: bool = False
    chances: Floats | None = None  # for each entry of `edges`, of being there in a round

    def pairs(self) -> Ints:
        return np.c_[np.repeat(np.arange(len(self.offsets) - 1), self.degrees()), self.edges]

    def reversed(self) -> "Sparse":
        return from_pairs(len(self.offsets) - 1, self.pairs()[:, ::-1], directed=True)

    @property
    def stored_edges(self) -> int:
        return int(self.offsets[-1]) // 2

    def degrees(self) -> Ints:
        return np.diff(self.offsets)

    def matrix(self) -> Any:
        from scipy.sparse import csr_array

        return csr_array((np.ones(len(self.edges), bool), self.edges, self.offsets))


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


def from_pairs(arms: int, pairs: Any, directed: bool = False) -> Sparse:
    """From rows (j, i), which mean that a pull of j observes i. Repeats and loops do not matter.

    A third column gives each edge's chance of being there in a round.
    """
    check_size("edges", len(pairs))
    rows = pairs if directed else np.r_[pairs, pairs[:, [1, 0, *range(2, pairs.shape[1])]]]
    keys = np.r_[
        np.arange(arms) * (arms + 1),
        rows[:, 0].astype(np.int64) * arms + rows[:, 1].astype(np.int64),
    ]
    chances = None
    if pairs.shape[1] > 2:
        keys, firsts = np.unique(keys, return_index=True)
        chances = np.r_[np.ones(arms), rows[:, 2]][firsts]
    else:
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
    offsets = np.searchsorted(keys, np.arange(arms + 1) * arms)
    return Sparse(offsets, (keys % arms).astype(np.int32), directed, chances)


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


def is_directed(graph: Any) -> bool:
    """Of a NetworkX graph or a square SciPy sparse matrix. Anything else is refused."""
    if hasattr(graph, "is_directed"):
        return bool(graph.is_directed())
    if not hasattr(graph, "tocsr"):
        raise UserError(
            f"The graph is a {type(graph).__name__}. Give a NetworkX graph or "
            "a SciPy sparse matrix."
        )
    if graph.shape[0] != graph.shape[-1]:
        raise UserError(f"The adjacency matrix has shape {graph.shape}. It must be square.")
    if (graph.tocsr().data != graph.tocsr().data).any():
        raise UserError("The adjacency matrix holds NaN. Put 0 where there is no edge, or else 1.")
    pattern = graph.tocsr() != 0
    return bool((pattern != pattern.T).nnz)


def library_pairs(graph: Any) -> tuple[int, Ints]:
    """The number of nodes and the edges of a NetworkX graph or a SciPy sparse matrix."""
    if hasattr(graph, "tocsr"):
        return graph.shape[0], np.c_[(graph.tocsr() != 0).nonzero()]
    number = {node: i for i, node in enumerate(numbered_nodes(graph))}
    pairs = np.array([(number[a], number[b]) for a, b in weighted_edges(graph)], int)
    return len(graph), pairs.reshape(-1, 2)
