"""A graph that is read from a data file."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import boolean, located, mapping
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph, from_pairs
from graphbandits.problems.graphs import GraphModel, own_graph_name
from graphbandits.problems.means import Distribution
from graphbandits.problems.parts import Data
from graphbandits.problems.problem import Problem


@dataclass(frozen=True, eq=False)
class GraphFile(GraphModel):
    """Once it is joined to arms, `data` holds its edges as pairs of arms."""

    kind = key = "file"

    edges: Any = None
    file: Path | None = None

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> Sequence[GraphModel]:
        from graphbandits.inputs.edge_lists import read_edges

        options = mapping(entry, ["file", "name", "header"])
        path, header = folder / str(options["file"]), options.get("header")
        edges = read_edges(path, None if header is None else boolean(header))
        return [cls(own_graph_name(options.get("name", path.stem)), edges=edges, file=path)]

    @property
    def size(self) -> int | None:
        from graphbandits.inputs.edge_lists import nodes_of

        with located(self.file):
            return len(nodes_of(self.edges))

    def joined(self, distribution: Distribution, arms: int) -> GraphModel:
        from graphbandits.inputs.edge_lists import join, nodes_of

        if self.data:
            return self
        with located(self.file):
            nodes = [] if distribution.arm_ids else nodes_of(self.edges)
            if distribution.arm_ids:
                ids, fix = distribution.arm_ids, "Add it to the file of means, or delete the edge."
            elif distribution.size:
                ids = [str(arm) for arm in range(arms)]
                fix = f"With no `id` column, the means are those of the nodes 0 to {arms - 1}."
                if "0" not in nodes and set(nodes) <= set(ids):
                    raise UserError(f"There is no node 0, so the nodes may count from 1. {fix}")
            else:  # the means are drawn, so any order will do
                ids, fix = nodes[:arms], f"Set `arms` to {len(nodes):,} or more, or leave it out."
            return replace(self, data=Data.of(join(self.edges, ids, fix)))

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        return from_pairs(problem.arms, self.values)

    def expected_edges(self, problem: Problem) -> float:
        return len(self.values)
