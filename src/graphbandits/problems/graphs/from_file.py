"""A graph that is read from a data file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import located, mapping
from graphbandits.problems.adjacency import Graph, from_pairs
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

    read: "NamedGraph | None" = None

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> Sequence[GraphModel]:
        from graphbandits.inputs.graphs import GRAPH_KEYS, read_graph
        from graphbandits.inputs.once import read_once
        from graphbandits.inputs.sources import stem_of

        options = mapping(entry, ["file", "name", *GRAPH_KEYS])
        path = folder / str(options.pop("file"))
        name = own_graph_name(options.pop("name", stem_of(path)))
        return [cls(name, file=path, read=read_once(read_graph, path, options))]

    @property
    def size(self) -> int | None:
        return len(self.read.names) if self.read else None

    def joined(self, distribution: Distribution, arms: int) -> GraphModel:
        if self.read is None:
            return self
        with located(self.file):
            data, summary = _join(self.read, distribution.table, bool(distribution.size), arms)
        return replace(self, data=data, summary=summary)

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        return from_pairs(problem.arms, self.values)

    def expected_edges(self, problem: Problem) -> float:
        return len(self.values)


@lru_cache(maxsize=8)
def _join(graph: "NamedGraph", table: "Means | None", listed: bool, arms: int) -> tuple[Data, str]:
    """The edges between arms, and what was read in words."""
    if table and table.ids is not None:
        arm_of = graph.arms_by_id(table.ids)
    else:
        arm_of = graph.arms_by_row(arms, table) if listed else graph.arms_in_any_order(arms)
    edges = graph.edges_between(arm_of, arms)
    degrees = np.bincount(edges.ravel(), minlength=arms)
    summary = (
        f"{arms:,} nodes, {len(edges):,} edges, {(degrees == 0).sum():,} isolated nodes, degrees "
        f"from {degrees.min():,} to {degrees.max():,} (read as {graph.read_as})"
    )
    return Data.of(edges), summary
