"""Final regret against each parameter that an experiment sweeps."""

from typing import Any

import numpy as np

from graphbandits.common.grouping import grouped
from graphbandits.common.text import as_label
from graphbandits.errors import UserError
from graphbandits.figures.plots import Line, Plot, by_round, y_axis
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, varying
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.sweeps import Axis, coordinates, series, swept_axes

_TITLES = {"epsilon": "ε", "arms": "Arms K", "horizon": "Horizon T"}


def sweep_plots(results: Results, options: FigureOptions) -> list[Plot]:
    """A parameter that changes only between panels gets one panel over them all."""
    manifest, plots = results.manifest, []
    finals = {cell: by_round(results, cell, options)[1][:, -1] for cell in manifest.cells}
    for axis in swept_axes(manifest.cells):
        within = [(p.title, p.cells) for p in manifest.panels if axis in swept_axes(p.cells)]
        for title, cells in within or [("", manifest.cells)]:
            plots += [_plot(title, part, axis, finals, options) for part in _parts(cells, axis)]
    if not plots:
        raise UserError("This experiment sweeps no number, so it has no sweep figure.")
    return plots


def _parts(cells: list[Cell], axis: Axis) -> list[list[Cell]]:
    """Split the cells while they would make over 12 lines."""
    groups = series(cells, axis)
    rows = [captions(group[0], without=axis) for group in groups]
    factors = [key for key in varying(rows) if key not in ("algorithm", axis.key)]
    if len(groups) <= 12 or not factors:
        return [cells]
    by = max(factors, key=lambda key: len({row[key] for row in rows}))
    split = [group for group in grouped(cells, lambda cell: cell.keys[by]) if series(group, axis)]
    return [part for group in split for part in _parts(group, axis)]


def _plot(
    title: str, cells: list[Cell], axis: Axis, finals: dict[Cell, Any], options: FigureOptions
) -> Plot:
    lines = []
    for group in series(cells, axis):
        x, y = [coordinates(cell)[axis] for cell in group], [finals[cell] for cell in group]
        lines.append(Line(group[0], captions(group[0], without=axis), np.array(x), np.array(y).T))
    ticks, swept = sorted({x for line in lines for x in line.x}), list(lines)
    # An algorithm or a graph that lacks the parameter is a level to compare with.
    for cell in (cell for cell in cells if axis.parameter and axis not in coordinates(cell)):
        labels = captions(cell)
        if any(line.captions[axis.key] == labels[axis.key] for line in swept):
            labels[axis.key] = f"{labels[axis.key]} (default)"
        ends = np.array([ticks[0], ticks[-1]])
        lines.append(Line(cell, labels, ends, np.array([finals[cell]] * 2).T))

    part = lines[0].cell.parts.get(axis.key)
    name = as_label(part.axis_title(axis.parameter)) if part else _TITLES[axis.key]
    is_wide = ticks[0] > 0 and ticks[-1] >= 99.9 * ticks[0]
    axes = y_axis(lines, options, final=True) | {"xlabel": name}
    axes["xscale"] = options.xscale or ("log" if is_wide else "linear")
    if axes["xscale"] == "linear" and len(ticks) <= 4:
        axes["xticks"] = ticks
    if axes["yscale"] == "linear":
        axes["ylim"] = 0, 1.05 * (max(np.nanmax(line.y) for line in lines) or 1)
    return Plot(title, lines, axes)
