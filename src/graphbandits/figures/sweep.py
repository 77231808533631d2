"""Final regret against each parameter that an experiment sweeps."""

import pandas as pd
from matplotlib.figure import Figure

from graphbandits.figures.layout import arrange, finish_panel, new_figure
from graphbandits.figures.regret import draw_curve
from graphbandits.figures.style import line_styles
from graphbandits.results.entries import series, sweeps
from graphbandits.results.manifest import Manifest
from graphbandits.results.summary import final_regret
from graphbandits.text import plot_text

_NAMES = {"epsilon": "ε", "arms": "Arms K", "horizon": "Horizon T"}


def sweep_figure(manifest: Manifest, summary: pd.DataFrame) -> Figure:
    """A parameter that only changes between panels gets one panel over them all."""
    panels = []
    for axis in sweeps(manifest.entries):
        within = [(title, entries) for title, entries in manifest.panels if axis in sweeps(entries)]
        panels += [(axis, *panel) for panel in within or [("", manifest.entries)]]
    figure, axes_list = new_figure(len(panels))
    final = final_regret(summary)
    for axes, (axis, title, entries) in zip(axes_list, panels, strict=True):
        groups = series(entries, axis)
        ticks = sorted({entry.axes()[axis] for group in groups for entry in group})
        # An algorithm or a graph that lacks the parameter is a level to compare with.
        levels = [entry for entry in entries if axis[1] and axis not in entry.axes()]
        curves = [group[0].keys_without(axis) for group in groups]
        for entry in levels:
            default = any(keys[axis[0]] == entry.keys[axis[0]] for keys in curves)
            curves.append(entry.keys | {axis[0]: entry.keys[axis[0]] + "(default)" * default})
        lines = [([entry.axes()[axis] for entry in group], group) for group in groups]
        lines += [([ticks[0], ticks[-1]], [entry, entry]) for entry in levels]
        for (x, group), style in zip(lines, line_styles(curves), strict=True):
            draw_curve(axes, x, pd.concat([entry.rows_in(final) for entry in group]), style)

        if ticks[0] > 0 and ticks[-1] > 100 * ticks[0] - 1:
            axes.set_xscale("log")
        elif len(ticks) <= 4:
            axes.set_xticks(ticks)
        key, parameter = axis
        label = f"{parameter} ({key})" if parameter else _NAMES[key]
        if parameter and {group[0].choice(key).kind for group in groups} == {"cliques"}:
            label = "Independence number (disjoint cliques)"
        axes.set(xlabel=plot_text(label), ylabel="Final regret", ylim=(0, None))
        finish_panel(axes, title, curves, [entry.seeds for entry in entries])
    return arrange(figure)
