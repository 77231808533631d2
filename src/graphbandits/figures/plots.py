"""What a figure shows, apart from how it is laid out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import Captions
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.intervals import mean_interval

QUANTILES = 0.1, 0.9
METRICS = {"regret": "Regret", "best_share": "Share of pulls to a best arm"}


@dataclass(frozen=True)
class Line:
    """The mean over seeds of one cell, or of several cells along an axis."""

    cell: Cell  # the first, if there are several
    captions: Captions
    x: Floats
    y: Floats  # with three rows: the mean, and the two edges of its band
    joined: bool = True  # whether a line is drawn through the points


@dataclass(frozen=True)
class Overlay:
    """A line that is no algorithm's own, such as a bound."""

    label: str
    x: Floats
    y: Floats
    about: Cell | None  # whose colour it takes
    emphasis: bool = False  # whether it is a solid line behind the others


@dataclass
class Plot:
    """One panel."""

    title: str  # the user's
    lines: list[Line]
    axes: dict[str, Any]  # for `Axes.set`
    overlays: list[Overlay] = field(default_factory=list)


def by_round(results: Results, cell: Cell, options: FigureOptions) -> tuple[Floats, Floats]:
    """The rounds, and the metric's mean and band at each."""
    if options.metric == "regret" and options.band != "quantiles":
        rows = rows_of(cell, results.summary)
        t, y = rows["t"].to_numpy(), rows[["mean", "ci_low", "ci_high"]].to_numpy().T
    else:
        runs = results.runs_of(cell)
        if options.metric not in runs.metrics:
            raise UserError(f"These results are from before `{options.metric}`. Run them again.")
        t, values = runs.t, runs.metrics[options.metric]
        quantiles = [values.mean(axis=0), *np.quantile(values, QUANTILES, axis=0)]
        y = np.array(quantiles if options.band == "quantiles" else mean_interval(values))
    y = y.clip(0, 1 if options.metric == "best_share" else None)  # no band goes below zero
    if options.band == "none":
        y[1:] = np.nan
    return t, y


def y_axis(lines: Sequence[Line], options: FigureOptions, final: bool = False) -> dict[str, Any]:
    """A log scale is the default where a linear one would press a line flat against the axis."""
    title = METRICS[options.metric]
    last = [line.y[0, -1] for line in lines]
    is_flattened = options.metric == "regret" and 0 < 20 * min(last) < max(last)
    scale = options.yscale or ("log" if is_flattened else "linear")
    return {"ylabel": f"Final {title.lower()}" if final else title, "yscale": scale}
