"""A facet is the data of one panel of a figure, with the names of its axes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.intervals import clipped, mean_interval

# The columns of labels, in the order in which they are read out.
KEYS = ["algorithm", "setting", "distribution", "rewards", "graph", "epsilon", "arms", "horizon"]
MOST_IN_LEGEND = 8
QUANTILES = 0.1, 0.9
METRICS = {"regret": "Regret", "best_share": "Share of pulls to a best arm"}


@dataclass(frozen=True)
class Facet:
    """Its `data` has a row for each point, with `x`, `y` and the edges `low` and `high` of a band.

    The other columns say whose point it is: a label for each key of a cell, `name` for the
    algorithm's name, `seeds`, and at last `curve` for the label that a legend shows.
    """

    data: pd.DataFrame
    xlabel: str
    ylabel: str
    title: str = ""  # the user's
    xscale: str = "linear"
    yscale: str | None = None  # None leaves it to the data
    bounds: pd.DataFrame | None = None  # to draw over it, with the columns `bound`, `x` and `y`
    family: object = None  # the facets of one family are there to be compared, and share a y axis

    @cached_property
    def curves(self) -> pd.DataFrame:
        """A row of labels for each curve."""
        return self.data.filter([*KEYS, "name", "seeds", "curve"]).drop_duplicates(KEYS)

    @cached_property
    def ends(self) -> list[float]:
        """The last value of each curve and of each bound."""
        ends = self.data.groupby("curve")["y"].last().tolist()
        return ends + (
            [] if self.bounds is None else self.bounds.groupby("bound")["y"].last().tolist()
        )


def labelled(
    points: pd.DataFrame, cell: Cell, labels: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Add the columns that say whose points these are. The labels default to the cell's own."""
    columns = {key: label or "" for key, label in (labels or captions(cell)).items()}
    columns |= {"name": cell.policy.name, "seeds": cell.seeds}
    return pd.DataFrame(dict(points.items()) | columns, index=points.index)


def by_round(results: Results, cell: Cell, options: FigureOptions) -> pd.DataFrame:
    """The metric's mean `y` over the seeds at each round `x`, with its band."""
    if options.metric == "regret" and options.band != "quantiles":
        rows = rows_of(cell, results.summary)
        x, y, low, high = (rows[name].to_numpy() for name in ("t", "mean", "ci_low", "ci_high"))
    else:
        runs = results.runs_of(cell)
        if options.metric not in runs.metrics:
            raise UserError(f"These results are from before `{options.metric}`. Run them again.")
        x, values = runs.t, runs.metrics[options.metric]
        if options.band == "quantiles":
            y, (low, high) = values.mean(axis=0), np.quantile(values, QUANTILES, axis=0)
        else:
            y, low, high = clipped(mean_interval(values), 0, 1)
    points = pd.DataFrame({"x": x, "y": y, "low": low.clip(min=0), "high": high})
    return points.assign(low=np.nan, high=np.nan) if options.band == "none" else points


def final_points(
    results: Results, cells: list[Cell], x: Any, options: FigureOptions
) -> pd.DataFrame:
    """A point at x for each cell, with its metric at the horizon."""
    finals = [by_round(results, cell, options).tail(1) for cell in cells]
    return pd.concat(finals, ignore_index=True).assign(x=x)
