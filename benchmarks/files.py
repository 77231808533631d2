"""Reading large data files into a study, against `pandas.read_csv` on the same file."""

import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from graphbandits.config.study import read_study
from graphbandits.inputs import graphs, means  # noqa: F401  (importing them is not timed)


def files(rng):
    """For each: its table, how it is saved, and the key and the entry that name it."""
    edges = pd.DataFrame(rng.integers(200_000, size=(2_000_000, 2)), columns=["source", "target"])
    rates = pd.DataFrame({"id": rng.permutation(10**6), "rate": rng.random(10**6)})
    graph, rated = ("graphs", ""), ("distributions", "column: rate, id: id")
    return {
        "2 million edges, numbered": (edges, {}, *graph),
        "the same, with spaces": (edges, {"sep": " "}, *graph),
        "the same, with names": ("user" + edges.astype(str), {}, *graph),
        "the same, with quoted names": ("user" + edges.astype(str), {"quoting": 1}, *graph),
        "a million means": (rates, {}, *rated),
        "the same, with names as ids": (rates.assign(id="a" + rates["id"].astype(str)), {}, *rated),
        "the same, with decimal commas": (rates, {"sep": ";", "decimal": ","}, *rated),
    }


def seconds(function, *arguments, **options):
    start = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - start


def measure(folder, separator, decimal):
    """In a process of its own, for the sake of the peak memory."""
    ours = seconds(read_study, [Path(folder) / "study.yaml"], {}, None)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000
    read = {"filepath_or_buffer": Path(folder) / "data.csv", "sep": separator, "decimal": decimal}
    theirs = min(seconds(pd.read_csv, **read) for _ in range(3))
    print(f"{ours:.2f} | {theirs:.2f} | {ours / theirs:.1f} | {peak:.0f} MB |")


def write(folder, title):
    frame, options, key, entry = files(np.random.default_rng(0))[title]
    frame.to_csv(Path(folder) / "data.csv", index=False, **options)
    keys = {"graphs": "empty", "distributions": "uniform", key: f"{{file: data.csv, {entry}}}"}
    lines = "".join(f"{key}: {value}, " for key, value in keys.items())
    study = f"experiments: {{e: {{{lines} algorithms: ucb-n, horizon: [10, 20, 30]}}}}"
    (Path(folder) / "study.yaml").write_text(study)
    return options.get("sep", ","), options.get("decimal", ".")


def main():
    print("| File | Seconds | `read_csv` | Ratio | Peak memory |\n|---|---|---|---|---|")
    for title in files(np.random.default_rng(0)):
        with tempfile.TemporaryDirectory() as folder:
            print(f"| {title} | ", end="", flush=True)
            command = [sys.executable, __file__, folder, *write(folder, title)]
            subprocess.run(["sh", "-c", '"$@"; true', "sh", *command], check=True)


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
