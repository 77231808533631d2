"""Means that are listed in the config."""

from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import display_name, located, mapping, number, several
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
