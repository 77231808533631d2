"""What the parts of a cell have in common."""

import hashlib
import io
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import NDArray

from graphbandits.common.digests import digest
from graphbandits.common.text import as_label, parse_label
from graphbandits.common.values import located, mapping, one_of, swept
from graphbandits.errors import UserError

_IN_WORDS = {
    "alpha": "α",
    "beta": "β",
    "gamma": "γ",
    "delta": "δ",
    "eta": "η",
    "sigma": "σ",
    "tau": "τ",
    "edge_probability": "edge probability",
}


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
    """A policy, setting, distribution, reward model or graph model, with a config's values."""

    kind: ClassVar[str]  # the name of its class in stored results
    parsers: ClassVar[Mapping[str, Callable[[Any], Any]]] = {}  # one for each of its parameters
    defaults: ClassVar[Mapping[str, Any]] = {}  # for those that a config may leave out
    options: ClassVar[tuple[str, ...]] = ()  # its fields that a config sets beside the parameters
    libraries: ClassVar[tuple[str, ...]] = ()  # whose release decides what a seed draws from it

    name: str  # the user's, or else the kind
    parameters: Mapping[str, Any] = field(default_factory=dict)
    source: str = ""  # the SciPy law, the NetworkX generator or the algorithm's file
    data: Data | None = None
    # The rest is not part of what defines it.
    label: str = ""  # for display, if its name is not to serve
    unshown: tuple[str, ...] = ()  # the parameters that its label speaks for
    file: Path | None = None  # the user's file that it comes from
    summary: str = ""  # what was read from that file, in words

    @cached_property
    def stated(self) -> dict[str, Any]:
        """All that names and stored results show: its parameters, and the options that are set."""
        options = {name: getattr(self, name) for name in self.options}
        changed = {k: value for k, value in options.items() if value != getattr(type(self), k)}
        return {**self.parameters, **changed}

    @property
    def full_name(self) -> str:
        """Like `ucb-n(delta=0.01)`. Different parameters never give the same full name."""
        return self.name_without("")

    def name_without(self, parameter: str) -> str:
        stated = [f"{k}={value}" for k, value in sorted(self.stated.items()) if k != parameter]
        return f"{self.name}({', '.join(stated)})" if stated else self.name

    def value_of(self, parameter: str) -> Any:
        """The config's value, or else the default."""
        return self.parameters.get(parameter, self.defaults[parameter])

    @property
    def values(self) -> NDArray[Any]:
        """For a part that has data."""
        assert self.data
        return self.data.values

    @property
    def title(self) -> str:
        """Its label if the config gives none."""
        return as_label(self.name)

    def caption(self, without: str = "") -> str | None:
        """Its label with its parameters, but for one, like `UCB-N (δ = 0.01)`."""
        hidden = without, *self.unshown
        words = [self.parameter_caption(key) for key in self.stated if key not in hidden]
        shown = as_label(", ".join(filter(None, words)))
        return (self.label or self.title) + (f" ({shown})" if shown else "")

    def parameter_caption(self, key: str) -> str:
        value = self.stated[key]
        return (
            f"{_IN_WORDS.get(key, key)} = {f'{value:.12g}' if isinstance(value, float) else value}"
        )

    def labelled(self, label: object, among: Sequence["Part"]) -> Self:
        """With a config's `label`. It then shows only the parameters that its entry sweeps."""
        if label is None:
            return self
        with located("label"):
            fixed = [k for k, v in self.stated.items() if all(p.stated.get(k) == v for p in among)]
            return replace(self, label=parse_label(label), unshown=tuple(fixed))

    def axis_title(self, parameter: str) -> str:
        """What a figure calls one of the parameters, if that is swept."""
        return _IN_WORDS.get(parameter, parameter)

    def describe(self) -> dict[str, Any]:
        """All that defines it, as JSON."""
        named = {"name": self.name, "kind": self.kind, "parameters": dict(self.stated)}
        return named | {"source": self.source, "data": self.data and self.data.name}

    def as_entry(self) -> Any:
        """As a config names a setting or a reward model, which is how results store those."""
        return {"name": self.kind, **self.parameters} if self.parameters else self.kind

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> Self:
        """The inverse of `describe`."""
        data = description["data"] and Data.stored(description["data"], results)
        parameters = dict(description["parameters"])
        options = {name: parameters.pop(name) for name in cls.options if name in parameters}
        return cls(description["name"], parameters, description["source"], data, **options)

    @cached_property
    def _identity(self) -> str:
        return digest(self.describe())

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Part) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)


@dataclass(frozen=True, eq=False)
class CodePart(Part):
    """A part that Python code defines. Only a user's own has a `source`."""

    variable: str = ""  # the name that its file gives it, with - for _ unless it is a class
    digest: str = ""  # of its code
    loaded: Any = None  # a user's code itself, unless this was read from stored results
    declared: tuple[str, ...] = ()  # what it reads where Python cannot see, from its folder
    depends_on: tuple[str, ...] = ()  # the same as results store it, with no outside folder's name

    def describe(self) -> dict[str, Any]:
        declared = {"depends_on": list(self.depends_on)} if self.depends_on else {}
        return super().describe() | declared

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> Self:
        return replace(
            super().described(description, results),
            variable=description["kind"],
            digest=description["digest"],
            depends_on=tuple(description.get("depends_on", ())),
        )

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.variable

    @cached_property
    def _identity(self) -> str:
        return digest(self.describe(), self.digest)


def parse_by_name(entry: Any, kinds: Mapping[str, Any], what: str) -> list[Any]:
    """From a name, or a name with parameters: one part for each combination that is swept."""
    entry = entry if isinstance(entry, dict) else {"name": entry}
    kind = kinds[one_of(mapping(entry, ["name"], others=True).get("name"), kinds, what)]
    return parse_kind(entry, kind)


def parse_kind(entry: dict[str, Any], kind: Any) -> list[Any]:
    """Likewise, where the entry is known to name this kind."""
    options = mapping(entry, ["name", *kind.parsers])
    del options["name"]
    return [kind(kind.kind, parameters) for parameters in swept(options, kind.parsers)]
