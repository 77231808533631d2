"""Keeps the instances of a user's problem with the results, so that reading them needs no code.

Each is one Parquet file of one row, named after its contents. A table of rewards is left out,
since no bound depends on it.
"""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.files import replacing
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph, Slices, Sparse
from graphbandits.problems.instance import Instance
from graphbandits.problems.rewards import RewardModel, reward_model
from graphbandits.problems.rewards._table import Table
from graphbandits.problems.settings import parse_setting


def file_name(instance: Instance) -> str:
    """Return the path of its file from the results folder. Any change in it gives another."""
    hashed = hashlib.sha256(_about(instance))
    for array in _arrays(instance).values():
        hashed.update(np.ascontiguousarray(array).data)
    return f"runs/instances/{hashed.hexdigest()[:16]}.parquet"


def fingerprint(instance: Instance) -> str:
    """Digest all of it, rewards too, but for the last bits, in which machines may differ."""
    hashed = hashlib.sha256(_about(instance))
    for array in [
        *_arrays(instance).values(),
        *([] if instance.table is None else [instance.table]),
    ]:
        hashed.update(np.ascontiguousarray(array, "<f4" if array.dtype == float else None).data)
    return hashed.hexdigest()[:16]


def write_instance(instance: Instance, results: Path, name: str) -> None:
    """`name` is its `file_name`. The other algorithms' runs may have written it already."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    with suppress(UserError):
        read_instance(results, name)
        return
    columns = {
        key: pa.LargeListArray.from_arrays([0, array.size], array.ravel())
        for key, array in _arrays(instance).items()
    }
    table = pa.table(columns, metadata={"graphbandits": _about(instance)})
    with replacing(results / name) as temporary, temporary.open("wb") as file:
        pq.write_table(table, file, compression="zstd", use_dictionary=False)


def read_instance(results: Path, name: str) -> Instance:
    import pyarrow as pa
    import pyarrow.parquet as pq

    with suppress(OSError, ValueError, KeyError, TypeError, pa.ArrowException):
        with (results / name).open("rb") as file:
            table = pq.ParquetFile(file).read()
        arrays = {key: np.array(table[key][0].values) for key in table.column_names}
        instance = _instance(arrays, json.loads(table.schema.metadata[b"graphbandits"]))
        if file_name(instance) == name:
            return instance
    raise UserError(f"{results / name} is missing or damaged. Run the workflow to remake it.")


def stored_rewards(entry: Any) -> RewardModel:
    """The inverse of a reward model's `as_entry`."""
    if isinstance(entry, dict) and entry["name"] == Table.kind:
        return Table(Table.kind, {key: value for key, value in entry.items() if key != "name"})
    return reward_model(entry)


def _arrays(instance: Instance) -> dict[str, Any]:
    graph = instance.graph
    names = ["order", "starts", "stops"] if isinstance(graph, Slices) else ["offsets", "edges"]
    arrays = {"means": instance.means, "means_by_round": instance.means_by_round}
    arrays |= {name: getattr(graph, name) for name in [*names, "chances"]}
    return {name: array for name, array in arrays.items() if array is not None}


def _about(instance: Instance) -> bytes:
    about = {
        "rewards": instance.rewards.as_entry(),
        "setting": instance.setting.as_entry(),
        "edge_probability": instance.edge_probability,
        "joins_similar_means": instance.joins_similar_means,
        "against": instance.against,
        "directed": instance.graph.directed,
        "self_loops": instance.graph.self_loops,
    }
    return json.dumps(about, sort_keys=True).encode()


def _instance(arrays: dict[str, Any], about: dict[str, Any]) -> Instance:
    means, by_round = arrays.pop("means"), arrays.pop("means_by_round", None)
    graph: Graph
    if "order" in arrays:
        graph = Slices(**arrays)
    else:
        graph = Sparse(**arrays, directed=about["directed"], self_loops=about["self_loops"])
    return Instance(
        means,
        graph,
        stored_rewards(about["rewards"]),
        parse_setting(about["setting"])[0],
        about["edge_probability"],
        about["joins_similar_means"],
        means_by_round=None if by_round is None else by_round.reshape(-1, len(means)),
        against=about["against"],
    )
