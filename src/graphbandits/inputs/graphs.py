"""Chooses how to read a graph's file."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from graphbandits.common.values import one_of, several
from graphbandits.errors import UserError
from graphbandits.inputs.edge_lists import END_NAMES, edge_list_graph
from graphbandits.inputs.matrices import Matrix, matrix_fault, matrix_graph
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.sources import ARRAYS, Source, chosen, refused_as
from graphbandits.inputs.tables import TABLE_KEYS, Table, of_array, optional_boolean, read_table

GRAPH_KEYS = [
    "format",
    "columns",
    "weight",
    "directed",
    "match_case",
    "edge_probability",
    *TABLE_KEYS,
]
_TABLES = ["edge-list", "adjacency-matrix"]
# For each other format: its suffixes, and how its files begin.
_FORMATS = {
    "gml": (".gml", rb"(Creator .*\s+)?(Version .*\s+)?graph\s*\["),
    "graphml": (".graphml", rb"<(.|\n)*<graphml|<graphml"),
    "gexf": (".gexf", rb"<(.|\n)*<gexf|<gexf"),
    "pajek": (".net .paj .pajek", rb"\*(network|vertices)\s"),
    "matrix-market": (".mtx .mm", rb"%%?MatrixMarket"),
    "adjacency-list": (".adjlist .adj", rb"#.*\n# GMT .*\n#"),
}


def read_graph(source: Source, options: Mapping[str, Any]) -> NamedGraph:
    """`options` has the config's `GRAPH_KEYS`."""
    directed = optional_boolean(options, "directed")
    graph = _read(source, options, directed)
    if options.get("edge_probability") is not None and graph.chances is None:
        raise UserError("edge_probability: only an edge list has columns. Give a number.")
    return replace(graph, directed=bool(directed))


def _read(source: Source, options: Mapping[str, Any], directed: bool | None) -> NamedGraph:
    format = _format(source, options)
    if format == "matrix-market":
        from scipy.io import mmread

        with refused_as("a Matrix Market file"):
            repaired = Source(re.sub(rb"^%+", b"%%", source.content, count=1), source.suffix)
            return matrix_graph(mmread(repaired.stream, spmatrix=False), directed)
    if format in _FORMATS:
        from graphbandits.inputs.graph_formats import library_graph

        return library_graph(source, str(format), directed)
    if source.suffix in ARRAYS:
        array = _graph_array(source, options.get("variable"))
        large = array.ndim == 2 and min(array.shape) > 4
        if format != "edge-list" and (large or hasattr(array, "tocoo") or format):
            return matrix_graph(array, directed)
        table = of_array(array)
    else:
        names = several(options["columns"]) if options.get("columns") is not None else []
        table = read_table(source, options, list(map(str, names)))
    return _table_graph(table, format, options, directed)


def _format(source: Source, options: Mapping[str, Any]) -> str | None:
    if options.get("format") is not None:
        return one_of(options["format"], [*_TABLES, *_FORMATS], "format")
    if options.get("columns") is not None:
        return "edge-list"
    start = source.content[:2000].removeprefix(b"\xef\xbb\xbf").lstrip()
    for name, (_, beginning) in _FORMATS.items():
        if re.match(beginning, start, re.IGNORECASE):
            return name
    return next((name for name, (s, _) in _FORMATS.items() if source.suffix in s.split()), None)


def _graph_array(source: Source, name: object) -> Any:
    """Of several arrays, such as a graph and its nodes' labels, the only square one."""
    arrays = source.arrays()
    square = {k: a for k, a in arrays.items() if a.ndim == 2 and a.shape[0] == a.shape[1] > 2}
    return chosen(square if name is None and len(square) == 1 else arrays, name, "variable")


def _table_graph(
    table: Table, format: str | None, options: Mapping[str, Any], directed: bool | None
) -> NamedGraph:
    matrix = None if format == "edge-list" else Matrix.in_table(table)
    if format == "adjacency-matrix" and matrix is None:
        raise table.question(
            f"It has {len(table.rows):,} rows of {table.width:,} cells, and is not a square matrix "
            "of numbers whose rows and columns have the same names or none."
        )
    if matrix and (format or (matrix.labelled_twice and matrix.is_certain())):
        return matrix_graph(matrix.values, directed, matrix.names)
    if matrix and matrix.is_plausible() and not _names_ends(table):
        if matrix.is_certain():
            return matrix_graph(matrix.values, directed, matrix.names)
        raise table.question(
            "It may be an adjacency matrix or an edge list. Add `format: adjacency-matrix` or "
            "`format: edge-list`."
        )
    if format is None and (fault := matrix_fault(table)):
        raise table.question(f"It looks like an adjacency matrix with names, but {fault}.")
    return edge_list_graph(table, options)


def _names_ends(table: Table) -> bool:
    header = {name.lower() for name in table.header or table.rows.row(0)}
    return any(set(pair) <= header for pair in END_NAMES)
