"""Graphs from GML, GraphML, GEXF and Pajek. What NetworkX would misread in them is refused."""

import io
import re
from typing import Any

import networkx as nx
import numpy as np
import pyarrow as pa

from graphbandits.errors import UserError
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import names_of
from graphbandits.inputs.numbers import as_numbers
from graphbandits.inputs.pajek import parse_pajek
from graphbandits.inputs.sources import Source, refused_as


def _gml(source: Source, keys: Keys) -> Any:
    # Published files often repeat an edge, which NetworkX allows only in a multigraph.
    text = re.sub(r"(?m)^\s*multigraph\s+\d", "", source.text(keys))
    return nx.parse_gml(re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), label=None)


def _graphml(source: Source, keys: Keys) -> Any:
    _check_single(source.text(Keys({})), "graph")  # XML states its own encoding
    return nx.read_graphml(source.stream)


def _gexf(source: Source, keys: Keys) -> Any:
    _check_single(text := source.text(Keys({})), "graph", "nodes", "edges")
    if re.search(r"<(edge|node|spell|slice)\s[^>]*\bend(open)?=", text):
        raise UserError("It is a dynamic graph, whose edges end. Save the graph of one moment.")
    # Version 1.3 has two addresses. Its nodes and edges are written as those of 1.2 are.
    address = rb"""(xmlns=["'])https?://(www\.)?gexf.net/1\.[23](draft)?"""
    content = re.sub(address, rb"\1http://www.gexf.net/1.2draft", source.content, count=1)
    return nx.read_gexf(io.BytesIO(content))


def _check_single(xml: str, *elements: str) -> None:
    if any(len(re.findall(rf"<(?:\w+:)?{element}[\s>]", xml)) > 1 for element in elements):
        raise UserError(
            "It holds a nested graph, or several graphs. Save one graph, with no groups."
        )


_READERS: dict[str, tuple[str, Any]] = {
    "gml": ("GML", _gml),
    "graphml": ("GraphML", _graphml),
    "gexf": ("GEXF", _gexf),
    "pajek": ("Pajek", lambda source, keys: parse_pajek(source.text(keys))),
}


def library_graph(source: Source, format: str, keys: Keys, directed: bool | None) -> NamedGraph:
    title, read = _READERS[format]
    with refused_as(title):
        graph = read(source, keys)
    if directed and not graph.is_directed():
        raise UserError("It says that its graph is undirected. Leave `directed` out.")
    place = {node: index for index, node in enumerate(graph)}
    pairs = np.array([(place[a], place[b]) for a, b in graph.edges()], np.int64).reshape(-1, 2)
    labels = [[value for _, value in graph.nodes(data=key)] for key in ("label", "name", "id")]
    labels = [values for values in labels if None not in values]
    # The ids of GML and Pajek are only numbers for the edges to use, so a label is the name.
    namings = [*labels, list(graph)] if format in ("gml", "pajek") else [list(graph), *labels]
    distinct = [names for names in map(names_of, namings) if names.is_unique]
    if not distinct:
        raise UserError("Two nodes have names that differ only as 7 and 07 do. Rename one.")
    named = NamedGraph(distinct[0], pairs, title, distinct[1:])
    named = named if keys.is_false("weight") else named.weighted(_weights(graph, keys))
    return named.with_directions() if graph.is_directed() else named


def _weights(graph: Any, keys: Keys) -> Any:
    """Return each edge's weight, which the file may give as a default. GML calls it `value`."""
    edges = [graph.graph.get("edge_default", {}) | data for *_, data in graph.edges(data=True)]
    present = {str(name).lower(): name for data in edges for name in data}
    asked = keys.take("weight")
    name = present.get(asked.lower()) if asked else present.get("weight", present.get("value"))
    if asked and name is None:
        raise UserError(f"weight: its edges have no attribute '{asked}'.")
    weights = [str(data.get(name, 1)) for data in edges]
    if "nan" in weights:
        raise UserError("An edge has the weight NaN. Give 0 for no edge, or else 1.")
    return as_numbers(pa.array(weights, pa.large_string()))
