"""Tables in which each row starts with the keys of a cell."""

import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.files import replacing
from graphbandits.errors import UserError
from graphbandits.problems.cell import COLUMNS, KEYS, Cell
from graphbandits.provenance.records import require_intact
from graphbandits.results.sweeps import Axis, coordinates, swept_axes

_TAKEN = {*KEYS, *COLUMNS, "bound", "value", "kind", "note", "median", "exceeded", "title", "drawn"}
_indices: dict[int, Any] = {}


def keyed(
    parts: Sequence[tuple[Cell, pd.DataFrame]], experiment: Sequence[Cell], without: str = ""
) -> pd.DataFrame:
    """Join the parts, with each cell's keys before its rows, but for the key `without`.

    Each parameter that the cells of the `experiment` sweep gets a numeric column at the end.
    """
    cells, sizes = [cell for cell, _ in parts], [len(part) for _, part in parts]
    keys = pd.DataFrame([cell.keys for cell in cells], columns=[k for k in KEYS if k != without])
    keys = keys.astype({"epsilon": float}).loc[keys.index.repeat(sizes)].reset_index(drop=True)
    frame = keys.join(pd.concat([part for _, part in parts], ignore_index=True))
    for column, axis in swept_columns(experiment).items():
        if axis.key != without:
            values = [float(coordinates(cell).get(axis, np.nan)) for cell in cells]
            frame[f"{axis.key}_{column}" if column in frame else column] = np.repeat(values, sizes)
    return frame


def swept_columns(cells: Sequence[Cell]) -> dict[str, Axis]:
    """Name a column for each parameter that the cells sweep."""
    axes = [axis for axis in swept_axes(cells) if axis.parameter]
    names = [axis.parameter for axis in axes]
    records = {name for cell in cells for name in cell.policy.records}
    clashing = _TAKEN | records | {name for name in names if names.count(name) > 1}
    return {
        f"{axis.key}_{axis.parameter}" if axis.parameter in clashing else axis.parameter: axis
        for axis in axes
    }


def rows_of(cell: Cell, frame: pd.DataFrame) -> pd.DataFrame:
    """A cell's rows of a summary, bounds or quantities frame."""
    keys = [key for key in KEYS if key in frame]
    if id(frame) not in _indices:  # one pass over the frame serves all its cells
        groups = frame[keys].fillna({"epsilon": -1.0}).groupby(keys, sort=False).indices
        _indices[id(frame)] = groups
        weakref.finalize(frame, _indices.pop, id(frame))
    wanted = tuple(-1.0 if cell.keys[key] is None else cell.keys[key] for key in keys)
    return frame.iloc[_indices[id(frame)].get(wanted, [])]


def write_frame(frame: pd.DataFrame, path: Path) -> None:
    with replacing(path) as temporary, temporary.open("wb") as file:
        frame.to_parquet(file, index=False, write_page_checksum=True)


def read_frame(path: Path) -> pd.DataFrame:
    import pyarrow as pa

    require_intact(path)
    try:
        with path.open("rb") as file:
            return pd.read_parquet(file, page_checksum_verification=True)
    except (OSError, ValueError, pa.ArrowException):
        raise UserError(f"{path} is damaged. Run the workflow to remake it.") from None
