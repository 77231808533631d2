"""Graphs from adjacency matrices."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from graphbandits.common.limits import check_size
from graphbandits.errors import UserError
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import are_numbers, names_of, places_in
from graphbandits.inputs.numbers import as_numbers
from graphbandits.inputs.tables import Table

NOT_SQUARE = (
    "An adjacency matrix must be square, with the same names for its rows and its columns. If this "
    "is a two-mode matrix, whose rows and columns are different things, save a list of its edges."
)


def matrix_in(table: Table, stated: bool) -> NamedGraph | None:
    """Read a square table as a matrix, if the config has `stated` that it is one or it is plainly.

    Names may stand above the columns, before the rows, in both places or in neither.
    """
    if table.undecided and len(table.rows) == table.width + 1:
        table = table.with_header()
    rows, size, width = table.rows, len(table.rows), table.width
    if size < 2 or width not in (size, size + 1) or len(rows.longer_than(width)):
        return None
    cells = rows.block(width - size, width)
    values = as_numbers(pc.if_else(pc.equal(cells, ""), "0", cells)).reshape(size, size)
    down = names_of(rows.column(0).to_pylist()) if width > size else None
    across = names_of(map(table.name_of, range(width - size, width))) if table.header else None
    names = across if down is None else down
    if names is not None and not names.is_unique:
        return None
    if across is not None and down is not None:
        if (order := _order_of_columns(across, down)) is None:
            return None
        if np.isnan(values).any():
            first = int(np.isnan(values).argmax())
            raise rows.fault(first // size, f"'{cells[first]}' in the matrix is not a number.")
        values, stated = values[:, order], stated or size > 2 or not are_numbers(down)
    elif np.isnan(values).any():
        return None
    is_symmetric, no_loops = np.allclose(values, values.T), not values.diagonal().any()
    is_plain = np.isin(values, (0, 1)).all() or (is_symmetric and (size > 3 or no_loops))
    if stated or (is_plain and size > 2):
        return matrix_graph(values, names)
    is_possible = is_symmetric or no_loops or size > 4
    if is_possible and (size > 2 or (is_symmetric and values.max() <= 1)):
        raise table.ask(
            "It may be an adjacency matrix or an edge list.",
            "Add `format: adjacency-matrix` if each row and each column is a node.",
            "Add `format: edge-list` if each row is an edge.",
        )
    return None


def _order_of_columns(across: pd.Index, down: pd.Index) -> Any:
    """Find each row's column by its name, or return None if the names differ."""
    lower = across.astype(str).str.lower(), down.astype(str).str.lower()
    for columns, rows in [(across, down), lower]:
        if columns.is_unique and ((order := places_in(columns, rows)) >= 0).all():
            return order
    # R calls unnamed columns V1, V2, ..., and puts an X before a name that is a number.
    renamed = [[f"{letter}{name}" for name in down] for letter in "VX"]
    return np.arange(len(down)) if list(across) in renamed else None


def matrix_graph(matrix: Any, names: pd.Index | None = None) -> NamedGraph:
    """Read a dense or a sparse matrix, in which an entry that is not 0 is an edge."""
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise UserError(f"The matrix has the shape {matrix.shape}. {NOT_SQUARE}")
    check_size("arms", matrix.shape[0])
    if hasattr(matrix, "tocoo"):
        ends, weights = (entries := matrix.tocoo()).coords, entries.data
    else:
        weights = matrix[ends := matrix.nonzero()]
    if weights.dtype.kind not in "biuf" or not np.isfinite(weights).all():
        raise UserError("The matrix has entries that are not real numbers. Write 0 for no edge.")
    pairs, numbers = np.column_stack(ends).astype(np.int64), pd.Index(np.arange(matrix.shape[0]))
    if names is None:
        graph = NamedGraph(numbers, pairs, "an adjacency matrix", [numbers + 1], unnamed=True)
    else:
        graph = NamedGraph(names, pairs, "an adjacency matrix with names")
    return graph.weighted(weights).with_directions()
