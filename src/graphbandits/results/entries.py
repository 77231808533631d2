"""The cells of a stored experiment, and the parameters that are swept across them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphbandits.grouping import grouped
from graphbandits.instances.choice import Choice

FORMAT = 1  # of run files and manifests. A new one needs a reader for each older one


@dataclass(frozen=True)
class Entry:
    """One cell of a stored experiment."""

    keys: dict[str, Any]
    parameters: dict[str, Any]
    seeds: int
    files: list[str]

    def choice(self, what: str) -> Choice:
        """Its "algorithm", "distribution" or "graph"."""
        return Choice(**self.parameters[what] | {"data": None})

    def axes(self) -> dict[tuple[str, str], float]:
        """The numbers that could be swept, by (key, parameter of that key or "")."""
        plain = ["epsilon", "horizon"] + ["arms"] * (self.keys["setting"] == "stationary")
        axes = {(key, ""): self.keys[key] for key in plain}
        for what in ("algorithm", "graph"):
            axes |= {(what, name): value for name, value in self.choice(what).parameters.items()}
        return {axis: value for axis, value in axes.items() if type(value) in (int, float)}

    def keys_without(self, axis: tuple[str, str]) -> dict[str, Any]:
        """What it has in common with the other cells along an axis."""
        key, parameter = axis
        if parameter:
            choice = self.choice(key)
            others = {name: value for name, value in choice.parameters.items() if name != parameter}
            return self.keys | {key: replace(choice, parameters=others).label}
        also = {"arms": None} if key == "horizon" and self.keys["setting"] == "ballooning" else {}
        return self.keys | {key: None} | also

    def rows_in(self, frame: Any) -> Any:
        """Its rows of a summary, bounds or quantities frame."""
        keys = {key: value for key, value in self.keys.items() if key in frame}
        same = [frame[key].isna() if v is None else frame[key] == v for key, v in keys.items()]
        return frame[np.all(same, axis=0)]


def series(entries: list[Entry], axis: tuple[str, str]) -> list[list[Entry]]:
    """The groups of entries that differ along the axis alone, each in its order."""
    along = sorted((e for e in entries if axis in e.axes()), key=lambda entry: entry.axes()[axis])
    return grouped(along, lambda entry: entry.keys_without(axis))


def sweeps(entries: list[Entry]) -> list[tuple[str, str]]:
    axes = dict.fromkeys(axis for entry in entries for axis in entry.axes())
    return [axis for axis in axes if any(len(group) > 1 for group in series(entries, axis))]
