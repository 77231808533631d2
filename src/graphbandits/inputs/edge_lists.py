"""Graphs from tables with a row for each edge."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import combinations, product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphbandits.common.limits import check_size
from graphbandits.common.values import FALSE_WORDS, several
from graphbandits.errors import UserError
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import are_numbers, canonical, encode
from graphbandits.inputs.numbers import as_numbers, finite_numbers, is_number
from graphbandits.inputs.rows import mask
from graphbandits.inputs.tables import Table, optional_boolean
from graphbandits.inputs.text_tables import folded

_SAMPLE = 5000  # rows from which a column is judged
END_NAMES = [("source", "target"), ("from", "to"), ("src", "dst"), ("source", "destination")]
END_NAMES = [(a + end, b + end) for end in ("", "id", "node", "nodeid") for a, b in END_NAMES]
_WEIGHT = re.compile(r"w|.*(weight|value|ties?|strength|count|freq|frequency|edge|link|linked)")
_NO_WEIGHT = re.compile(r"|t|ts|.*(time|timestamp|date|year|day|key|id|index|type|layer)")
_OTHER_FORMATS = " If it is not an edge list, add `format: adjacency-list` or `adjacency-matrix`."
_ASK_COLUMNS = "Say which two columns hold the ends of an edge, as in `columns: [1, 2]`."


def edge_list_graph(table: Table, options: Mapping[str, Any]) -> NamedGraph:
    """`options` may have the config's `columns`, `weight` and `match_case`."""
    table = _checked(table)
    rows, size, ends = table.rows, len(table.rows), _ends(table, options)
    words = ["an edge list, with ends in {} and {}".format(*map(table.title_of, ends))]
    words += [f"below the title {' '.join(row).strip()!r}" for row in table.title[:1]]
    cells = pa.concat_arrays([rows.column(place) for place in ends])
    match_case = optional_boolean(options, "match_case")
    codes, names = encode(pc.utf8_lower(cells) if match_case is False else cells)
    if match_case is None:
        _check_case(names)
    if "" in names:
        place = (np.flatnonzero(codes == names.get_loc("")) % size).min()
        raise rows.fault(place, f"{rows.row(place)} is not an edge. Fix the row.{_OTHER_FORMATS}")
    if any(" ".join(row).startswith("% bip") for row in table.comments):
        # KONECT numbers each side of a bipartite graph from 1.
        codes, present = pd.factorize(codes + np.repeat([0, len(names)], size))
        names = ("left " + names.astype(str)).append("right " + names.astype(str))[present]
        words.append("bipartite")
    pairs, chances, used = codes.reshape(2, size).T, None, list(ends)
    if options.get("edge_probability") is not None:
        used.append(table.place_of(options["edge_probability"]))
        chances = _probabilities(table, used[-1])
    if (weight := _weight(table, used, options.get("weight"))) is not None:
        kept = finite_numbers(rows, weight, table.title_of(weight)) != 0
        pairs, chances = pairs[kept], None if chances is None else chances[kept]
        words.append(f"without the {size - len(pairs):,} rows whose {table.title_of(weight)} is 0")

    def first_line(node: int) -> int:
        return int(rows.lines[(np.flatnonzero(codes == node) % size).min()])

    return NamedGraph(
        names, pairs, ", ".join(words), lists_nodes=False, chances=chances, lines=first_line
    )


def _checked(table: Table) -> Table:
    """The table with nothing but edges in its rows."""
    if table.width < 2:
        raise table.question("Each row needs two nodes, with a comma, a tab or a space between.")
    if table.attributed and (table.width != 3 or table.attributed != len(table.rows)):
        raise table.question(
            "NetworkX wrote it, but not every row is two words and then {...}. If names hold "
            "spaces, the ends of an edge cannot be told apart: write it with a tab between them."
        )
    table = _with_header_settled(table)
    if not len(table.rows):
        raise UserError("It has no edges. Each row needs two nodes.")
    check_size("edges", len(table.rows))
    table.check_widths(_OTHER_FORMATS)
    _check_title(table)
    return table


def _check_case(names: pd.Index) -> None:
    if not are_numbers(names) and (lower := names.str.lower()).has_duplicates:
        twins = names[lower == lower[lower.duplicated()][0]]
        raise UserError(
            f"'{twins[0]}' and '{twins[1]}' differ only in letter case. Add `match_case: true` if "
            "they are two nodes, or `match_case: false` to read all names in lower case."
        )


def _with_header_settled(table: Table) -> Table:
    if table.header is not None or table.headless or table.attributed:
        return table
    rows, first = table.rows, table.rows.row(0)
    if (place := _header_naming_ends(table)) is not None:
        return table.with_header(place)
    if any(
        pair == tuple(map(folded, first[start : start + 2]))
        for pair in END_NAMES
        for start in (0, 1)
    ):
        raise _header_question(table, "a header, as a node has the name of a column")
    above = table.words_above_numbers()
    if above and not _has_nodes(table, above - 1) and not any(map(is_number, rows.row(above - 1))):
        return table.with_header(above - 1)
    if first[0] == "" and table.width > 2:  # a data frame's index
        return table.with_header()
    if all(cell.isdecimal() for cell in first) and len(rows) > 1:
        counted = first == [str(n) for n in range(table.width)]
        numbered = is_number(rows.row(1)[0]) or _has_nodes(table, 0)
        if counted and (table.width > 2 or not numbered):
            raise _header_question(table, "the numbers that pandas gives to columns with no names")
        if int(first[-1]) == len(rows) - 1 > 1 or len(first) < table.width:
            nodes = encode(pa.concat_arrays([rows[1:].column(0), rows[1:].column(1)]))[1]
            if int(first[0]) >= len(nodes):
                raise _header_question(table, "the numbers of nodes and edges")
    elif not (any(map(is_number, first)) or _has_nodes(table, 0)):
        raise _header_question(table, "a header")
    return table


def _header_naming_ends(table: Table) -> int | None:
    """The place of the first row that names the two ends, unless nodes are called so too."""
    head = [table.rows.row(place) for place in range(min(len(table.rows), 1000))]
    for place, cells in enumerate(head[:20]):
        others = {folded(cell) for row in head if row != cells for cell in row}
        if _named_ends(cells, others, is_first=place == 0):
            return place
    return None


def _named_ends(cells: list[str], others: set[str], is_first: bool) -> tuple[int, int] | None:
    names, pairs = [folded(cell) for cell in cells], list(END_NAMES)
    if is_first:  # like node_1 and node_2
        stems = [name[:-1] for name in names if name[:-1].isalpha()]
        unused = [stem for stem in stems if not any(cell.startswith(stem) for cell in others)]
        for stem, (a, b, third) in product(unused, [("1", "2", "3"), ("a", "b", "c")]):
            if len(stem) > 1 and stem + third not in names:
                pairs.append((stem + a, stem + b))
        if not any(cell.isalpha() for cell in others):
            pairs += [("u", "v"), ("i", "j")]
    found = (pair for pair in pairs if {*pair} <= {*names} - others)
    return next(((names.index(a), names.index(b)) for a, b in found), None)


def _header_question(table: Table, other: str) -> UserError:
    return table.question(
        f"Its first row may be an edge or {other}. Add `header: false` or `header: true`."
    )


def _has_nodes(table: Table, place: int) -> bool:
    """Whether either of a row's first two cells is an end of an edge below it, repeats aside."""
    below, cells = table.rows[place + 1 :], table.rows.row(place)[:2]
    ends = [below.column(0), below.column(1)]
    found = [mask(pc.is_in(column, pa.array(cells, column.type))) for column in ends]
    repeats = mask(pc.equal(ends[0], cells[0])) & mask(pc.equal(ends[1], cells[-1]))
    return bool(((found[0] | found[1]) & ~repeats).any())


def _check_title(table: Table) -> None:
    """A row above the table that names its nodes is no title, and must not be dropped."""
    cells = table.rows[:_SAMPLE].block(0, 2).to_pylist() if table.title else []
    known = {word for cell in cells for word in _words(cell)}
    for row in table.title:
        words = [word for cell in row for word in _words(cell)]
        if row[0] in cells or 2 * sum(word in known for word in words) >= max(len(words), 1):
            raise UserError(f"The row {row} is not like the others. Fix it.{_OTHER_FORMATS}")
    unheaded_words = table.header is None and not all(map(is_number, cells))
    if unheaded_words and table.title_touches and sum(map(bool, table.title[-1])) > 1:
        raise UserError(
            f"The row {table.title[-1]} is not like the others. If it is a title, put a # before "
            "it. If a name holds the separator, put quotation marks round the name."
        )


def _words(cell: str) -> list[str]:
    return re.findall(r"[^\s,;|]+", cell)


def _ends(table: Table, options: Mapping[str, Any]) -> tuple[int, int]:
    if options.get("columns") is not None:
        places = [table.place_of(column) for column in several(options["columns"])]
        if len(set(places)) != 2 or len(places) != 2:
            raise UserError(f"columns: {options['columns']} is not allowed. {_ASK_COLUMNS}")
        return places[0], places[1]
    if table.header and (named := _named_ends(table.header, set(), is_first=True)):
        return named
    places = [
        p for p in range(table.width) if p < 2 or any(table.rows[:_SAMPLE].column(p).to_pylist())
    ]
    if table.header and not table.header[0]:
        places = places[1:]  # the rows' own numbers
    stated = table.attributed or any(row[0].startswith("%") for row in table.comments)
    if len(places) > 2 and not stated and (doubt := _doubt_about_first_two(table, places)):
        raise table.question(f"{doubt} {_ASK_COLUMNS}{_OTHER_FORMATS}")
    if len(places) < 2 or (table.header and folded(table.header[places[1]]) == "weight"):
        raise table.question("Each row needs two nodes.")
    return places[0], places[1]


def _doubt_about_first_two(table: Table, places: list[int]) -> str:
    """Why the first two of several columns may not be the ends, if there is a reason."""
    rows = table.rows[:_SAMPLE]
    nodes = {
        place: {canonical(cell) for cell in rows.column(place).to_pylist()} for place in places[:9]
    }
    could_be = [p for p in nodes if _could_be_nodes(nodes[p])]
    others = [p for p in could_be if p not in places[:2] and nodes[p] - {"0", "1"}]
    first_row = rows.block(0, table.width)[: table.width].to_pylist()
    if "." not in first_row[places[0]]:  # where nodes are written 7, a 7.0 is not one
        others = [p for p in others if not re.fullmatch(r"\d+\.0+", first_row[p])]
    if table.header:
        others = [p for p in others if not _WEIGHT.fullmatch(folded(table.header[p]))]
    first, second = places[:2]
    if len(rows) == 2 and not table.header and could_be == places[:9]:
        return (
            "It has only two rows. If one lists where the edges start and the other where they "
            "end, transpose it, so that each edge has a row."
        )
    if could_be[:2] != [first, second] or (len(rows) > 2 and len(nodes[first] | nodes[second]) < 3):
        return "Its first two columns do not look like the ends of edges."
    if len(places) > 4 and not table.header:
        return f"It has {len(places)} columns and no header."
    counter = encode(rows.column(first))[1]
    counts = are_numbers(counter) and len(counter) == len(rows) and (np.diff(counter) == 1).all()
    short_header = any(len(row) == table.width - 1 for row in table.title[-1:])

    def overlap(pair: tuple[int, int]) -> float:
        return len(nodes[pair[0]] & nodes[pair[1]]) / len(nodes[pair[0]] | nodes[pair[1]])

    may_count = counts or (short_header and len(counter) == len(rows))
    if may_count and (others or overlap((first, second)) < 0.5):
        return "Its first column may only number the rows."

    def is_words(place: int) -> bool:
        return not all(map(is_number, nodes[place]))

    rivals = [p for p in combinations([first, second, *others], 2) if p != (first, second)]
    rivals = [pair for pair in rivals if is_words(pair[0]) == is_words(pair[1])]
    all_words = not table.header and all(map(is_words, places[:3]))
    if all_words or any(overlap(pair) >= overlap((first, second)) for pair in rivals):
        return f"It has {len(places)} columns, and more than two of them could hold nodes."
    return ""


def _could_be_nodes(names: set[str]) -> bool:
    """Nodes are whole numbers or words, and not fractions."""
    return all(map(str.isdecimal, names)) or not all(map(is_number, names))


def _probabilities(table: Table, place: int) -> Any:
    values = finite_numbers(table.rows, place, table.title_of(place))
    if (outside := (values < 0) | (values > 1)).any():
        row = int(outside.argmax())
        raise table.rows.fault(row, f"{values[row]:g} is no probability. Give one from 0 to 1.")
    return values


def _weight(table: Table, ends: list[int], asked: Any) -> int | None:
    """The column in which a 0 means that there is no edge, if any column has such a 0."""
    if asked is not None:
        return None if str(asked).lower() in FALSE_WORDS else table.place_of(asked)
    names = [folded(name) for name in table.header or []]
    places = [place for place in range(table.width) if place not in ends]
    if names:
        weights = [place for place in places if _WEIGHT.fullmatch(names[place])]
        places = weights or [place for place in places if not _NO_WEIGHT.fullmatch(names[place])]
    else:
        weights = places = [place for place in places if place > max(ends)][:1]
    columns = {place: as_numbers(table.rows.column(place)) for place in places}
    zeros = [place for place, values in columns.items() if (values == 0).any()]
    if not zeros:
        return None
    values = columns[zeros[0]]
    if not names and values[-1] > 1000 and (np.diff(values) >= 0).all():
        return None  # times, in order, as in SNAP's temporal networks
    if weights == zeros[:1]:
        return zeros[0]
    column = (table.header and table.header[zeros[0]]) or zeros[0] + 1
    raise replace(table, rows=table.rows[values == 0]).question(
        f"Some rows have 0 in {table.title_of(zeros[0])}. If they are not edges, add "
        f"`weight: {column}`. If they are, add `weight: false`."
    )
