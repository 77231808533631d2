"""One best arm, and the same lower mean for all the others."""

from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import display_name, mapping, number
from graphbandits.errors import UserError
from graphbandits.problems.means import Distribution


class OneBest(Distribution):
    kind, key = "one-best", "best"

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> "OneBest":
        options = mapping(entry, ["best", "others", "name", "rewards"])
        if "others" not in options:
            raise UserError("`others` is missing. Give the other arms' mean, as in `others: 0.4`.")
        best, others = number(options["best"]), number(options["others"])
        if best <= others:
            raise UserError(f"best is {best} and others is {others}. Make best the larger.")
        return cls(display_name(options.get("name", cls.kind)), {"best": best, "others": others})

    @property
    def span(self) -> tuple[float, float]:
        return self.parameters["others"], self.parameters["best"]

    def draw(self, arms: int, stream: np.random.Generator) -> Floats:
        means = np.full(arms, float(self.parameters["others"]))
        means[-1] = self.parameters["best"]  # on a star, the last arm is a leaf
        return means
