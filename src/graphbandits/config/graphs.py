"""The entries of `graphs:`."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.config.algorithms import combinations
from graphbandits.config.distributions import Distribution
from graphbandits.config.edge_lists import Edge, join, nodes_of, read_edges
from graphbandits.config.values import (
    between,
    display_name,
    located,
    loosely_typed,
    mapping,
    one_of,
    several,
    whole,
)
from graphbandits.errors import UserError, suggest
from graphbandits.instances.choice import Choice

GROWING = ("similarity", "empty", "complete")
_BUILT_IN: dict[str, dict[str, Any]] = {
    "similarity": {},
    "shuffled": {},
    "random": {
        "p": lambda value: between(value, 0, 1),
        "formula": lambda value: one_of(value, ["correct", "printed"], "formula"),
    },
    "empty": {},
    "complete": {},
    "star": {},
    "cliques": {"count": whole},
}


@dataclass(frozen=True)
class GraphEntry:
    choice: Choice
    edges: list[Edge] | None = None  # from a file, not yet joined to arms
    file: Path | None = None

    @property
    def uses_epsilon(self) -> bool:
        kind = self.choice.kind
        return kind in ("similarity", "shuffled", "random") and "p" not in self.choice.parameters

    def own_size(self) -> int | None:
        """The number of nodes, if the graph sets it."""
        if self.choice.kind == "networkx":
            from graphbandits.instances.generators import check_generated_size, generate, takes_arms

            check_generated_size(self.choice, 0)
            return None if takes_arms(self.choice) else len(generate(self.choice, 0, 0).degrees())
        with located(self.file):
            return len(nodes_of(self.edges)) if self.edges else None

    def joined(self, distribution: Distribution, arms: int) -> Choice:
        """The choice, with a file's nodes turned into arms."""
        if self.choice.kind == "networkx" and distribution.ids:
            return self._placed(distribution.ids)
        if self.edges is None:
            return self.choice
        with located(self.file):
            nodes = [] if distribution.ids else nodes_of(self.edges)
            for name in (name for name in distribution.ids or () if name.startswith(("#", "%"))):
                raise UserError(f"A row that starts with the id '{name}' is a comment. Rename it.")
            if distribution.ids:
                ids, mend = distribution.ids, "Add it to the file of means, or delete the edge."
            elif distribution.choice.kind == "listed":
                ids = [str(arm) for arm in range(arms)]
                mend = f"With no `id` column, the means are those of the nodes 0 to {arms - 1}."
                if "0" not in nodes and set(nodes) <= set(ids):
                    raise UserError(
                        f"There is no node 0, so the nodes may count from 1. {mend} Name an `id` "
                        "column, or add the row `0 0` to show that they count from 0."
                    )
            else:  # the means are drawn, so any order will do
                ids, mend = nodes[:arms], f"Set `arms` to {len(nodes):,} or more, or leave it out."
            return replace(self.choice, data=join(self.edges, ids, mend))

    def _placed(self, ids: list[str]) -> Choice:
        """A generator's nodes join by id if the ids name them, and by row if none does."""
        from graphbandits.instances.generators import check_generated_size, node_names

        check_generated_size(self.choice, len(ids))
        nodes, arm = node_names(self.choice, len(ids)), {name: i for i, name in enumerate(ids)}
        strangers = [node for node in nodes if node not in arm]
        if len(strangers) == len(nodes):
            return self.choice
        if strangers:
            raise UserError(
                f"The node '{strangers[0]}' of {self.choice.label} is not in the `id` column. "
                "Mend the ids, or leave `id` out to join by row."
            )
        return replace(self.choice, data=np.array([arm[node] for node in nodes]))


def parse_graph(entry: Any, folder: Path) -> list[GraphEntry]:
    """One entry for each combination of the parameters that are swept."""
    entry = entry if isinstance(entry, dict) else {"name": entry}
    options = mapping(entry, ["name", "file", "networkx"], others=True)
    if "file" in options:
        options = mapping(entry, ["file", "name", "header"])
        path, header = folder / str(options["file"]), options.get("header")
        if header is not None:
            header = one_of(header, ["true", "false"], "value of `header` called") == "true"
        choice = Choice(_own_name(options.get("name", path.stem)), "file")
        return [GraphEntry(choice, read_edges(path, header), path)]

    name = options.pop("name", None)
    if "networkx" in options or str(name).strip().lower() not in _BUILT_IN:
        source = _generator(str(options.pop("networkx", name)))
        named = Choice(_own_name(name or source), "networkx", source=source)
        parsers = dict.fromkeys(options, loosely_typed)
    else:
        kind = one_of(name, _BUILT_IN, "graph")
        named, parsers = Choice(kind, kind), _BUILT_IN[kind]
        options = mapping(options, ["name", *parsers])
        if kind == "cliques" and not options:
            raise UserError("cliques needs their number: write {name: cliques, count: 2}.")
        if len(options) > 1:
            raise UserError("random takes either `p` or `formula`. Keep one.")
    for key, values in options.items():
        with located(key):
            options[key] = [parsers[key](value) for value in several(values)]
    return [GraphEntry(replace(named, parameters=chosen)) for chosen in combinations(options)]


def _generator(name: str) -> str:
    from graphbandits.instances.generators import GENERATORS, generator_named

    if found := generator_named(name):
        return found
    raise UserError(
        f"There is no graph or NetworkX generator '{name}'. "
        f"{suggest(name, [*_BUILT_IN, *GENERATORS])} Built in: {', '.join(_BUILT_IN)}."
    )


def _own_name(value: Any) -> str:
    name = display_name(value)
    if name.lower() in _BUILT_IN or "(" in name:
        raise UserError(
            f"The name '{name}' would be mistaken for a built-in graph or for parameters. "
            "Give yours another `name`, with no brackets."
        )
    return name
