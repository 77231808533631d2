"""Final regret against each parameter that an experiment sweeps."""

import pandas as pd
from matplotlib.figure import Figure

from graphbandits.common.text import plot_text
from graphbandits.figures.layout import arrange, finish_panel, new_figure
from graphbandits.figures.regret import draw_curve
from graphbandits.figures.style import line_styles
from graphbandits.results.frames import rows_of
from graphbandits.results.manifest import Manifest
from graphbandits.results.summary import final_regret
from graphbandits.results.sweeps import coordinates, keys_without, parts_of, series, swept_axes

_NAMES = {"epsilon": "ε", "arms": "Arms K", "horizon": "Horizon T"}


def sweep_figure(manifest: Manifest, summary: pd.DataFrame) -> Figure:
    """A parameter that only changes between panels gets one panel over them all."""
    panels = []
    for axis in swept_axes(manifest.cells):
        within = [(p.title, p.cells) for p in manifest.panels if axis in swept_axes(p.cells)]
        panels += [(axis, *panel) for panel in within or [("", manifest.cells)]]
    figure, axes_list = new_figure(len(panels))
    final = final_regret(summary)
    for axes, (axis, title, cells) in zip(axes_list, panels, strict=True):
        groups = series(cells, axis)
        ticks = sorted({coordinates(cell)[axis] for group in groups for cell in group})
        # An algorithm or a graph that lacks the parameter is a level to compare with.
        levels = [cell for cell in cells if axis.parameter and axis not in coordinates(cell)]
        curves = [keys_without(group[0], axis) for group in groups]
        for cell in levels:
            default = any(keys[axis.key] == cell.keys[axis.key] for keys in curves)
            curves.append(
                cell.keys | {axis.key: cell.keys[axis.key] + ("(default)" if default else "")}
            )
        lines = [([coordinates(cell)[axis] for cell in group], group) for group in groups]
        lines += [([ticks[0], ticks[-1]], [cell, cell]) for cell in levels]
        for (x, group), style in zip(lines, line_styles(curves), strict=True):
            draw_curve(axes, x, pd.concat([rows_of(cell, final) for cell in group]), style)

        if ticks[0] > 0 and ticks[-1] > 100 * ticks[0] - 1:
            axes.set_xscale("log")
        elif len(ticks) <= 4:
            axes.set_xticks(ticks)
        part = parts_of(groups[0][0]).get(axis.key)
        label = part.axis_title(axis.parameter) if part else _NAMES[axis.key]
        axes.set(xlabel=plot_text(label), ylabel="Final regret", ylim=(0, None))
        finish_panel(axes, title, curves, [cell.seeds for cell in cells])
    return arrange(figure)
