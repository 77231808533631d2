"""Regret against time, as the papers draw it, and the spread of the seeds' final regret."""

import numpy as np

from graphbandits.common.grouping import grouped
from graphbandits.figures.plots import Line, Plot, by_round, y_axis
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, varying
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results


def regret_plots(results: Results, options: FigureOptions) -> list[Plot]:
    plots = []
    for panel in results.manifest.panels:
        lines = {c: Line(c, captions(c), *by_round(results, c, options)) for c in panel.cells}
        parts = [[lines[cell] for cell in part] for part in _readable(panel.cells)]
        # Panels that were split from one are there to be compared, so they share a scale.
        scales = [y_axis(part, options) for part in parts]
        axes = min(scales, key=lambda each: each["yscale"] != "log")
        axes |= {"xlabel": "Round", "xscale": options.xscale or "linear"}
        for part in parts:
            horizon = part[0].cell.problem.horizon
            alike = [line for line in lines.values() if line.cell.problem.horizon == horizon]
            plots.append(Plot(panel.title, part, axes | _limits(alike, axes)))
    return plots


def spread_plots(results: Results, options: FigureOptions) -> list[Plot]:
    """A column of dots for each cell."""
    plots = []
    for panel in results.manifest.panels:
        for part in _readable(panel.cells):
            lines = []
            for place, cell in enumerate(part):
                final = results.runs_of(cell).metrics[options.metric][:, -1]
                x, no_band = place + np.linspace(-0.3, 0.3, len(final)), final + np.nan
                y = np.array([final, no_band, no_band])
                lines.append(Line(cell, captions(cell), x, y, joined=False))
            axes = y_axis(lines, options, final=True) | {
                "xticks": [],
                "xlabel": "A dot for each seed",
            }
            plots.append(Plot(panel.title, lines, axes))
    return plots


def _limits(lines: list[Line], axes: dict[str, str]) -> dict[str, tuple[float, float]]:
    top = max(np.nanmax(line.y) for line in lines) or 1
    last = max(line.x[-1] for line in lines)
    left = min(1, last / 2) if axes["xscale"] == "log" else 0
    if axes["yscale"] == "linear":
        return {"xlim": (left, last), "ylim": (0, 1.05 * top)}
    start = left or last / 100
    shown = np.concatenate([line.y[0][line.x >= start] for line in lines])
    return {"xlim": (left, last), "ylim": (shown[shown > 0].min(initial=top) / 1.5, 1.5 * top)}


def _readable(cells: list[Cell]) -> list[list[Cell]]:
    """Split a panel by horizon, then while it has over 12 lines or over 4 of one algorithm."""
    rows = [captions(cell) for cell in cells]
    factors = [key for key in varying(rows) if key != "algorithm"]
    most_alike = max(map(len, grouped(cells, lambda cell: cell.policy.name)))
    if "horizon" not in factors and not (factors and (len(cells) > 12 or most_alike > 4)):
        return [cells]
    by = max(factors, key=lambda key: (key == "horizon", len({row[key] for row in rows})))
    return [part for group in grouped(cells, lambda c: c.keys[by]) for part in _readable(group)]
