"""Chooses how to read a graph's file."""

import io
import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from graphbandits.common.values import boolean, one_of
from graphbandits.errors import UserError
from graphbandits.inputs.adjacency_lists import adjacency_list_graph
from graphbandits.inputs.arrays import ARRAYS, arrays_in
from graphbandits.inputs.edge_lists import edge_list_graph, named_ends
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.matrices import NOT_SQUARE, matrix_graph, matrix_in
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.sources import Source, chosen, refused_as
from graphbandits.inputs.table_files import TABLE_KEYS, of_array, read_table
from graphbandits.inputs.tables import names_all
from graphbandits.inputs.text_tables import TextRows, first_lines, split_text

GRAPH_KEYS = ["format", "columns", "weight", "directed", "match_case", "edge_probability"]
GRAPH_KEYS += TABLE_KEYS
# For each format that is no plain table: its suffixes, and how its files begin.
_FORMATS = {
    "gml": (".gml", rb"(Creator .*\s+)?(Version .*\s+)?graph\s*\["),
    "graphml": (".graphml", rb"<(.|\n)*<graphml|<graphml"),
    "gexf": (".gexf", rb"<(.|\n)*<gexf|<gexf"),
    "pajek": (".net .paj .pajek", rb"\*(network|vertices)\s"),
    "matrix-market": (".mtx .mm", rb"%%?MatrixMarket"),
    "adjacency-list": (".adjlist .adj", rb"#.*\n# GMT .*\n#"),
}
_ATTRIBUTES = re.compile(r"""([ \t,;|])\{(?:['"].*)?\}[ \t]*$""", re.MULTILINE)


def read_graph(source: Source, options: Mapping[str, Any]) -> NamedGraph:
    """`options` has the config's `GRAPH_KEYS`."""
    keys = Keys(options)
    directed = keys.take("directed", boolean)
    graph = _read(source, keys, directed)
    keys.refuse_rest(graph.read_as.partition(",")[0])
    if not len(graph.names):
        raise UserError("It has no nodes.")
    if graph.one_way and directed is None:
        raise UserError(
            "Some of its edges go one way only.\n"
            "Add `directed: true` if a pull observes only along them.\n"
            "Add `directed: false` if every edge is to go both ways."
        )
    return replace(graph, directed=bool(directed))


def _read(source: Source, keys: Keys, directed: bool | None) -> NamedGraph:
    format = _format(source, keys)
    if format == "matrix-market":
        return matrix_graph(_matrix_market(source.text(keys)))
    if format == "adjacency-list":
        return adjacency_list_graph(source, keys)
    if format in _FORMATS:
        from graphbandits.inputs.graph_formats import library_graph  # NetworkX is slow to import

        return library_graph(source, str(format), keys, directed)
    if source.suffix in ARRAYS:
        array = _graph_array(source, keys)
        is_large = array.ndim == 2 and min(array.shape) > 4
        if format != "edge-list" and (format or is_large or hasattr(array, "tocoo")):
            return matrix_graph(array)
        table = of_array(array, keys)
    else:
        names_columns = names_all(keys.names_in("columns")) or named_ends
        table = read_table(source, keys, names_columns, _split)
    if format == "edge-list" or (format is None and named_ends(table.header or [])):
        return edge_list_graph(table, keys)
    if matrix := matrix_in(table, stated=bool(format)):
        return matrix
    if format:
        raise table.ask(f"It has {len(table.rows):,} rows of {table.width:,} cells.", NOT_SQUARE)
    return edge_list_graph(table, keys)


def _format(source: Source, keys: Keys) -> str | None:
    if format := keys.take("format"):
        return one_of(format, ["edge-list", "adjacency-matrix", *_FORMATS], "format")
    start = source.content[:2000].removeprefix(b"\xef\xbb\xbf").lstrip()
    for name, (_, beginning) in _FORMATS.items():
        if re.match(beginning, start, re.IGNORECASE):
            return name
    if "columns" in keys.given:
        return "edge-list"
    return next((name for name, (s, _) in _FORMATS.items() if source.suffix in s.split()), None)


def _matrix_market(text: str) -> Any:
    from scipy.io import mmread

    with refused_as("a Matrix Market file"):
        # SciPy crashes on a last line with no end, and some collections start with a single %.
        repaired = re.sub(r"^%+", "%%", text.strip(), count=1) + "\n"
        return mmread(io.BytesIO(repaired.encode()), spmatrix=False)


def _graph_array(source: Source, keys: Keys) -> Any:
    """Of several arrays, such as a graph and its nodes' labels, choose the only square one."""
    arrays = arrays_in(source)
    square = {k: a for k, a in arrays.items() if a.ndim == 2 and a.shape[0] == a.shape[1] > 2}
    is_plain = "variable" not in keys.given and len(square) == 1
    return chosen(square if is_plain else arrays, keys, "variable")


def _split(text: str, keys: Keys) -> TextRows:
    """NetworkX ends each edge with its attributes in braces. They become a column of weights."""
    if not (attributes := _ATTRIBUTES.search(first_lines(text)[0])):
        return split_text(text, keys)
    weights = _ATTRIBUTES.sub(_weight_alone, text)
    split = split_text(weights, keys, attributes[1])
    if (split.rows.widths != 3).any():
        raise split.rows.ask(
            "NetworkX wrote it with names that hold the separator, such as spaces, so the ends of "
            "an edge cannot be told apart.",
            "Write it again with a tab as the delimiter.",
        )
    return replace(split, header=["source", "target", "weight"])


def _weight_alone(attributes: re.Match[str]) -> str:
    weight = re.search(r"""['"]weight['"]: (?:np\.\w+\()?([^,})]+)""", attributes[0])
    return attributes[1] + (weight[1] if weight else "1")
