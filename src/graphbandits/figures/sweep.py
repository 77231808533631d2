"""Final regret against each number that an experiment sweeps, or against a measured quantity."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from graphbandits.common.grouping import grouped
from graphbandits.common.text import as_label
from graphbandits.errors import UserError
from graphbandits.figures.bounds import requested_bounds
from graphbandits.figures.facets import (
    METRICS,
    MOST_IN_LEGEND,
    Facet,
    drawn_panels,
    final_points,
    labelled,
)
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, varying
from graphbandits.results.display import QUANTITIES, FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.sweeps import Axis, coordinates, series, swept_axes

_TITLES = {"epsilon": "ε", "arms": "Arms K", "horizon": "Horizon T"}
# The keys along which a measured quantity may change, each with those that follow from it.
_ALONG = [
    ["epsilon"],
    ["arms"],
    ["graph", "epsilon"],
    ["graph", "epsilon", "arms"],
    ["distribution", "rewards", "graph", "epsilon", "arms"],
]


def sweep_facets(results: Results, options: FigureOptions) -> list[Facet]:
    """A parameter that changes only between panels gets one panel over them all."""
    if options.x:
        return _against_quantity(results, options)
    every, panels = options.drawn(results.manifest.cells), drawn_panels(results, options)
    facets = []
    for axis in swept_axes(every):
        within = [(p.title, p.cells) for p in panels if axis in swept_axes(p.cells)]
        for title, cells in within or [("", every)]:
            facets += [_along(axis, part, title, results, options) for part in _parts(cells, axis)]
    if not facets:
        raise UserError("No number is swept for these algorithms, so there is no sweep figure.")
    return facets


def _parts(cells: list[Cell], axis: Axis) -> list[list[Cell]]:
    """Split the cells while they would make more curves than a legend holds."""
    groups = series(cells, axis)
    rows = [captions(group[0], without=axis) for group in groups]
    factors = [key for key in varying(rows) if key not in ("algorithm", axis.key)]
    if len(groups) <= MOST_IN_LEGEND or not factors:
        return [cells]
    by = max(factors, key=lambda key: len({row[key] for row in rows}))
    split = grouped(cells, lambda cell: captions(cell)[by])
    return [part for group in split if series(group, axis) for part in _parts(group, axis)]


def _along(
    axis: Axis, cells: list[Cell], title: str, results: Results, options: FigureOptions
) -> Facet:
    curves = series(cells, axis)
    places = [[coordinates(cell)[axis] for cell in curve] for curve in curves]
    frames = [
        labelled(final_points(results, curve, x, options), curve[0], captions(curve[0], axis))
        for curve, x in zip(curves, places, strict=True)
    ]
    ends = min(map(min, places)), max(map(max, places))
    swept = {captions(curve[0], without=axis)[axis.key] for curve in curves}
    # An algorithm or a graph that lacks the parameter is a level to compare with.
    for cell in (cell for cell in cells if axis.parameter and axis not in coordinates(cell)):
        labels = captions(cell)
        if labels[axis.key] in swept:
            labels[axis.key] = f"{labels[axis.key]} (default)"
        frames.append(labelled(final_points(results, [cell, cell], ends, options), cell, labels))
    part = curves[0][0].parts.get(axis.key)
    xlabel = as_label(part.axis_title(axis.parameter)) if part else _TITLES[axis.key]
    facet = _facet(frames, xlabel, options)
    return replace(facet, title=title, bounds=requested_bounds(results, curves, options, places))


def _against_quantity(results: Results, options: FigureOptions) -> list[Facet]:
    """Each problem stands at the quantity's mean over its instances.

    Where the quantity is not known exactly, it stands midway between the limits, on a bar.
    """
    cells, column = options.drawn(results.manifest.cells), str(options.x)
    least, most = {}, {}
    for cell in cells:
        rows = rows_of(cell, results.quantities)
        most[cell] = rows[column].mean()
        least[cell] = rows.get(f"{column}_at_least", rows[column]).mean()
        if not cell.problem.graph.is_fixed and column in ("alpha", "gamma"):
            most[cell] = cell.problem.arms  # in a round that has none of the edges
        elif not cell.problem.graph.is_fixed and column == "w":
            raise UserError("x: w has no one value on a graph whose edges are drawn in each round.")
        if not abs(most[cell]) < float("inf"):
            raise UserError(f"x: {column} has no finite value on {cell.problem.graph.full_name}.")
    middle = {cell: (least[cell] + most[cell]) / 2 for cell in cells}
    groupings = (_curves_along(keys, cells) for keys in _ALONG)
    moving = (g for g in groupings if any(len({middle[c] for c in curve}) > 1 for curve in g))
    curves = next(moving, [[cell] for cell in cells])
    curves = [sorted(curve, key=middle.__getitem__) for curve in curves]
    places = [[middle[cell] for cell in curve] for curve in curves]
    frames = []
    for curve, x in zip(curves, places, strict=True):
        limits = {"x_low": [least[c] for c in curve], "x_high": [most[c] for c in curve]}
        points = final_points(results, curve, x, options).assign(**limits)
        merged = varying([captions(cell) for cell in curve])
        frames.append(labelled(points, curve[0], captions(curve[0]) | dict.fromkeys(merged)))
    xlabel = QUANTITIES[column] + ("" if least == most else " (bars: its known limits)")
    facet = _facet(frames, xlabel, options)
    return [replace(facet, bounds=requested_bounds(results, curves, options, places))]


def _curves_along(keys: Sequence[str], cells: list[Cell]) -> list[list[Cell]]:
    return grouped(cells, lambda cell: cell.keys | dict.fromkeys(keys))


def _facet(frames: list[pd.DataFrame], xlabel: str, options: FigureOptions) -> Facet:
    data = pd.concat(frames, ignore_index=True)
    is_wide = 0 < 99.9 * data["x"].min() <= data["x"].max()
    xscale = options.xscale or ("log" if is_wide else "linear")
    return Facet(data, xlabel, f"Final {METRICS[options.metric].lower()}", xscale=xscale)
