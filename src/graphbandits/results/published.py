"""Published regret curves, set beside ours."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from graphbandits.problems.cell import Cell
from graphbandits.results.frames import rows_of


@dataclass(frozen=True)
class Curve:
    """One cell's published points, by ascending round. An end that is not known is None."""

    t: list[int]
    mean: list[float]
    ci_low: list[float | None]
    ci_high: list[float | None]
    note: str = ""  # what is known of a disagreement


@dataclass(frozen=True)
class Published:
    source: str  # a label
    curves: Mapping[Cell, Curve]
    reading: str = ""  # what was read from a user's file, in words
    file: Path | None = None  # that file, unless this was read from stored results
    left_out: bool = False  # whether some of its rows fit no run
    is_the_papers: bool = False  # whether the table comes with a paper's own experiment

    def beside(self, cell: Cell, summary: pd.DataFrame) -> pd.DataFrame:
        """Join a cell's points to our curve, which is interpolated between its recorded rounds."""
        curve, ours = self.curves[cell], rows_of(cell, summary)
        columns = {
            "t": np.array(curve.t),
            "published": np.array(curve.mean, float),
            "published_low": np.array(curve.ci_low, float),
            "published_high": np.array(curve.ci_high, float),
        }
        for name in ("mean", "ci_low", "ci_high"):
            columns[name] = np.interp(curve.t, np.r_[0, ours["t"]], np.r_[0, ours[name]])
        return pd.DataFrame(columns)
