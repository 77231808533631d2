"""Means that are listed in the config, or that Python code hands over."""

from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import display_name, located, mapping, number, several
from graphbandits.errors import UserError
from graphbandits.problems.means import Distribution
from graphbandits.problems.parts import Data


class Listed(Distribution):
    kind, key = "listed", "means"

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> "Listed":
        options = mapping(entry, ["means", "name", "rewards"])
        with located("means"):
            means = np.array([number(mean) for mean in several(options["means"])], float)
        return cls(display_name(options.get("name", cls.kind)), data=Data.of(means))

    @property
    def span(self) -> tuple[float, float]:
        return self.values.min(), self.values.max()

    @property
    def size(self) -> int:
        return len(self.values)

    def draw(self, arms: int, stream: np.random.Generator) -> Floats:
        return np.array(self.values[:arms], float)


def as_numbers(values: Any, name: str) -> tuple[Floats, Floats]:
    """Turn what Python code handed over into finite floats, and give the lowest and the highest."""
    if np.ma.is_masked(values):
        raise UserError(
            f"Some of the {name} are masked. Give `{name}.compressed()` to leave those out."
        )
    try:
        if np.iscomplexobj(values):
            raise TypeError("they are complex")
        array = np.asarray(values, float)
    except (TypeError, ValueError) as error:
        raise UserError(f"{name}: {error}. Give a list of numbers.") from None
    if not array.size or not array.ndim:
        raise UserError(f"{name} has the shape {array.shape}. Give a list, with one for each arm.")
    extremes = np.array([array.min(), array.max()])
    if not np.isfinite(extremes).all():
        place = np.argwhere(~np.isfinite(array))[0].tolist()
        raise UserError(f"{name}{place} is {array[*place]}. Every one must be finite.")
    return array, extremes
