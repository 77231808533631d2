"""A graph that is read from a data file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import located, mapping
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import (
    Graph,
    as_library_graph,
    from_pairs,
    is_directed,
    library_pairs,
)
from graphbandits.problems.graphs import GraphModel, own_graph_name
from graphbandits.problems.means import Distribution
from graphbandits.problems.parts import Data
from graphbandits.problems.problem import Problem

if TYPE_CHECKING:
    from graphbandits.inputs.means import Means
    from graphbandits.inputs.named_graph import NamedGraph


@dataclass(frozen=True, eq=False)
class GraphFile(GraphModel):
    """Once it is joined to arms, `data` holds its edges as pairs of arms."""

    kind = key = "file"
    is_drawn = False
    is_constant = states_loops = True

    read: "NamedGraph | None" = None
    nodes: int | None = None  # of a graph that Python code handed over

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> Sequence[GraphModel]:
        from graphbandits.inputs.graphs import GRAPH_KEYS, read_graph
        from graphbandits.inputs.sources import read_once, stem_of

        options = mapping(entry, ["file", "name", *GRAPH_KEYS])
        path = folder / str(options.pop("file"))
        name = own_graph_name(options.pop("name", stem_of(path)))
        read = read_once(read_graph, path, options)
        parameters, column = (
            {"directed": True} if read.directed else {},
            options.get("edge_probability"),
        )
        return [cls(name, parameters, file=path, read=read, edge_probability=column)]

    @classmethod
    def given(cls, graph: Any, name: str = "given") -> GraphModel:
        """From a NetworkX graph, a SciPy sparse matrix or a square array."""
        graph = as_library_graph(graph)
        parameters = {"directed": True} if is_directed(graph) else {}
        nodes, pairs = library_pairs(graph)
        return cls(
            own_graph_name(name), parameters, data=Data.of(pairs.astype(np.int64)), nodes=nodes
        )

    @property
    def size(self) -> int | None:
        return len(self.read.names) if self.read else self.nodes

    def joined(self, distribution: Distribution, arms: int) -> GraphModel:
        if self.read is None:
            if self.nodes != arms:
                raise UserError(
                    f"The graph has {self.nodes:,} nodes, but there are {arms:,} means."
                )
            return self
        with located(self.file):
            listed, keep_loops = bool(distribution.size), not self.self_loops
            data, summary = _join(self.read, distribution.table, listed, arms, keep_loops)
        return replace(self, data=data, summary=summary)

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        return from_pairs(problem.arms, self.values, self.directed, add_loops=self.self_loops)

    def expected_edges(self, problem: Problem) -> float:
        return len(self.values)


@lru_cache(maxsize=8)
def _join(
    graph: "NamedGraph", table: "Means | None", listed: bool, arms: int, keep_loops: bool
) -> tuple[Data, str]:
    """The edges between arms, and what was read in words."""
    from graphbandits.problems.graphs import _joining

    if table and table.ids is not None and (table.ids_named or _joining.joins_by_id(graph, table)):
        arm_of = _joining.arms_by_id(graph, table.ids)
    elif listed:
        arm_of = _joining.arms_by_row(graph, arms, table)
    else:
        arm_of = _joining.arms_in_any_order(graph, arms)
    edges = _joining.edges_between(graph, arm_of, arms, keep_loops)
    return Data.of(edges), _joining.summary(graph, arm_of, edges, arms)
