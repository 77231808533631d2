"""A facet is the data of one panel of a figure, with the names of its axes."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.intervals import clipped, mean_interval
from graphbandits.results.manifest import Panel

# The columns of labels, in the order in which they are read out.
KEYS = ["algorithm", "setting", "distribution", "rewards", "graph", "epsilon", "arms", "horizon"]
MOST_IN_LEGEND = 8
QUANTILES = 0.1, 0.9


@dataclass(frozen=True)
class Facet:
    """Its `data` has a row for each point, with `x`, `y` and the edges `low` and `high` of a band.

    The other columns say whose point it is: a label for each key of a cell, the `name` and the
    `full_name` of its algorithm, `seeds`, and at last `curve` for the label that a legend shows.
    """

    data: pd.DataFrame
    xlabel: str
    ylabel: str
    title: str = ""  # the user's
    xscale: str | None = "linear"  # None if the x axis has no numbers
    yscale: str | None = None  # None leaves it to the data
    bounds: pd.DataFrame | None = None  # to draw over it, with the columns `bound`, `x` and `y`
    left_out: tuple[str, ...] = ()  # the labels of the bounds that are too far off to be drawn
    is_by_round: bool = False  # whether x is the round, so that the curves run from edge to edge
    remark: str = ""  # for the heading of its page
    family: object = None  # the facets of one family are there to be compared, and share a y axis

    @cached_property
    def curves(self) -> pd.DataFrame:
        """A row of labels for each curve."""
        return self.data.filter([*KEYS, "name", "full_name", "curve"]).drop_duplicates(KEYS)

    @cached_property
    def ends(self) -> list[float]:
        """The last value of each curve and of each bound."""
        ends = self.data.groupby("curve")["y"].last().tolist()
        return ends + (
            [] if self.bounds is None else self.bounds.groupby("bound")["y"].last().tolist()
        )


def drawn_panels(results: Results, options: FigureOptions) -> list[Panel]:
    """The experiment's panels, with only the algorithms that are to be drawn."""
    panels = (Panel(each.title, options.measured(each.cells)) for each in results.manifest.panels)
    return [panel for panel in panels if panel.cells]


def labelled(
    points: pd.DataFrame, cell: Cell, labels: Mapping[str, Any] | None = None
) -> pd.DataFrame:
    """Add the columns that say whose points these are. The labels default to the cell's own."""
    columns = {key: label or "" for key, label in (labels or captions(cell)).items()}
    columns |= {"name": cell.policy.name, "full_name": cell.policy.full_name}
    return pd.DataFrame(dict(points.items()) | columns, index=points.index)


def metric_of(results: Results, cell: Cell, options: FigureOptions) -> Floats:
    """The metric's value for each seed and recorded round."""
    metrics = results.runs_of(cell).metrics
    if options.metric not in metrics:
        raise UserError(f"These results are from before `{options.metric}`. Run them again.")
    values = metrics[options.metric]
    return np.where(np.isfinite(values), values, np.nan)  # a record may have no finite value


def by_round(results: Results, cell: Cell, options: FigureOptions) -> pd.DataFrame:
    """The metric's mean `y` over the seeds at each round `x`, with its band."""
    if options.metric == "regret" and options.band != "quantiles":
        rows = rows_of(cell, results.summary)
        x, y, low, high = (rows[name].to_numpy() for name in ("t", "mean", "ci_low", "ci_high"))
    else:
        x, values = results.runs_of(cell).t, metric_of(results, cell, options)
        if options.band == "quantiles":
            y, (low, high) = values.mean(axis=0), np.quantile(values, QUANTILES, axis=0)
        else:
            y, low, high = mean_interval(values)
    possible = {"regret": (cell.problem.least_regret, np.inf), "best_share": (0, 1)}
    y, low, high = clipped((y, low, high), *possible.get(options.metric, (-np.inf, np.inf)))
    points = pd.DataFrame({"x": x, "y": y, "low": low, "high": high, "seeds": cell.seeds})
    return points.assign(low=np.nan, high=np.nan) if options.band == "none" else points


def final_points(
    results: Results, cells: list[Cell], x: Any, options: FigureOptions
) -> pd.DataFrame:
    """A point at x for each cell, with its metric at the horizon."""
    finals = [by_round(results, cell, options).tail(1) for cell in cells]
    return pd.concat(finals, ignore_index=True).assign(x=x)
