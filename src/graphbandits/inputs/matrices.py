"""Graphs from adjacency matrices."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from graphbandits.common.arrays import Floats
from graphbandits.errors import UserError
from graphbandits.inputs.named_graph import NamedGraph
from graphbandits.inputs.names import are_numbers, names_of, places_in
from graphbandits.inputs.numbers import as_numbers, is_number
from graphbandits.inputs.tables import Table


@dataclass(frozen=True)
class Matrix:
    """A table that can be read as a square matrix of numbers."""

    values: Floats
    names: pd.Index | None
    labelled_twice: bool = False  # whether its rows and its columns have the same names

    @classmethod
    def in_table(cls, table: Table) -> "Matrix | None":
        """Names may stand above the columns, before the rows, in both places or in neither."""
        rows, width, across = table.rows, table.width, table.header
        if across is None and not table.headless:
            first = rows.row(0)
            has_corner = np.isnan(as_numbers(rows[:1].column(0))[0])
            if len(rows) == width + 1 or (len(rows) == width and has_corner):
                rows, across = rows[1:], first
        size = len(rows)
        if size < 2 or width not in (size, size + 1) or len(rows.longer_than(width)):
            return None
        cells = rows.block(width - size, width)
        values = as_numbers(pc.if_else(pc.equal(cells, ""), "0", cells)).reshape(size, size)
        down = names_of(rows.column(0).to_pylist()) if width > size else None
        above = names_of(across[width - size : width]) if across else None
        if np.isnan(values).any() or any(n is not None and not n.is_unique for n in (down, above)):
            return None
        if above is None or down is None:
            return cls(values, down if above is None else above)
        for first, second in [
            (above, down),
            (above.astype(str).str.lower(), down.astype(str).str.lower()),
        ]:
            if first.is_unique and ((places := places_in(first, second)) >= 0).all():
                return cls(values[:, places], down, labelled_twice=True)
        # R calls unnamed columns V1, V2, ..., and puts an X before a name that is a number.
        renamed = [[f"{letter}{name}" for name in down] for letter in "VX"]
        return cls(values, down, labelled_twice=True) if list(above) in renamed else None

    def is_plausible(self) -> bool:
        """Whether it could be a graph's matrix: few edge lists that happen to be square are."""
        if len(self.values) > 2:
            return self.labelled_twice or self._is_symmetric or self._is_binary or self._no_loops
        # Most tables of two by two give the same graph either way.
        same = self.values[0, 1] != 0 and len(np.unique(self.values)) > 1
        whole = (self.values == self.values.round()).all()
        return self._is_symmetric and (self.labelled_twice or not (same and whole))

    def is_certain(self) -> bool:
        """Whether no edge list would look like it."""
        if len(self.values) > 3 or (self.labelled_twice and len(self.values) == 3):
            return self.labelled_twice or self._is_symmetric or self._is_binary
        named = self.names is not None and not are_numbers(self.names)
        if len(self.values) == 3:
            return self._is_symmetric and (self._is_binary or self._no_loops)
        return self.labelled_twice and named

    @property
    def _is_symmetric(self) -> bool:
        return bool(np.allclose(self.values, self.values.T))

    @property
    def _is_binary(self) -> bool:
        return bool(np.isin(self.values, (0, 1)).all())

    @property
    def _no_loops(self) -> bool:
        return not self.values.diagonal().any()


def matrix_fault(table: Table) -> str:
    """What keeps a table from being a matrix, if most names above it stand in a column too."""
    rows = table.rows if table.header else table.rows[1:]
    above = [name for name in table.header or table.rows.row(0) if name and not is_number(name)]
    if len(above) < 3 or len(rows) > 2 * table.width or not any(map(is_number, rows.row(0))):
        return ""
    if not any(
        2 * len({*above} & {*rows.column(p).to_pylist()}) > len(above) for p in (0, table.width - 1)
    ):
        return ""
    for place in range(len(rows)):
        if words := [cell for cell in rows.row(place)[1:] if cell and not is_number(cell)]:
            return f"'{words[0]}' in row {rows.lines[place]} is not a number"
    return f"its {len(rows)} rows and its {table.width - 1} columns do not have the same names"


def matrix_graph(matrix: Any, directed: bool | None, names: pd.Index | None = None) -> NamedGraph:
    """From a dense or a sparse matrix, in which an entry that is not 0 is an edge."""
    from scipy.sparse import coo_array

    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise UserError(f"The matrix has the shape {matrix.shape}, but it must be square.")
    entries, size = coo_array(matrix), matrix.shape[0]
    if not np.isfinite(entries.data).all():
        raise UserError("The matrix has entries that are not finite. Write 0 for no edge.")
    pairs = np.column_stack(entries.nonzero()).astype(np.int64)
    check_direction(pairs, size, directed)
    if names is not None:
        return NamedGraph(names, pairs, "an adjacency matrix with names")
    numbers = pd.Index(np.arange(size))
    return NamedGraph(
        numbers, pairs, "an adjacency matrix", other_names=[numbers + 1], unnamed=True
    )


def check_direction(pairs: Any, size: int, directed: bool | None) -> None:
    """For a format that states each edge's direction."""
    forwards, backwards = pairs[:, 0] * size + pairs[:, 1], pairs[:, 1] * size + pairs[:, 0]
    if directed is None and not np.isin(backwards, forwards).all():
        raise UserError(
            "Some of its edges go one way only, so it is directed. Add `directed: true`, or "
            "`directed: false` to let every edge go both ways."
        )
