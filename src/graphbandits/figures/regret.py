"""Regret against time, as the paper draws it."""

from typing import Any

import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphbandits.figures.style import finish_panel, fit_height, line_styles, new_figure
from graphbandits.grouping import grouped
from graphbandits.results.entries import Entry
from graphbandits.results.manifest import Manifest
from graphbandits.text import varying


def regret_figure(manifest: Manifest, summary: pd.DataFrame) -> Figure:
    panels = [(title, part) for title, entries in manifest.panels for part in _readable(entries)]
    figure, axes_list = new_figure(len(panels))
    for axes, (title, entries) in zip(axes_list, panels, strict=True):
        curves = [entry.keys for entry in entries]
        for index, (entry, style) in enumerate(zip(entries, line_styles(curves), strict=True)):
            rows = entry.rows_in(summary)
            draw_curve(axes, rows["t"], rows, style | {"markevery": staggered(index, len(entries))})
        axes.set(xlabel="Round", ylabel="Regret", xlim=(0, None), ylim=(0, None))
        finish_panel(axes, title, curves, [entry.seeds for entry in entries])
    return fit_height(figure)


def draw_curve(axes: Axes, x: Any, rows: pd.DataFrame, style: dict[str, Any]) -> None:
    """The mean, and its interval as a band where there is one."""
    axes.plot(x, rows["mean"], **style | ({"markevery": None} if len(rows) < 20 else {}))
    axes.fill_between(x, rows["ci_low"], rows["ci_high"], color=style["color"], alpha=0.2, lw=0)


def staggered(index: int, curves: int) -> tuple[float, float]:
    """A `markevery` under which curves that coincide still show their markers."""
    return 0.03 + 0.2 * index / curves, 0.2


def _readable(entries: list[Entry]) -> list[list[Entry]]:
    """Split a panel by horizon, and then until no algorithm has more than four curves."""
    curves = [entry.keys for entry in entries]
    factors = [key for key in varying(curves) if key != "algorithm"]
    crowded = len(grouped(curves, lambda keys: keys | {"algorithm": None})) > 4
    if not (crowded or "horizon" in factors):
        return [entries]
    by = max(factors, key=lambda key: (key == "horizon", len({keys[key] for keys in curves})))
    return [part for group in grouped(entries, lambda e: e.keys[by]) for part in _readable(group)]
