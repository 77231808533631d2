"""Regret with the bounds over it, on log axes. Every bound is named with its final value."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullLocator

from graphbandits.common.grouping import grouped
from graphbandits.common.text import plot_text, rounded
from graphbandits.figures.layout import arrange, finish_panel, new_figure
from graphbandits.figures.regret import draw_curve, staggered
from graphbandits.figures.style import DASHES, line_styles
from graphbandits.problems.cell import Cell
from graphbandits.results.frames import rows_of
from graphbandits.results.manifest import Manifest
from graphbandits.results.summary import final_regret
from graphbandits.results.sweeps import HORIZON, keys_without

_HEADROOM = 1e4  # how far above the trivial bound the axis may reach


def bounds_figure(manifest: Manifest, summary: pd.DataFrame, bounds: pd.DataFrame) -> Figure:
    """One panel for each problem. Where the horizon is swept, the points are separate runs."""
    panels = grouped(manifest.cells, lambda e: keys_without(e, HORIZON) | {"algorithm": None})
    figure, axes_list = new_figure(len(panels))
    for axes, cells in zip(axes_list, panels, strict=True):
        title = next(panel.title for panel in manifest.panels if cells[0] in panel.cells)
        _draw_panel(axes, title, sorted(cells, key=lambda e: e.keys["horizon"]), summary, bounds)
    return arrange(figure, width=3.7)


def _draw_panel(
    axes: Axes, title: str, cells: list[Cell], summary: pd.DataFrame, bounds: pd.DataFrame
) -> None:
    swept = len({cell.keys["horizon"] for cell in cells}) > 1
    if swept:
        summary, bounds = final_regret(summary), bounds[bounds["t"] == bounds["horizon"]]
    groups = grouped(cells, lambda cell: cell.keys["algorithm"])
    curves = [keys_without(group[0], HORIZON) if swept else group[0].keys for group in groups]

    axes.set(xscale="log", yscale="log", ylim=(1, 10))
    overlays, regrets = [], []
    for index, (group, style) in enumerate(zip(groups, line_styles(curves), strict=True)):
        rows = pd.concat([rows_of(cell, summary) for cell in group])
        x = rows["horizon" if swept else "t"]
        style["label"] += f": {rounded(rows['mean'].iloc[-1])}"
        draw_curve(axes, x, rows, style | {"markevery": staggered(index, len(groups))})
        regrets += list(rows["mean"][(x >= min(10, x.max())) & (rows["mean"] > 0)])
        own = pd.concat([rows_of(cell, bounds) for cell in group])
        overlays += [(part, style["color"]) for _, part in own.groupby("bound", sort=False)]

    values = pd.concat([part for part, _ in overlays])
    trivial = max(values["value"][values["bound"] == "trivial"].max(), 1)
    finals = [part["value"].iloc[-1] for part, _ in overlays]
    top = 3 * max(value for value in (trivial, *finals) if value <= _HEADROOM * trivial)
    least = min(regrets, default=0.1)
    bottom = min(value for value in (least, *finals) if value >= least / 100) / 3
    axes.set(ylim=(bottom, top), ylabel="Regret")

    # Algorithms that share a bound share its line.
    shared = grouped(overlays, lambda o: (o[0]["bound"].iloc[0], o[0]["value"].tolist()))
    shared.sort(
        key=lambda same: (
            same[0][0]["kind"].iloc[0] == "lower",
            same[0][0]["bound"].iloc[0] == "trivial",
        )
    )
    for index, same in enumerate(shared):
        rows, colour = same[0]
        if len(same) > 1 and rows["kind"].iloc[0] == "lower":
            colour = "0.35"
        about = [part["algorithm"].iloc[0] for part, _ in same]
        style = {"color": colour, "linestyle": DASHES[1 + index % 5], "linewidth": 1.1}
        _draw_bound(axes, rows, about if len(about) < len(groups) else [], style)

    last = cells[-1].keys["horizon"]
    if not swept:
        axes.set_xlim(min(10, last / 10), last)
    axes.set_xlabel(
        "Horizon T (a separate run for each)"
        if swept
        else "Round t (a bound is for a run tuned to horizon t)"
    )
    for axis in (axes.xaxis, axes.yaxis):
        axis.set_major_locator(LogLocator(numticks=7))
        axis.set_minor_locator(NullLocator())
    if swept and last < 100 * cells[0].keys["horizon"]:
        ticks = {
            cell.keys["horizon"]: f"{cell.keys['horizon']:,}" for cell in (cells[0], cells[-1])
        }
        axes.set_xticks(list(ticks), list(ticks.values()))
    finish_panel(axes, title, curves, [cell.seeds for cell in cells], width=58)


def _draw_bound(
    axes: Axes, rows: pd.DataFrame, algorithms: list[str], style: dict[str, Any]
) -> None:
    name, kind, note, value = rows[["bound", "kind", "note", "value"]].iloc[-1]
    bottom, top = axes.get_ylim()
    label = f"{name}, {kind}" + (f", for {', '.join(algorithms)}" if algorithms else "")
    if name == "trivial":
        label, style = "trivial T·Δmax", {"color": "0.65", "linewidth": 2, "zorder": 1}
    if np.isnan(value):
        label += f": {note[note.index('no value') :]}"
    else:
        place = ", negative" if value < 0 else "" if bottom <= value <= top else ", off the scale"
        label += f": {rounded(value)}{place}" + (f" ({note})" if note else "")
    visible = rows["value"].between(bottom, top).any()
    drawn = rows["value"].where(np.isfinite(rows["value"]) & (rows["value"] > 0))
    axes.plot(
        rows["t"], drawn, **style if visible else {"linestyle": "none"}, label=plot_text(label)
    )
