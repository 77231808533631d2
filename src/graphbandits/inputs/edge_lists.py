"""Graphs from tables with a row for each edge."""

import re
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pandas as pd
import pyarrow as pa

from graphbandits.common.arrays import Floats, Ints
from graphbandits.common.limits import check_size
from graphbandits.common.values import boolean
from graphbandits.errors import UserError
from graphbandits.inputs.headers import check_first_row
from graphbandits.inputs.keys import Keys
from graphbandits.inputs.matrices import NOT_SQUARE
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import encode_nodes
from graphbandits.inputs.numbers import Kind, as_numbers, finite_numbers, is_number
from graphbandits.inputs.tables import Table, folded
from graphbandits.inputs.text_tables import SPACES

_END_NAMES = [("source", "target"), ("from", "to"), ("src", "dst"), ("source", "destination")]
_END_NAMES = [(a + end, b + end) for end in ("", "id", "node", "nodeid") for a, b in _END_NAMES]
_END_NAMES += [("node1", "node2"), ("nodea", "nodeb")]


def named_ends(cells: list[str]) -> list[int]:
    """Find the two cells that have the usual names of an edge's ends, if a row has them."""
    names = [folded(cell) for cell in cells[:50]]
    pairs = ([names.index(a), names.index(b)] for a, b in _END_NAMES if {a, b} <= {*names})
    return next(pairs, [])


def edge_list_graph(table: Table, keys: Keys) -> NamedGraph:
    konect = _konect_words(table)
    ends = [table.place_of(name) for name in keys.columns("columns")]
    least = min(table.width, 2) if ends or konect or table.header else table.width
    table.check_widths(least, *(other_readings := _other_readings(table)))
    check_size("edges", size := len(table.rows))
    _check_not_transposed(table, widest=4 if ends or konect else size)
    check_first_row(table)
    weight = _weight_column(table, keys)
    chance = keys.take("edge_probability", table.place_of)
    ends = ends or ([0, 1] if konect else _plain_ends(table, besides=[weight, chance]))
    if len(ends) != 2 or len({*ends, weight}) != 3:
        raise UserError("The ends of an edge need two `columns`, and the `weight` another.")

    cells = pa.concat_arrays([table.rows.column(place) for place in ends])
    codes, names = encode_nodes(cells, keys.take("match_case", boolean))
    if "" in names:
        line = table.rows.lines[(np.flatnonzero(codes == names.get_loc("")) % size).min()]
        raise table.ask(f"row {line}: it is not an edge, for a node is missing.", *other_readings)
    read_as = f"an edge list, with ends in {table.title_of(ends[0])} and {table.title_of(ends[1])}"
    if "bip" in konect:  # KONECT numbers each side of a bipartite graph from 1
        codes, present = pd.factorize(codes + np.repeat([0, len(names)], size))
        names = ("left " + names.astype(str)).append("right " + names.astype(str))[present]
        read_as += ", bipartite"
    pairs = codes.reshape(2, size).T
    if "header" not in keys.given:
        _check_first_edge(table, pairs, names, ends)
    chances = None if chance is None else _probabilities(table, chance)
    graph = NamedGraph(names, pairs, read_as, chances=chances, lines=table.rows.lines)
    if weight is not None:
        return graph.weighted(finite_numbers(table.rows, weight, table.title_of(weight)))
    further = [p for p in table.data_columns if p not in (*ends, chance)]
    further = further if table.header else [p for p in further if p > max(ends)]
    return _unweighted(
        graph, table, [] if keys.is_false("weight") else further[: 1 if konect else None]
    )


def _konect_words(table: Table) -> list[str]:
    """Return the words of the comment with which KONECT starts a list, such as `% sym positive`."""
    line = " ".join(cell for row in table.comments.first(1) for cell in row)
    words = line.split() if re.match(r"% ?(sym|asym|bip)\b", line) else []
    if "dynamic" in words:
        raise UserError(
            "It is one of KONECT's dynamic lists, in which a weight of -1 removes an edge. Save "
            "the edges of the moment that you want, and name that file."
        )
    return words


def _other_readings(table: Table) -> list[str]:
    """Advise on what a table may be if its rows are not plainly edges."""
    advice = []
    heads, lasts = (table.rows[:2000].column(place).to_pylist() for place in (0, table.width - 1))
    if len(set(heads)) == len(heads) and ("" in lasts or len(table.rows.longer_than(table.width))):
        advice.append("Add `format: adjacency-list` if each row is a node and its neighbours.")
    if table.separator == SPACES and Kind.WORDS in table.kinds:
        advice.append("If names hold spaces, save it with tabs or commas between the cells.")
    return advice


def _check_not_transposed(table: Table, widest: int) -> None:
    is_flat = len(table.rows) in (2, 3) and table.width > widest
    is_unnamed = all(map(is_number, filter(None, table.header or [])))
    if is_flat and is_unnamed and (as_numbers(table.rows[:2].block(1, table.width)) % 1 == 0).all():
        raise table.ask(
            f"It has {len(table.rows)} rows of {table.width:,} cells, as an edge index has.",
            "If each column is an edge, transpose it. If each row is one, name its columns.",
        )


def _plain_ends(table: Table, besides: list[int | None]) -> list[int]:
    """The ends are plain if the header names them, or if no other column could hold nodes."""
    if named := named_ends(table.header or []):
        return named
    places = [place for place in table.data_columns if place not in besides]
    if len(places) < 2:
        raise table.ask("Each row needs two nodes.", "If it has two, name the separator by `sep`.")
    if len(places) == 2:
        return places
    kinds = [table.kind(place) for place in places[:30]]
    ends, others = set(kinds[:2]), set(kinds[2:])
    is_named = ends == {Kind.WORDS} and Kind.WORDS not in others
    is_numbered = ends <= {Kind.WHOLE, Kind.BINARY} and others <= {Kind.MEASURES, Kind.TIMES}
    if not table.header and len(places) <= 4 and (is_named or is_numbered):
        return places[:2]
    advice = [
        f"Add `columns: [{table.key_of(a)}, {table.key_of(b)}]` if those two hold the ends."
        for a, b in pairwise(places[:4])
        if table.kind(a).is_numeric == table.kind(b).is_numeric
    ] + ["The key `columns` can name any two."]
    if _may_be_matrix(table, kinds):
        advice = [NOT_SQUARE, "If it is an edge list, name the columns of the ends by `columns`."]
    elif table.separator == SPACES and Kind.WORDS in ends & others and len(places) > 3:
        advice = []
    doubt = f"It has {len(places):,} columns, and no header says which two hold an edge's ends."
    raise table.ask(doubt, *advice, *_other_readings(table))


def _may_be_matrix(table: Table, kinds: list[Kind]) -> bool:
    """Say whether a table looks like a matrix that is not square. This only chooses the advice."""
    is_wide = len(kinds) > 4 and Kind.WORDS not in kinds[1:]
    is_binary = set(kinds[1:]) == {Kind.BINARY} or kinds.count(Kind.BINARY) > 2
    corner = table.rows.row(0)[0]
    words = [cell for row in table.rows.first(3) for cell in row[:30] if not is_number(cell)]
    names_rows = any(table.named(cell) for cell in [corner, *words] if cell)
    is_header_alone = not corner and len(table.rows) == 1
    return is_wide or is_binary or names_rows or is_header_alone


def _check_first_edge(table: Table, pairs: Ints, names: pd.Index, ends: list[int]) -> None:
    """A header names no node, an edge of words shares a node with another, and neither counts."""
    if table.header_line and any(table.name_of(place) in names for place in ends):
        raise table.ask_header("a header, although a node has the name of a column")
    first = [cell for cell in table.rows.row(0) if cell]
    if not table.undecided or len(pairs) < 2:
        return
    if all(map(str.isdecimal, first)):
        if float(first[0]) >= len(names) - 2 and float(first[-1]) == len(pairs) - 1 > 1:
            raise table.ask_header("the numbers of nodes and edges")
    elif not any(map(is_number, first)):
        others = pairs[(pairs != pairs[0]).any(axis=1)]
        if not np.isin(others, pairs[0]).any():
            raise table.ask_header("a header")


def _weight_column(table: Table, keys: Keys) -> int | None:
    if "weight" in keys.given:
        return None if keys.is_false("weight") else keys.take("weight", table.place_of)
    return next(iter(table.named("weight")), None)


def _unweighted(graph: NamedGraph, table: Table, further: list[int]) -> NamedGraph:
    """Any further column of numbers may be the weight, which matters only if it holds a 0."""
    for place in further:
        values = as_numbers(table.rows.column(place))
        if (values == 0).any():
            raise replace(table, rows=table.rows[values == 0]).ask(
                f"Some rows have 0 in {table.title_of(place)}, which may be a weight.",
                f"Add `weight: {table.key_of(place)}` if those rows are not edges.",
                "Add `weight: false` if every row is an edge.",
            )
        graph = graph.weighted(values) if (values < 0).any() else graph
    return graph


def _probabilities(table: Table, place: int) -> Floats:
    values = finite_numbers(table.rows, place, table.title_of(place))
    if (outside := (values < 0) | (values > 1)).any():
        row = int(outside.argmax())
        raise table.rows.fault(row, f"{values[row]:g} is no probability. Give one from 0 to 1.")
    return values
