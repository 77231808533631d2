"""Graphs from lists in which each row is a node and then its neighbours."""

import re

import numpy as np
import pyarrow as pa

from graphbandits.common.values import boolean
from graphbandits.errors import UserError
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import encode_nodes
from graphbandits.inputs.sources import Source
from graphbandits.inputs.table_files import read_rows
from graphbandits.inputs.tables import Table
from graphbandits.inputs.text_tables import SPACES, TextRows, ask_separator, first_lines, split_text


def adjacency_list_graph(source: Source, keys: Keys) -> NamedGraph:
    text, header = read_rows(source, keys, _split), keys.take("header", boolean)
    rows = text.rows[int(bool(header)) :]
    lists = [[cell for cell in row if cell] for row in rows.first(len(rows))]
    cells = [cell for row in lists for cell in row]
    codes, names = encode_nodes(
        pa.array(cells, pa.large_string()), keys.take("match_case", boolean)
    )
    sizes = np.array([len(row) for row in lists], int)
    heads = np.cumsum(sizes) - sizes
    by_networkx = any("GMT" in " ".join(row) for row in text.comments.first(2))
    if any(row[-1].endswith("}") for row in lists) or (
        by_networkx and not len(lists) == len(set(codes[heads])) == len(names)
    ):
        raise UserError(
            "It is not a plain adjacency list, with a row for each node. If names hold spaces, or "
            "edges have attributes, save it as GraphML."
        )
    may_be_header = header is None and not by_networkx and len(lists) > 1
    if may_be_header and not np.isin(codes[: sizes[0]], codes[sizes[0] :]).any():
        raise Table(rows, sizes[0]).ask_header("a header, since it shares no node with the others")
    pairs = np.c_[np.repeat(codes[heads], sizes - 1), np.delete(codes, heads)]
    # The nodes are listed in the order of their rows.
    order = np.unique(np.r_[codes[heads], codes], return_index=True)[1].argsort()
    return NamedGraph(names[order], order.argsort()[pairs], "an adjacency list")


def _split(text: str, keys: Keys) -> TextRows:
    sample = "".join(first_lines(text))
    separator = next((each for each in ";," if each in sample), SPACES)
    if separator == SPACES and "\t" in sample and " " in sample and "sep" not in keys.given:
        raise ask_separator(text, ["\t", SPACES])
    text = re.sub(r"(?m)^([^\s:]+):( +|$)", rf"\1{separator}", text)  # as in "1: 2 3"
    text = re.sub(r"\A#.*(?=\n# GMT )", "#", text)  # the command line that NetworkX records
    return split_text(text, keys, separator, ragged=True)
