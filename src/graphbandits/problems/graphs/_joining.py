"""How the named nodes of a graph become arms."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphbandits.common.arrays import Floats, Ints
from graphbandits.common.text import counted
from graphbandits.errors import UserError
from graphbandits.inputs.means import Means
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import are_numbers, encode, places_in
from graphbandits.inputs.numbers import MISSING


def joins_by_id(graph: NamedGraph, means: Means) -> bool:
    """Say whether some node has the id of an arm."""
    namings = [graph.names, *graph.other_names]
    return means.ids is not None and any((places_in(means.ids, n) >= 0).any() for n in namings)


def arms_by_id(graph: NamedGraph, ids: pd.Index) -> Ints:
    """Find the arm of each node, if the arms have these names."""
    for names in (graph.names, *graph.other_names):
        if ((arms := places_in(ids, names)) >= 0).all():
            return arms
    if graph.unnamed and len(ids) == len(graph.names):
        return np.arange(len(ids))
    stranger = int((places_in(ids, graph.names) < 0).argmax())
    raise _fault(graph, stranger, "is not in the `id` column of the means. Add it there.")


def arms_by_row(graph: NamedGraph, arms: int, means: Means | None) -> Ints:
    """Find the arm of each node, if the means are listed and no column of ids is chosen."""
    by_row = _by_row(graph, arms)
    if means:
        check_join_by_row(graph, by_row, means)
    if by_row is not None:
        return by_row
    rule = f"With no `id` column, the means are those of the nodes 0 to {arms - 1}."
    if graph.lists_nodes:
        raise UserError(f"It has {len(graph.names):,} nodes, but there are {arms:,} means.")
    strangers = places_in(pd.RangeIndex(arms), graph.names) < 0
    if strangers.any():
        raise _fault(graph, int(strangers.argmax()), f"is not an arm. {rule}")
    raise UserError(
        f"There is no node 0, so the nodes may count from 1. {rule} Name an `id` column, or "
        "add the row `0 0` to show that they count from 0."
    )


def id_like_columns(means: Means) -> Iterator[tuple[str, pd.Index]]:
    """Yield the other columns in which no name comes twice, as a config would name them."""
    if (table := means.table) is None:
        return
    for place in sorted(set(range(table.width)) - set(means.used)):
        names = encode(table.rows.column(place))[1]
        if len(names) == len(means.values):
            yield table.key_of(place), names


def check_join_by_row(graph: NamedGraph, by_row: Ints | None, means: Means) -> None:
    """Ask, if a column of the means would join the nodes to other arms than their rows do."""
    for (column, ids), names in product(id_like_columns(means), [graph.names, *graph.other_names]):
        by_id = places_in(ids, names)
        if (by_id >= 0).all() and (by_row is None or (by_id != by_row).any()):
            raise UserError(
                f"The column '{column}' of the means names this graph's nodes, but not in the "
                f"order of the rows. Add `id: {column}` to the means to join by that column, "
                "or `id: false` to join by row."
            )


def arms_in_any_order(graph: NamedGraph, arms: int) -> Ints:
    """Give each node an arm, if the means are drawn. That does not depend on the file's order."""
    if arms < len(graph.names):
        raise UserError(
            f"It has {len(graph.names):,} nodes, but there are {arms:,} arms. Set `arms` to "
            f"{len(graph.names):,} or more, or leave it out."
        )
    _check_names(graph)
    return _ranks(graph.names)


def edges_between(graph: NamedGraph, arm_of: Ints, arms: int, keep_loops: bool = False) -> Any:
    """List each edge once, as a pair of arms, and then its chance if it has one."""
    a, b = arm_of.astype(np.int32)[graph.pairs.T]
    if not graph.directed:
        a, b = np.minimum(a, b), np.maximum(a, b)
    keys = np.multiply(a, arms, dtype=np.int64)
    keys += b
    if not keep_loops:
        keys[a == b] = -1
    elif graph.chances is not None and (graph.chances[a == b] < 1).any():
        raise UserError(
            "A self-loop has a probability below 1, but loops are there in every round."
        )
    if graph.chances is not None:
        return _with_chances(graph, keys, arms)
    keys.sort()
    keys = keys[np.diff(keys, prepend=-1) > 0]
    edges = np.empty((len(keys), 2), np.int64)
    np.divmod(keys, arms, out=(edges[:, 0], edges[:, 1]))
    return edges


def summary(graph: NamedGraph, arm_of: Ints, edges: Any, arms: int) -> str:
    """Say in words what was read."""
    ends = edges[:, :2].astype(np.int64, copy=False)
    if loops := int((ends[:, 0] == ends[:, 1]).sum()):
        ends = ends[ends[:, 0] != ends[:, 1]]
    degrees = np.bincount(ends.ravel(), minlength=arms)
    words = [
        counted(arms, "node"),
        counted(len(ends), "directed edge" if graph.directed else "edge"),
        *([counted(loops, "self-loop")] if loops else []),
    ]
    words.append(counted(int((degrees == 0).sum()), "isolated node"))
    if graph.directed:
        degrees = np.bincount(ends[:, 0], minlength=arms)
    name = "out-degrees" if graph.directed else "degrees"
    words.append(f"{name} from {degrees.min():,} to {degrees.max():,}")
    read_as = graph.read_as
    if graph.negative is not None:
        negative = edges_between(replace(graph, pairs=graph.negative, chances=None), arm_of, arms)
        if len(negative):
            read_as += f", with {counted(len(negative), 'negative weight')} among the edges"
    return f"{', '.join(words)} (read as {read_as})"


def _ranks(names: pd.Index) -> Ints:
    """Return each name's place once they are sorted, shortest first, so that numbers ascend."""
    if are_numbers(names):
        order = np.argsort(names.to_numpy())
    else:
        text = pa.array(names, pa.large_string())
        table = pa.table({"length": pc.utf8_length(text), "text": text})
        order = pc.sort_indices(table, [("length", "ascending"), ("text", "ascending")]).to_numpy()
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order))
    return places


def _with_chances(graph: NamedGraph, keys: Ints, arms: int) -> Floats:
    rows = pd.DataFrame({"key": keys, "chance": graph.chances}).query("key >= 0").drop_duplicates()
    if (repeats := rows["key"].duplicated()).any():
        a, b = graph.names[graph.pairs[repeats.idxmax()]]
        raise UserError(f"The edge from '{a}' to '{b}' has two different probabilities.")
    rows = rows.sort_values("key")
    return np.column_stack([*np.divmod(rows["key"].to_numpy(), arms), rows["chance"]])


def _by_row(graph: NamedGraph, arms: int) -> Ints | None:
    if graph.lists_nodes and len(graph.names) == arms:
        return _ranks(graph.names) if are_numbers(graph.names) else np.arange(arms)
    if not are_numbers(graph.names) or graph.unnamed:
        return None
    numbers = graph.names.to_numpy()
    if numbers.min() == 0 and numbers.max() < arms:
        return numbers
    return numbers - 1 if numbers.min() > 0 and numbers.max() == arms else None


def _check_names(graph: NamedGraph) -> None:
    """With no ids to check the nodes by, a damaged cell of an edge list must not become one."""
    if graph.lists_nodes or are_numbers(graph.names):
        return
    numbered = np.asarray(graph.names.str.fullmatch(r"-?\d+"))
    odd = np.asarray(graph.names.str.fullmatch(MISSING))
    if 2 * numbered[graph.pairs].sum() > graph.pairs.size:
        odd = odd | ~numbered
    if odd.any():
        raise _fault(
            graph,
            int(odd.argmax()),
            "does not look like the other nodes. Fix the row, or list the nodes in the `id` "
            "column of a file of means.",
        )


def _fault(graph: NamedGraph, node: int, text: str) -> UserError:
    lines = [] if graph.lines is None else graph.lines[(graph.pairs == node).any(axis=1)]
    place = f"row {lines[0]}: " if len(lines) else ""
    return UserError(f"{place}the node '{graph.names[node]}' {text}")
