"""Simulates a block of seeds of one cell, into one Parquet file."""

import json
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from graphbandits import catalogue
from graphbandits.cells import Cell, engine_digest, library_versions
from graphbandits.engine.runner import run
from graphbandits.files import replacing
from graphbandits.instances.instance import Seed
from graphbandits.results.entries import FORMAT


def write_runs(cell: Cell, seeds: Iterable[int], path: Path) -> None:
    algorithm, problem = catalogue.chosen(cell.algorithm), cell.problem
    runs = {}
    for number in seeds:
        seed = Seed(cell.master_seed, number)
        instance = problem.instance(seed)
        runs[number] = run(algorithm, cell.algorithm.parameters, instance, problem.horizon, seed)

    t = np.concatenate([result.t for result in runs.values()])
    keys = cell.keys | {"epsilon": pa.scalar(problem.epsilon, pa.float64())}
    columns = {key: pa.repeat(value, len(t)) for key, value in keys.items()} | {
        "seed": np.repeat(list(runs), len(t) // len(runs)),
        "t": t,
        "regret": np.concatenate([result.regret for result in runs.values()]),
    }
    about = {
        "format": FORMAT,
        "parameters": cell.describe(),
        "arguments": algorithm.arguments(cell.algorithm.parameters, problem.horizon),
        "engine_digest": engine_digest(),
        "versions": library_versions(),
    }
    table = pa.table(columns, metadata={"graphbandits": json.dumps(about)})
    with replacing(path) as temporary, temporary.open("wb") as file:
        pq.write_table(table, file, compression="zstd", write_page_checksum=True)
