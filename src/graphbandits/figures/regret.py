"""Regret against time, as the paper draws it."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphbandits.common.grouping import grouped
from graphbandits.figures.layout import arrange, finish_panel, new_figure
from graphbandits.figures.style import algorithm_name, line_styles
from graphbandits.problems.cell import Cell
from graphbandits.results.frames import rows_of
from graphbandits.results.manifest import Manifest
from graphbandits.results.wording import varying


def regret_figure(manifest: Manifest, summary: pd.DataFrame) -> Figure:
    panels, origins = [], []
    for origin, panel in enumerate(manifest.panels):
        for part in _readable(panel.cells):
            panels.append((panel.title, part))
            origins.append(origin)
    figure, axes_list = new_figure(len(panels))
    for axes, (title, cells) in zip(axes_list, panels, strict=True):
        curves = [cell.keys for cell in cells]
        for index, (cell, style) in enumerate(zip(cells, line_styles(curves), strict=True)):
            rows = rows_of(cell, summary)
            draw_curve(axes, rows["t"], rows, style | {"markevery": staggered(index, len(cells))})
        axes.set(xlabel="Round", ylabel="Regret", xlim=(0, None), ylim=(0, None))
        finish_panel(axes, title, curves, [cell.seeds for cell in cells])
    # Panels that were split from one are there to be compared.
    for same in grouped(
        range(len(panels)), lambda i: (origins[i], panels[i][1][0].keys["horizon"])
    ):
        top = max(axes_list[i].get_ylim()[1] for i in same)
        for i in same:
            axes_list[i].set_ylim(0, top)
    return arrange(figure)


def draw_curve(axes: Axes, x: Any, rows: pd.DataFrame, style: dict[str, Any]) -> None:
    """The mean, and its interval as a band where there is one."""
    if len(rows) < 20:
        style = style | {"markevery": None}
    axes.plot(x, rows["mean"], **style)
    axes.fill_between(x, rows["ci_low"], rows["ci_high"], color=style["color"], alpha=0.2, lw=0)


def staggered(index: int, curves: int) -> tuple[float, float]:
    """A `markevery` under which curves that coincide still show their markers."""
    return 0.03 + 0.2 * index / curves, 0.2


def _readable(cells: list[Cell]) -> list[list[Cell]]:
    """Split a panel by horizon, then while it has over 12 curves or over 4 of one algorithm."""
    curves = [cell.keys for cell in cells]
    factors = [key for key in varying(curves) if key != "algorithm"]
    crowded = factors and (len(curves) > 12 or max(map(len, grouped(curves, algorithm_name))) > 4)
    if not (crowded or "horizon" in factors):
        return [cells]
    by = max(factors, key=lambda key: (key == "horizon", len({keys[key] for keys in curves})))
    return [part for group in grouped(cells, lambda e: e.keys[by]) for part in _readable(group)]
