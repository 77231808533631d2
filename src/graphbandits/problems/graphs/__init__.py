"""Graph models, which give an instance its feedback graph."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.discovery import kinds_in
from graphbandits.common.values import (
    between,
    boolean,
    display_name,
    loosely_typed,
    mapping,
    swept,
    with_lists,
)
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph, without_loops
from graphbandits.problems.means import Distribution
from graphbandits.problems.parts import Part, parse_kind

if TYPE_CHECKING:
    from graphbandits.problems.instance import Seed
    from graphbandits.problems.problem import Problem

_OPTIONS: dict[str, Any] = {
    "edge_probability": partial(between, low=0, high=1),
    "self_loops": boolean,
}
_NO_STREAM: Any = None  # a stream takes longer to make than a small graph does


@dataclass(frozen=True, eq=False)
class GraphModel(Part):
    """A subclass must give `kind`, `build` and `expected_edges`."""

    defaults: ClassVar[Mapping[str, Any]] = {
        "directed": False,
        "edge_probability": 1,
        "self_loops": True,
    }
    options = ("edge_probability", "self_loops")
    key: ClassVar[str | None] = None  # the key that chooses it in a config, if its name does not
    can_balloon: ClassVar[bool] = False  # whether its arms may arrive one by one
    joins_similar_means: ClassVar[bool] = False  # whether edges join exactly the ε-close means
    states_loops: ClassVar[bool] = False  # whether its source says which arms have self-loops
    is_drawn: ClassVar[bool] = True  # whether the same means may give another seed another graph
    is_constant: ClassVar[bool] = False  # whether all seeds and all means give the same graph
    stores_edges: ClassVar[bool] = True
    # Roughly what it takes to build one stored edge, for a cluster's scheduler:
    seconds_per_edge: ClassVar[float] = 1e-6
    bytes_per_edge: ClassVar[int] = 200

    # With which each edge is there in a round, or the file's column that gives each edge its own.
    edge_probability: float | str | None = None
    self_loops: bool = True  # if false, only an arm with a loop in the graph's source has one

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> Sequence["GraphModel"]:
        """From a config's entry: one model for each combination of the swept parameters."""
        return parse_kind(entry, cls)

    def build(self, problem: "Problem", means: Floats, stream: np.random.Generator) -> Graph:
        raise NotImplementedError

    def draw(self, problem: "Problem", means: Floats, seed: "Seed") -> Graph:
        """Build the graph of a seed, with the self-loops that it is to have."""
        graph = self.build(problem, means, seed.stream("graph") if self.is_drawn else _NO_STREAM)
        problem.check_nodes(len(graph.degrees()))
        return graph if self.self_loops or self.states_loops else without_loops(graph)

    def expected_edges(self, problem: "Problem") -> float:
        """Roughly how many edges there are, whether or not they are stored."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        return f"{super().title.removesuffix('_graph')} graph"

    @property
    def uses_epsilon(self) -> bool:
        return False

    @property
    def directed(self) -> bool:
        return bool(self.value_of("directed"))

    @property
    def is_fixed(self) -> bool:
        """Whether every edge is there in every round."""
        return self.edge_probability in (None, 1)

    @property
    def shared_probability(self) -> float:
        """With which each edge is there in a round. It is 1 if the edges have their own."""
        return 1.0 if isinstance(self.edge_probability, str | None) else self.edge_probability

    def parameter_caption(self, key: str) -> str:
        if key == "directed":
            return "directed" if self.directed else ""
        if key == "self_loops":
            return "no added self-loops" if self.states_loops else "no self-loops"
        return super().parameter_caption(key)

    @property
    def size(self) -> int | None:
        """The number of nodes, if the graph sets it."""
        return None

    def joined(self, distribution: Distribution, arms: int) -> "GraphModel":
        """The model for these arms, if its nodes have names that must be matched to them."""
        return self

    def check(self, problem: "Problem") -> None:
        """Refuse a problem for which the graph cannot be built, before any job."""

    def independent_edge_probability(self, problem: "Problem") -> float | None:
        """p, if the graph is drawn as G(K, p)."""
        return None

    def axis_title(self, parameter: str) -> str:
        return f"{super().axis_title(parameter)} (graph)"


def graph_kinds() -> dict[str, type[GraphModel]]:
    return kinds_in(__name__, GraphModel)


def named_kinds() -> dict[str, type[GraphModel]]:
    """The kinds that a config chooses by name."""
    return {name: kind for name, kind in graph_kinds().items() if not kind.key}


def parse_graph(entry: Any, folder: Path) -> Sequence[GraphModel]:
    """From an entry of `graphs:`. From Python, that or its `graph` may be a library's graph."""
    from graphbandits.problems.graphs.from_file import GraphFile
    from graphbandits.problems.graphs.generated import Generated

    if type(entry) is not dict:
        entry = {"name" if isinstance(entry, str | None) else "graph": entry}
    # A matrix stays an array, but one in a generator's parameters becomes a list, as in a config.
    entry = {key: value if key == "graph" else with_lists(value) for key, value in entry.items()}
    by_key = {kind.key: kind for kind in graph_kinds().values() if kind.key}
    options = mapping(entry, ["name", "label", *_OPTIONS, *by_key], others=True)
    label = options.pop("label", None)
    shared = {key: options.pop(key) for key in _OPTIONS if key in options}
    if "file" in options and _is_word(shared.get("edge_probability")):  # it names a column
        options["edge_probability"] = shared.pop("edge_probability")
    name = str(options.get("name")).strip().lower()
    keyed = [kind for key, kind in by_key.items() if key in options]
    if "graph" in options and not isinstance(options["graph"], str):
        models: Sequence[GraphModel] = [GraphFile.given(**mapping(options, ["graph", "name"]))]
    else:
        models = (keyed[0] if keyed else named_kinds().get(name, Generated)).parse(options, folder)
    sweep = swept({key: value for key, value in shared.items() if value is not None}, _OPTIONS)
    models = [replace(model, **each) for model in models for each in sweep]
    return [model.labelled(label, among=models) for model in models]


def graph_entries(given: Any) -> list[Any]:
    """List the entries that Python code gives for `graphs`. Rows of numbers are one matrix."""
    if not isinstance(given, list | tuple):
        is_listing = isinstance(given, np.ndarray) and (given.ndim == 3 or given.dtype.kind in "OU")
        return list(given) if is_listing else [given]
    is_row = given and isinstance(given[0], list | tuple | np.ndarray) and np.ndim(given[0]) == 1
    return [{"graph": given}] if is_row else list(given)


def _is_word(value: Any) -> bool:
    return isinstance(value, str) and isinstance(loosely_typed(value), str)


def own_graph_name(value: Any) -> str:
    name = display_name(value)
    if name.lower() in named_kinds() or "(" in name:
        raise UserError(
            f"The name '{name}' would be mistaken for a built-in graph or for parameters. "
            "Give yours another `name`, with no brackets."
        )
    return name
