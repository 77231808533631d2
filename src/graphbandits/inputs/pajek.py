"""Graphs from Pajek's files. NetworkX's reader loses the direction of some of their edges."""

import re
from typing import Any

import networkx as nx

from graphbandits.common.limits import check_size
from graphbandits.errors import UserError

_OF_VERTICES = ("partition", "vector", "permutation", "cluster")  # no part of the graph


def parse_pajek(text: str) -> Any:
    """Return a directed NetworkX graph, in which each of Pajek's edges goes both ways."""
    _, *sections = re.split(r"(?m)^[ \t]*\*", re.sub(r"(?m)^[ \t]*%.*", "", text))
    graph, is_network = nx.MultiDiGraph(), True
    for section in sections:
        heading, *lines = [line for line in section.split("\n") if line.strip()]
        kind, *arguments = heading.lower().split()
        if kind in ("network", *_OF_VERTICES):
            is_network = kind == "network"
        elif not is_network:
            continue
        elif kind == "vertices" and not len(graph):
            _add_vertices(graph, int(arguments[0]), lines)
        elif kind == "vertices":
            raise UserError("It holds several networks. Save the one that you want by itself.")
        elif kind not in ("arcs", "edges") or ":" in heading:
            raise UserError(
                f"Pajek's *{heading.strip()} is not read. Save one relation, as *Edges or *Arcs."
            )
        elif re.search(r"\[[\d*]", section):
            raise UserError("Pajek's time intervals are not read. Save the network of one moment.")
        else:
            _add_edges(graph, kind, [line.split() for line in lines])
    return graph


def _add_vertices(graph: Any, size: int, lines: list[str]) -> None:
    check_size("arms", size)
    graph.add_nodes_from((str(number), {"label": number}) for number in range(1, size + 1))
    for line in lines:
        vertex = re.match(r'\s*(\d+)(?:\s+(?:"([^"]*)"|([^\s"]+))(?:\s|$)|\s*$)', line)
        if not vertex or vertex[1] not in graph:
            raise UserError(f"'{line}' is not a number from 1 to {size} and then a label.")
        graph.nodes[vertex[1]]["label"] = vertex[2] or vertex[3] or vertex[1]


def _add_edges(graph: Any, kind: str, rows: list[list[str]]) -> None:
    for row in rows:
        if len(row) < 2 or row[0] not in graph or row[1] not in graph:
            raise UserError(f"'{' '.join(row)}' does not join two of its {len(graph)} vertices.")
        for a, b in [row[:2], row[1::-1]] if kind == "edges" else [row[:2]]:
            graph.add_edge(a, b, weight=row[2] if len(row) > 2 else 1)
