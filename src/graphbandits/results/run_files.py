"""A run file holds the regret of a block of consecutive seeds of one cell."""

import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.common.files import replacing
from graphbandits.errors import UserError
from graphbandits.problems.cell import KEYS, Cell
from graphbandits.provenance.records import require_intact

FORMAT = 3  # of run files and manifests. A new one needs a reader for each older one
NAME = re.compile(r"seeds-(\d+)-(\d+)(?:\.\d+)?\.parquet")


@dataclass(frozen=True)
class Runs:
    """The runs of some consecutive seeds of one cell."""

    t: Ints  # the rounds that are recorded
    metrics: dict[str, Floats]  # by seed and round: "regret", "best_share" (from format 2), records
    seconds: Floats  # of CPU time, by seed. NaN in format 1
    versions: Mapping[str, str] = field(default_factory=dict)  # of the libraries that made them
    instances: Sequence[str] = ()  # by seed, a digest of each, if a library or a user draws them
    instance_files: Sequence[str] = ()  # by seed, where a user's instance is, or would be, stored

    @property
    def regret(self) -> Floats:
        return self.metrics["regret"]

    @classmethod
    def joined(cls, blocks: Sequence["Runs"], seeds: int | None = None) -> "Runs":
        """The blocks one after another, up to so many seeds."""
        first = blocks[0]
        metrics = {k: np.concatenate([b.metrics[k] for b in blocks])[:seeds] for k in first.metrics}
        seconds = np.concatenate([block.seconds for block in blocks])[:seeds]
        instances = [each for block in blocks for each in block.instances][:seeds]
        files = [each for block in blocks for each in block.instance_files][:seeds]
        return cls(first.t, metrics, seconds, first.versions, instances, files)


def run_file_name(seeds: range, version: int = 1) -> str:
    """A later version holds the same seeds, after a change in what a user's code reads."""
    stem = f"seeds-{seeds[0]}-{seeds[-1]}"
    return f"{stem}.parquet" if version == 1 else f"{stem}.{version}.parquet"


def seeds_in(path: Path) -> range:
    """The seeds that a file's name promises; none if it is not a run file's name."""
    match = NAME.fullmatch(path.name)
    return range(int(match[1]), int(match[2]) + 1) if match else range(0)


def write_runs(path: Path, cell: Cell, runs: Runs, about: Mapping[str, Any]) -> None:
    """`runs` has the seeds that `path` names. `about` goes into the file's metadata."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    keys = cell.keys | {"epsilon": pa.scalar(cell.problem.epsilon, pa.float64())}
    columns = {key: pa.repeat(value, runs.regret.size) for key, value in keys.items()}
    columns["seed"] = np.repeat(seeds_in(path), len(runs.t))
    columns["t"] = np.tile(runs.t, len(runs.regret))
    columns |= {name: values.ravel() for name, values in runs.metrics.items()}
    about = {"seconds": runs.seconds.tolist(), "versions": runs.versions, **about}
    about |= {"instances": list(runs.instances), "instance_files": list(runs.instance_files)}
    metadata = json.dumps({"format": FORMAT, "parameters": cell.describe(), **about})
    table = pa.table(columns, metadata={"graphbandits": metadata})
    with replacing(path) as temporary, temporary.open("wb") as file:
        options = {"use_dictionary": [*keys, "seed", "t"], "write_statistics": False}
        pq.write_table(table, file, compression="zstd", write_page_checksum=True, **options)


def read_about(path: Path) -> dict[str, Any] | None:
    """Read a run file's metadata, or return None if the file is damaged."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        with path.open("rb") as stream:
            return dict(json.loads(pq.read_schema(stream).metadata[b"graphbandits"]))
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        return None


def read_runs(path: Path, cell: Cell) -> Runs:
    import pyarrow as pa
    import pyarrow.parquet as pq

    require_intact(path)
    try:
        with path.open("rb") as stream:
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            table = file.read([name for name in file.schema_arrow.names if name not in KEYS])
        about = json.loads(file.schema_arrow.metadata[b"graphbandits"])
        columns = {name: table[name].to_numpy() for name in table.column_names}
        seed, t = columns.pop("seed"), columns.pop("t")
        finished = seed[t == cell.problem.horizon].tolist()
        if finished == list(seeds_in(path)) and about["parameters"] == cell.describe():
            metrics = {name: values.reshape(len(finished), -1) for name, values in columns.items()}
            seconds = np.array(about.get("seconds", [np.nan] * len(finished)))
            instances = about.get("instances", ()), about.get("instance_files", ())
            return Runs(t[seed == finished[0]], metrics, seconds, about["versions"], *instances)
    except (OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        pass
    raise UserError(f"{path} is damaged, or holds other runs. Run the workflow to remake it.")
