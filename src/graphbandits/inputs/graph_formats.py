"""Graphs from the formats that NetworkX reads."""

import re
from typing import Any

import networkx as nx
import numpy as np

from graphbandits.errors import UserError
from graphbandits.inputs.matrices import check_direction
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import names_of
from graphbandits.inputs.sources import Source, refused_as
from graphbandits.inputs.text_tables import split_text
from graphbandits.problems.adjacency import weighted_edges


def _gml(source: Source) -> Any:
    # Published files often repeat an edge, which NetworkX allows only in a multigraph.
    text = re.sub(r"(?m)^\s*multigraph\s+\d", "", source.text)
    return nx.parse_gml(re.sub(r"\bgraph\s*\[", "graph [ multigraph 1 ", text, count=1), label=None)


def _pajek(source: Source) -> Any:
    text = re.sub(r"(?m)^\s*(%.*)?\n", "", source.text)
    size = re.search(r"(?im)^\*vertices\s+(\d+).*\n(\*?)", text)
    if not size or re.search(r"(?im)^\*(arcs|edges)list", text):
        raise UserError("Only Pajek files with *Vertices, and then *Edges or *Arcs, are read.")
    if re.search(r'(?m)^\s*\d+\s+("[^"\n]*"\S|[^\s"]+")', text):
        raise UserError("A label holds a quotation mark, which Pajek's format cannot express.")
    if size[2]:  # the vertices are only counted
        numbers = "".join(f"{node} {node}\n" for node in range(1, int(size[1]) + 1))
        text = text[: size.start(2)] + numbers + text[size.start(2) :]
    graph = nx.parse_pajek(re.sub(r"(?im)^\*(arcs|edges).*\n(?=\*|\Z)", "", text))
    if len(graph) != int(size[1]):
        raise UserError(
            f"It declares {size[1]} vertices, but names {len(graph)}. Do labels repeat?"
        )
    return graph


def _adjacency_list(source: Source) -> Any:
    by_networkx = re.search(r"(?m)^# GMT ", source.text[:2000])
    text = source.text.split("\n", 3)[3] if by_networkx else source.text
    if not by_networkx:
        text = re.sub(r"(?m)^([^\s:]+): *", r"\1," if "," in text else r"\1 ", text)  # as in 1: 2 3
    split = split_text(text, [], comments=False if by_networkx else None, ragged=True)
    rows = [[cell for cell in split.rows.row(p) if cell] for p in range(len(split.rows))]
    graph = nx.parse_adjlist(
        ("\t".join(row) for row in rows), comments="\0", delimiter="\t", create_using=nx.DiGraph
    )
    heads = [row[0] for row in rows]
    if re.search(r"(?m)[ \t,]\{.*\}$", text) or (by_networkx and sorted(heads) != sorted(graph)):
        raise UserError(
            "It is not a plain adjacency list, with a row for each node. If names hold spaces, or "
            "edges have attributes, save it as GraphML."
        )
    return graph


READERS: dict[str, tuple[str, Any]] = {
    "gml": ("GML", _gml),
    "graphml": ("GraphML", lambda source: nx.read_graphml(source.stream)),
    "gexf": ("GEXF", lambda source: nx.read_gexf(source.stream)),
    "pajek": ("Pajek", _pajek),
    "adjacency-list": ("an adjacency list", _adjacency_list),
}


def library_graph(source: Source, format: str, directed: bool | None) -> NamedGraph:
    title, read = READERS[format]
    with refused_as(title):
        graph = read(source)
    if not len(graph):
        raise UserError("It has no nodes.")
    place = {node: index for index, node in enumerate(graph)}
    pairs = np.array([(place[a], place[b]) for a, b in weighted_edges(graph)], np.int64)
    pairs = pairs.reshape(-1, 2)
    if directed and not graph.is_directed():
        raise UserError("It says that its graph is undirected. Leave `directed` out.")
    if graph.is_directed() and format != "adjacency-list":  # that format does not say
        check_direction(pairs, len(graph), directed)
    labels = [[value for _, value in graph.nodes(data=key)] for key in ("label", "name", "id")]
    labels = [values for values in labels if None not in values]
    # GML's ids are only numbers for its edges to use, so there a label is the node's name.
    namings = [*labels, list(graph)] if format == "gml" else [list(graph), *labels]
    distinct = [names for names in map(names_of, namings) if names.is_unique]
    if not distinct:
        raise UserError("Two nodes have names that differ only as 7 and 07 do. Rename one.")
    return NamedGraph(distinct[0], pairs, title, other_names=distinct[1:])
