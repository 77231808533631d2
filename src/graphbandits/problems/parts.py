"""What the algorithm, the distribution and the graph of a cell have in common."""

import hashlib
import io
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from graphbandits.common.digests import digest
from graphbandits.errors import UserError


class Data:
    """Listed means or edges. A results folder keeps them in a file named after their contents."""

    def __init__(self, name: str, load: Callable[[], NDArray[Any]]) -> None:
        self.name, self._load = name, load

    @classmethod
    def of(cls, values: NDArray[Any]) -> "Data":
        return cls(
            hashlib.sha256(np.ascontiguousarray(values).ravel().data).hexdigest()[:16] + ".npy",
            lambda: values,
        )

    @classmethod
    def stored(cls, name: str, results: Path) -> "Data":
        """The file is opened only when its values are asked for."""

        def load() -> NDArray[Any]:
            path = data.path_in(results)
            try:
                values = np.load(path)
                if cls.of(values).name == name and values.dtype in (np.float64, np.int64):
                    return values
            except Exception:  # NumPy has several ways to refuse a damaged header
                pass
            raise UserError(f"{path} is missing or damaged. Run the workflow to remake it.")

        data = cls(name, load)
        return data

    @cached_property
    def values(self) -> NDArray[Any]:
        return self._load()

    def path_in(self, results: Path) -> Path:
        return results / "runs" / "inputs" / self.name

    def as_bytes(self) -> bytes:
        file = io.BytesIO()
        np.save(file, np.ascontiguousarray(self.values))
        return file.getvalue()


@dataclass(frozen=True, eq=False)
class Part:
    """An algorithm, a distribution or a graph, with the values that a config gave it."""

    kind: ClassVar[str]  # the name of its class in stored results

    name: str  # the user's, or else the kind
    parameters: Mapping[str, Any] = field(default_factory=dict)
    source: str = ""  # the SciPy law, the NetworkX generator or the algorithm's file
    data: Data | None = None
    # These two are not part of what defines it.
    file: Path | None = None  # the user's file that it comes from
    summary: str = ""  # what was read from that file, in words

    @property
    def full_name(self) -> str:
        """Like `ucb-n(delta=0.01)`. Different parameters never give the same full name."""
        parameters = ", ".join(f"{name}={value}" for name, value in sorted(self.parameters.items()))
        return f"{self.name}({parameters})" if parameters else self.name

    @property
    def values(self) -> NDArray[Any]:
        """For a part that has data."""
        assert self.data
        return self.data.values

    def axis_title(self, parameter: str) -> str:
        """What a figure calls one of the parameters, if that is swept."""
        return parameter

    def describe(self) -> dict[str, Any]:
        """All that defines it, as JSON."""
        named = {"name": self.name, "kind": self.kind, "parameters": dict(self.parameters)}
        return named | {"source": self.source, "data": self.data and self.data.name}

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> Self:
        """The inverse of `describe`."""
        data = description["data"] and Data.stored(description["data"], results)
        return cls(description["name"], description["parameters"], description["source"], data)

    @cached_property
    def _identity(self) -> str:
        return digest(self.describe())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)
