"""Graphs from edge lists, as they are commonly published."""

import re
import unicodedata
from collections import Counter
from pathlib import Path

import numpy as np

from graphbandits.common.arrays import Ints
from graphbandits.common.files import read_text
from graphbandits.common.limits import check_size
from graphbandits.common.values import located
from graphbandits.errors import UserError
from graphbandits.inputs.text_files import Row, canonical_id, folded, split_rows

Edge = tuple[int, str, str]  # its line number and its two ends

_SPREADSHEET_ERROR = r"#(DIV/0!|N/A|NAME\?|NULL!|NUM!|REF!|VALUE!)"
_COMMENT = re.compile(rf'\s*"?(?!{_SPREADSHEET_ERROR})[#%]')
_MISSING = re.compile(rf"{_SPREADSHEET_ERROR}|NaN|nan|N/?A|n/a|null|NULL|None|-+")
_ENDS = (("source", "target"), ("from", "to"), ("src", "dst"), ("source", "destination"))
_HEADERS = [(a + end, b + end) for end in ("", "id", "node", "nodeid") for a, b in _ENDS]


def read_edges(path: Path, header: bool | None) -> list[Edge]:
    """`header` says whether the first row names the columns; None means that the file must show."""
    with located(path):
        lines = unicodedata.normalize("NFC", read_text(path)).split("\n")
        check_size("edges", len(lines))
        if lines[0].startswith("%%MatrixMarket"):
            raise UserError(
                "It is a Matrix Market file. Delete its first line and its line of sizes."
            )
        rows = _rows("\n".join("" if _COMMENT.match(s) else s for s in lines))
        _refuse_other_formats(rows, header)
        rows, (a, b) = _below_header(rows, header)
        if not rows:
            raise UserError("It has no edges. Each row needs two nodes.")
        width = Counter(len(cells) for _, cells in rows).most_common(1)[0][0]
        for line, cells in rows:
            if len(cells) <= max(a, b) or not (cells[a] and cells[b]) or len(cells) > width:
                raise UserError(
                    f"row {line}: {cells} is not an edge like the others. Mend the row."
                )
        return [(line, canonical_id(cells[a]), canonical_id(cells[b])) for line, cells in rows]


def _rows(text: str) -> list[Row]:
    """Split by the first separator that gives most rows two cells, and drop trailing comments."""
    sample = "\n".join(text.strip().split("\n")[-200:])
    for separator in "\t;,| ":
        rows = split_rows(sample.split(" {")[0] if " {" in sample else sample, separator)
        if 2 * sum(len(cells) > 1 for _, cells in rows) > len(rows):
            # NetworkX writes each edge's attributes after it, in braces.
            bare = (line.split(" #")[0].split("\t#")[0].split(" {")[0] for line in text.split("\n"))
            return split_rows("\n".join(bare), separator)
    return []


def _refuse_other_formats(rows: list[Row], header: bool | None) -> None:
    """Each of these would read as an edge list, but a wrong one."""
    if len(rows) > 2 and all(
        len(c) == len(rows) and {*map(canonical_id, c)} <= {"0", "1"} for _, c in rows
    ):
        raise UserError("It looks like an adjacency matrix. Give a row of two nodes for each edge.")
    for line, cells in rows[1:]:
        if any(_COMMENT.match(cell) for cell in cells[1:2]):
            raise UserError(f"row {line}: '{cells[1]}' starts like a comment. Rename the node.")
    if header is None and len(rows) > 2 and all(cell.isdecimal() for cell in rows[0][1]):
        nodes, edges = int(rows[0][1][0]), int(rows[0][1][-1])
        named = {canonical_id(cell) for _, cells in rows[1:] for cell in cells[:2]}
        if edges == len(rows) - 1 and nodes >= len(named):
            raise UserError(
                f"row {rows[0][0]} may be an edge, or the numbers of nodes and edges. "
                "Add `header: false` or `header: true`."
            )


def _below_header(rows: list[Row], header: bool | None) -> tuple[list[Row], tuple[int, int]]:
    """The rows of edges, and the two columns that hold their ends."""
    if header is False or not rows:
        return rows, (0, 1)
    for index, (_, cells) in enumerate(rows[:20]):
        if ends := _named_ends(cells, [other for _, other in rows[:1000] if other != cells], index):
            return [row for row in rows[index + 1 :] if row[1] != cells], ends
    line, first = rows[0]
    unnamed_index = len(first) > 2 and not first[0]  # as a data frame writes it
    if header or unnamed_index:
        return rows[1:], (1, 2) if unnamed_index else (0, 1)

    def numbered(cells: list[str]) -> list[bool]:
        return [canonical_id(cell).isdecimal() for cell in cells[:2]]

    words = next((i for i, (_, cells) in enumerate(rows) if any(numbered(cells))), len(rows))
    if words < min(len(rows), 20) and all(all(numbered(cells)) for _, cells in rows[words:]):
        if words and len(rows[words - 1][1]) == len(rows[words][1]) > 2:
            raise UserError(
                f"row {rows[words - 1][0]}: which two of {rows[words - 1][1]} are the nodes? Call "
                "them source and target or, if they are the first two, add `header: true`."
            )
        return rows[words:], (0, 1)  # words above numbered nodes are a title or a header
    if any(numbered(first)) or {*first[:2]} & {cell for _, cells in rows[1:] for cell in cells[:2]}:
        return rows, (0, 1)
    raise UserError(
        f"row {line}: {first} may be a header or an edge. Add `header: true` or `header: false`."
    )


def _named_ends(cells: list[str], others: list[list[str]], index: int) -> tuple[int, int] | None:
    """The columns that a row names as an edge's ends, unless nodes are called so too."""
    names, elsewhere = [folded(cell) for cell in cells], {folded(c) for row in others for c in row}
    pairs = list(_HEADERS)
    if index == 0:  # like node_1 and node_2
        stems = [name[:-1] for name in names if name[:-1].isalpha() and len(name) > 2]
        unused = [stem for stem in stems if not any(cell.startswith(stem) for cell in elsewhere)]
        pairs += [(stem + a, stem + b) for stem in unused for a, b in ("12", "ab")]
    if index == 0 and not any(cell.isalpha() for cell in elsewhere):
        pairs += [("u", "v"), ("i", "j")]
    found = (pair for pair in pairs if {*pair} <= {*names} - elsewhere)
    return next(((names.index(a), names.index(b)) for a, b in found), None)


def nodes_of(edges: list[Edge]) -> list[str]:
    """For arms that have no ids to check the nodes by. The order does not depend on the file's."""
    numbered = sum(a.isdecimal() + b.isdecimal() for _, a, b in edges) > len(edges)
    for line, *ends in edges:
        for node in ends:
            if _MISSING.fullmatch(node) or (numbered and not node.isdecimal()):
                raise UserError(
                    f"row {line}: '{node}' does not look like the other nodes. Mend the row, or "
                    "list the nodes in the `id` column of a file of means."
                )
    return sorted({node for _, *ends in edges for node in ends}, key=lambda node: (len(node), node))


def join(edges: list[Edge], ids: list[str], mend: str) -> Ints:
    """Each edge once, as a pair of arms."""
    arm = {name: index for index, name in enumerate(ids)}
    for line, *ends in edges:
        for node in ends:
            if node not in arm:
                raise UserError(f"row {line}: the node '{node}' is not an arm. {mend}")
    pairs = np.sort([(arm[a], arm[b]) for _, a, b in edges], axis=1)
    return np.unique(pairs[pairs[:, 0] != pairs[:, 1]], axis=0)
