"""Finds and calls NetworkX's generators. NetworkX is slow to import, so that is put off."""

import inspect
from collections.abc import Mapping
from functools import cache
from typing import Any

from graphbandits.errors import UserError


@cache
def generators() -> dict[str, Any]:
    """By name. Those for bipartite graphs have `bipartite.` in front, as in NetworkX's manual."""
    import networkx as nx

    names = nx.bipartite.generators.__all__
    two_sided = {f"bipartite.{name}": getattr(nx.bipartite, name) for name in names}
    found = {name: f for name, f in vars(nx.generators).items() if not name.startswith("_")}
    found = {name: function for name, function in found.items() if callable(function)}
    return found | {"complete_bipartite_graph": nx.complete_bipartite_graph} | two_sided


def generator_named(name: str) -> str | None:
    """The generator's exact name. Letter case, and a last `_graph`, make no difference."""
    exact, plain = {n.lower(): n for n in generators()}, name.strip().lower().replace("-", "_")
    return exact.get(plain) or exact.get(f"{plain}_graph")


@cache
def parameter_names(source: str) -> list[str]:
    parameters = inspect.signature(generators()[source]).parameters
    return [name for name in parameters if not name.startswith(("backend", "create_using"))]


def generate(source: str, arguments: Mapping[str, Any], seed: int) -> Any:
    """Call a generator. `seed` is used if it takes one, and `arguments` has none."""
    import networkx as nx

    options = dict(arguments)
    if "seed" in parameter_names(source) and options.get("seed") is None:
        options["seed"] = seed
    signature = inspect.signature(generators()[source]).parameters.values()
    starred = [p.name for p in signature if p.kind is p.VAR_POSITIONAL and p.name in options]
    try:
        graph = generators()[source](*(options.pop(starred[0]) if starred else ()), **options)
    except MemoryError:
        raise
    except Exception as error:
        names = ", ".join(parameter_names(source)) or "none"
        raise UserError(f"NetworkX refused it: {error}. Its parameters: {names}.") from None
    if not isinstance(graph, nx.Graph):
        raise UserError(f"NetworkX's {source} does not return a graph. Choose another.")
    return graph
