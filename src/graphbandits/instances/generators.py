"""Graphs from NetworkX generators, by name."""

import inspect
import math
from typing import Any

import networkx as nx

from graphbandits.errors import UserError
from graphbandits.instances.choice import Choice
from graphbandits.instances.graphs import Graph, from_pairs, library_pairs, numbered_nodes
from graphbandits.limits import check_size

GENERATORS = {
    name: function
    for name, function in vars(nx.generators).items()
    if callable(function) and not name.startswith("_")
}


def generator_named(name: str) -> str | None:
    """The generator's full name, if there is one: its `_graph` may be left off."""
    plain = name.lower().replace("-", "_")
    return next((full for full in (plain, f"{plain}_graph") if full in GENERATORS), None)


def takes_arms(graph: Choice) -> bool:
    """Whether the generator has an `n` that the number of arms is to fill."""
    return "n" in _parameters(graph) and "n" not in graph.parameters


def generate(graph: Choice, arms: int, seed: int) -> Graph:
    """`graph.data`, if there is any, gives each node's arm."""
    nodes, pairs = library_pairs(_call(graph, arms, seed))
    return from_pairs(nodes, pairs if graph.data is None else graph.data[pairs])


def node_names(graph: Choice, arms: int) -> list[str]:
    return [str(node) for node in numbered_nodes(_call(graph, arms, 0))]


def check_generated_size(graph: Choice, arms: int) -> None:
    """Refuse a graph that is too large, judged by how its edges grow from 300 to 600 nodes."""
    for name, value in graph.parameters.items():
        if isinstance(value, int) and name != "seed":
            check_size("arms", value)
    if arms > 2000 and takes_arms(graph):
        try:
            small, large = (_call(graph, n, 0).number_of_edges() + 1 for n in (300, 600))
        except UserError:  # its other parameters need more nodes than that
            return
        check_size("edges from NetworkX", large * (arms / 600) ** min(math.log2(large / small), 2))


def _parameters(graph: Choice) -> list[str]:
    return list(inspect.signature(GENERATORS[graph.source]).parameters)


def _call(graph: Choice, arms: int, seed: int) -> Any:
    filled = {
        name: value for name, value in (("n", arms), ("seed", seed)) if name in _parameters(graph)
    }
    try:
        result = GENERATORS[graph.source](**{**filled, **graph.parameters})
    except (TypeError, ValueError, nx.NetworkXException) as error:
        own = [p for p in _parameters(graph) if not p.startswith(("backend", "create_using"))]
        raise UserError(
            f"NetworkX refused {graph.label}: {error}. Its parameters: {', '.join(own) or 'none'}."
        ) from None
    if not isinstance(result, nx.Graph):
        raise UserError(f"NetworkX's {graph.source} does not return a graph. Choose another.")
    return result
