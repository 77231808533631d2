"""Regret on log axes, under the bounds of a typical instance: their medians over the seeds."""

from dataclasses import replace

import numpy as np
import pandas as pd

from graphbandits.common.grouping import grouped
from graphbandits.figures.plots import Line, Overlay, Plot, by_round
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.sweeps import HORIZON, keys_without

_HEADROOM = 100  # how far above the trivial bound, or below the regret, a bound is still drawn


def bounds_plots(results: Results, options: FigureOptions) -> list[Plot]:
    """One panel for each problem. Where the horizon is swept, the points are separate runs."""
    manifest, options = results.manifest, replace(options, metric="regret")
    titles = {cell: panel.title for panel in reversed(manifest.panels) for cell in panel.cells}
    problems = grouped(manifest.cells, lambda c: keys_without(c, HORIZON) | {"algorithm": None})
    return [_plot(results, titles[cells[0]], cells, options) for cells in problems]


def _plot(results: Results, title: str, cells: list[Cell], options: FigureOptions) -> Plot:
    cells = sorted(cells, key=lambda cell: cell.problem.horizon)
    first, last = cells[0].problem.horizon, cells[-1].problem.horizon
    lines, overlays = [], []
    for group in grouped(cells, lambda cell: cell.policy.full_name):
        rows = pd.concat([rows_of(cell, results.bounds) for cell in group])
        if first == last:
            lines.append(Line(group[0], captions(group[0]), *by_round(results, group[0], options)))
        else:
            x = np.array([cell.problem.horizon for cell in group])
            y = np.array([by_round(results, cell, options)[1][:, -1] for cell in group]).T
            lines.append(Line(group[0], captions(group[0], without=HORIZON), x, y))
            rows = rows[rows["t"] == rows["horizon"]]
        overlays += [_overlay(group[0], part) for _, part in rows.groupby("bound", sort=False)]

    start = min(10, last / 10) if first == last else first
    regrets = np.concatenate([line.y[0][line.x >= start] for line in lines])
    least = regrets[regrets > 0].min(initial=1)
    trivial = max(1, *(overlay.y[-1] for overlay in overlays if overlay.emphasis))
    # Algorithms that share a bound share its line.
    shared = grouped(overlays, lambda overlay: (overlay.label, overlay.y.tolist()))
    drawn = [same[0] if len(same) == 1 else replace(same[0], about=None) for same in shared]
    drawn = [each for each in drawn if least / _HEADROOM <= each.y[-1] <= _HEADROOM * trivial]
    finals = [least, regrets.max(), *(overlay.y[-1] for overlay in drawn)]
    axes = {"xscale": "log", "yscale": "log", "ylabel": "Regret"}
    axes["xlabel"] = "Round, or a bound's horizon" if first == last else "Horizon (separate runs)"
    limits = {"xlim": (start, last), "ylim": (min(filter(None, finals)) / 2, 2 * max(finals))}
    return Plot(title, lines, axes | limits, drawn)


def _overlay(cell: Cell, rows: pd.DataFrame) -> Overlay:
    """Results in format 1 have neither medians nor titles."""
    last, values = rows.iloc[-1], rows.get("median", rows["value"]).to_numpy()
    label = last.get("title", last["bound"])
    if last["kind"] != "upper":
        label += " (lower)" if last["kind"] == "lower" else " (no constant)"
    positive = np.where(np.isfinite(values) & (values > 0), values, np.nan)
    return Overlay(label, rows["t"].to_numpy(), positive, cell, emphasis=last["bound"] == "trivial")
