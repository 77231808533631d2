"""Graphs from NetworkX's generators, by name."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import located, loosely_typed, mapping, swept
from graphbandits.errors import UserError, suggest
from graphbandits.problems.adjacency import Graph, from_pairs, library_pairs
from graphbandits.problems.graphs import GraphModel, _networkx, named_kinds, own_graph_name
from graphbandits.problems.means import Distribution
from graphbandits.problems.parts import Data
from graphbandits.problems.problem import Problem

if TYPE_CHECKING:
    from graphbandits.problems.graphs._sizes import Size


class Generated(GraphModel):
    """`source` names the generator. `data`, if there is any, gives each node's arm."""

    kind = key = "networkx"
    libraries = ("networkx",)
    states_loops = True
    seconds_per_edge, bytes_per_edge = 6e-6, 600

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> Sequence[GraphModel]:
        options = mapping(entry, ["name", "networkx"], others=True)
        name = options.pop("name", None)
        typed = str(options.pop("networkx", name))
        source = _networkx.generator_named(typed)
        if source is None and (
            Path(typed).suffix[1:].isalpha() and not typed.startswith("bipartite.")
        ):
            raise UserError(f"There is no graph '{typed}'. For a file, write {{file: {typed}}}.")
        if source is None:
            raise UserError(
                f"There is no graph or NetworkX generator '{typed}'. "
                f"{suggest(typed, [*named_kinds(), *_networkx.generators()])} "
                f"Built in: {', '.join(named_kinds())}."
            )
        combinations = swept(options, dict.fromkeys(options, loosely_typed))
        return [cls(own_graph_name(name or source), chosen, source) for chosen in combinations]

    @property
    def is_constant(self) -> bool:  # type: ignore[override]
        takes_seed = "seed" in _networkx.parameter_names(self.source)
        return not takes_seed or self.parameters.get("seed") is not None

    @property
    def size(self) -> int | None:
        return None if self._takes_arms else self._measured(0).nodes

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        arguments = self._arguments(problem.arms)
        with located(self.full_name):
            graph = _networkx.generate(self.source, arguments, int(stream.integers(2**32)))
        nodes, pairs = library_pairs(graph)
        directed = self.directed and graph.is_directed()
        pairs = self.values[pairs] if self.data else pairs
        return from_pairs(nodes, pairs, directed, add_loops=self.self_loops)

    def expected_edges(self, problem: Problem) -> float:
        return self._measured(problem.arms).edges

    def check(self, problem: Problem) -> None:
        problem.check_nodes(self._measured(problem.arms).nodes)

    def joined(self, distribution: Distribution, arms: int) -> GraphModel:
        is_directed = self._measured(arms).directed
        if self.directed and not is_directed:
            raise UserError(f"NetworkX's {self.source} is undirected. Leave `directed` out.")
        stated = {"directed": True} if is_directed else {}
        return replace(self, parameters=stated | dict(self.parameters))._placed(distribution, arms)

    def _placed(self, distribution: Distribution, arms: int) -> GraphModel:
        """The nodes join the arms by id if the ids name them, and by row if no id does."""
        table = distribution.table
        if table is None:
            return self
        from graphbandits.inputs.named_graph import NamedGraph
        from graphbandits.inputs.names import names_of
        from graphbandits.problems.graphs import _joining

        if table.ids is None and not any(_joining.id_like_columns(table)):
            return self
        nodes = NamedGraph(
            names_of(self._measured(arms, with_names=True).names), np.empty((0, 2), int)
        )
        with located(self.full_name):
            if table.ids is None:
                _joining.check_join_by_row(nodes, np.arange(len(nodes.names)), table)
            elif _joining.joins_by_id(nodes, table):
                return replace(self, data=Data.of(_joining.arms_by_id(nodes, table.ids)))
        return self

    @property
    def _takes_arms(self) -> bool:
        """Whether the generator has an `n` that the number of arms is to fill."""
        return "n" in _networkx.parameter_names(self.source) and "n" not in self.parameters

    def _arguments(self, arms: int) -> dict[str, Any]:
        given = dict(self.parameters)
        if "directed" not in _networkx.parameter_names(self.source):
            given.pop("directed", None)
        return ({"n": arms} if self._takes_arms else {}) | given

    def _measured(self, arms: int, with_names: bool = False) -> "Size":
        from graphbandits.problems.graphs._sizes import measured_size

        filled = f" with n = {arms:,}, the number of arms" if self._takes_arms else ""
        with located(self.full_name + filled):
            return measured_size(self.source, self._arguments(arms), with_names)
