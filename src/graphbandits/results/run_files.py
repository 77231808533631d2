"""A run file holds the regret of a block of consecutive seeds of one cell."""

import json
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.common.files import replacing
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.records import require_intact

FORMAT = 1  # of run files and manifests. A new one needs a reader for each older one
NAME = re.compile(r"seeds-(\d+)-(\d+)(?:\.\d+)?\.parquet")


def run_file_name(seeds: range, version: int = 1) -> str:
    """A later version holds the same seeds, after a change in what a user's code reads."""
    stem = f"seeds-{seeds[0]}-{seeds[-1]}"
    return f"{stem}.parquet" if version == 1 else f"{stem}.{version}.parquet"


def seeds_in(path: Path) -> range:
    """The seeds that a file's name promises; none if it is not a run file's name."""
    match = NAME.fullmatch(path.name)
    return range(int(match[1]), int(match[2]) + 1) if match else range(0)


def write_runs(path: Path, cell: Cell, t: Ints, regret: Floats, about: Mapping[str, Any]) -> None:
    """`regret` has a row for each seed that `path` names, and a column for each round in `t`."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    keys = cell.keys | {"epsilon": pa.scalar(cell.problem.epsilon, pa.float64())}
    columns = {key: pa.repeat(value, regret.size) for key, value in keys.items()} | {
        "seed": np.repeat(seeds_in(path), len(t)),
        "t": np.tile(t, len(regret)),
        "regret": regret.ravel(),
    }
    metadata = json.dumps({"format": FORMAT, "parameters": cell.describe(), **about})
    table = pa.table(columns, metadata={"graphbandits": metadata})
    with replacing(path) as temporary, temporary.open("wb") as file:
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)


def read_runs(path: Path, cell: Cell) -> tuple[Ints, Floats]:
    """The recorded rounds, and the regret by seed and round."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    require_intact(path)
    try:
        with path.open("rb") as stream:
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            seed, t, regret = (c.to_numpy() for c in file.read(["seed", "t", "regret"]).columns)
        parameters = json.loads(file.schema_arrow.metadata[b"graphbandits"])["parameters"]
        finished = seed[t == cell.problem.horizon].tolist()
        if finished == list(seeds_in(path)) and parameters == cell.describe():
            return t[seed == finished[0]], regret.reshape(len(finished), -1)
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        pass
    raise UserError(f"{path} is damaged, or holds other runs. Run the workflow to remake it.")
