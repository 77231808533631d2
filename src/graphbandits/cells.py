"""A cell of the grid: one algorithm on one problem, to be run for many seeds."""

import hashlib
import re
from dataclasses import dataclass, fields
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from graphbandits.digests import digest, source_digest
from graphbandits.instances.choice import Choice
from graphbandits.instances.problem import Problem

KEYS = ["setting", "algorithm", "epsilon", "distribution", "rewards", "graph", "arms", "horizon"]


@cache
def library_versions() -> dict[str, str]:
    return {name: version(name) for name in ("numpy", "numba", "scipy", "networkx", "pyarrow")}


def engine_digest() -> str:
    """Of the code that decides what every run file holds."""
    parts = "engine", "instances", "compiling.py", "verbs.py", "cells.py", "results/run_files.py"
    return source_digest(*parts)


def data_name(data: NDArray[Any]) -> str:
    """The file under `runs/inputs` that keeps listed means or edges, named for its contents."""
    return hashlib.sha256(data.tobytes()).hexdigest()[:16] + ".npy"


@dataclass(frozen=True)
class Cell:
    algorithm: Choice
    algorithm_digest: str
    problem: Problem
    master_seed: int

    @property
    def keys(self) -> dict[str, Any]:
        p = self.problem
        values = p.setting, self.algorithm.label, p.epsilon, p.distribution.name, p.rewards
        return dict(zip(KEYS, (*values, p.graph.label, p.arms, p.horizon), strict=True))

    @cached_property
    def folder(self) -> str:
        """A readable name, and a digest of all that decides the numbers."""
        p = self.problem
        libraries = ["numpy", "numba", "scipy"] + ["networkx"] * (p.graph.kind == "networkx")
        releases = [library_versions()[name].split(".")[:2] for name in libraries]
        words = self.algorithm.name, p.distribution.name, p.graph.name
        readable = "_".join(re.sub(r"[^a-z0-9]+", "-", w.lower())[:24].strip("-") for w in words)
        return f"{readable}_{digest(self.describe(), engine_digest(), releases)}"

    def describe(self) -> dict[str, Any]:
        """Every parameter, as JSON. The algorithm's file is known by its digest, not its path."""
        problem = {f.name: getattr(self.problem, f.name) for f in fields(Problem)}
        return problem | {
            "distribution": _describe(self.problem.distribution),
            "graph": _describe(self.problem.graph),
            "algorithm": _describe(self.algorithm) | {"source": Path(self.algorithm.source).name},
            "algorithm_digest": self.algorithm_digest,
            "master_seed": self.master_seed,
        }

    @classmethod
    def described(cls, description: dict[str, Any], results: Path) -> "Cell":
        """The inverse of `describe`."""
        values = dict(description)
        for key in ("algorithm", "distribution", "graph"):
            name = values[key]["data"]
            data = np.load(results / "runs" / "inputs" / name) if name else None
            values[key] = Choice(**values[key] | {"data": data})
        problem = Problem(**{f.name: values[f.name] for f in fields(Problem)})
        return cls(values["algorithm"], values["algorithm_digest"], problem, values["master_seed"])


def _describe(choice: Choice) -> dict[str, Any]:
    return vars(choice) | {"data": None if choice.data is None else data_name(choice.data)}
