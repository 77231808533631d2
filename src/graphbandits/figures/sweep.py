"""Final regret against each number that an experiment sweeps, or against a measured quantity."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

import numpy as np
import pandas as pd

from graphbandits.common.grouping import grouped
from graphbandits.common.text import as_label, listed
from graphbandits.errors import UserError
from graphbandits.figures.bounds import requested_bounds
from graphbandits.figures.facets import (
    MOST_IN_LEGEND,
    Facet,
    drawn_panels,
    final_points,
    labelled,
)
from graphbandits.problems.cell import Cell
from graphbandits.problems.parts import Part
from graphbandits.results.captions import captions, varying
from graphbandits.results.display import QUANTITIES, FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.sweeps import (
    Axis,
    coordinates,
    differing_keys,
    keys_without,
    series,
    swept_axes,
)

_TITLES = {"epsilon": "ε", "arms": "Arms K", "horizon": "Horizon T"}
_MOVERS = ["epsilon", "graph", "distribution", "arms"]  # which may change a measured quantity


def sweep_facets(results: Results, options: FigureOptions) -> list[Facet]:
    """A parameter that changes only between panels gets one panel over them all."""
    if options.x:
        return _against_quantity(results, options)
    every, panels = options.measured(results.manifest.cells), drawn_panels(results, options)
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
    names = [_labels_along(curve, axis) for curve in curves]
    frames = [
        labelled(final_points(results, curve, x, options), curve[0], name)
        for curve, x, name in zip(curves, places, names, strict=True)
    ]
    ends = min(map(min, places)), max(map(max, places))
    swept = {name[axis.key] for name in names}
    # An algorithm or a graph that lacks the parameter is a level to compare with.
    for cell in (cell for cell in cells if axis.parameter and axis not in coordinates(cell)):
        labels = captions(cell)
        if labels[axis.key] in swept:
            labels[axis.key] = f"{labels[axis.key]} (default)"
        frames.append(labelled(final_points(results, [cell, cell], ends, options), cell, labels))
    part = curves[0][0].parts.get(axis.key)
    xlabel = as_label(part.axis_title(axis.parameter)) if part else _TITLES[axis.key]
    facet = _facet(frames, xlabel, options)
    bounds = requested_bounds(results, curves, names, options, places)
    return replace(facet, title=title, bounds=bounds)


def _against_quantity(results: Results, options: FigureOptions) -> list[Facet]:
    """Each problem stands at the quantity's mean over its instances.

    Where the quantity is not known exactly, it stands midway between the limits, on a bar.
    """
    cells, column = options.measured(results.manifest.cells), str(options.x)
    limits = {cell: _limits(results, cell, column) for cell in cells}
    middle = {cell: sum(ends) / 2 for cell, ends in limits.items() if np.isfinite(ends).all()}
    if not middle:
        raise UserError(f"x: {column} has no finite value on any of these problems.")
    curves = [sorted(curve, key=middle.__getitem__) for curve in _curves_against(middle)]
    places = [[middle[cell] for cell in curve] for curve in curves]
    names, frames = list(map(_labels_along, curves)), []
    for curve, x, name in zip(curves, places, names, strict=True):
        least, most = zip(*(limits[cell] for cell in curve), strict=True)
        points = final_points(results, curve, x, options).assign(x_low=least, x_high=most)
        frames.append(labelled(points, curve[0], name))
    is_exact = all(limits[cell][0] == limits[cell][1] for cell in middle)
    facet = _facet(
        frames, QUANTITIES[column] + ("" if is_exact else " (bars: its known limits)"), options
    )
    remark = "Problems with no finite value are left out" if len(middle) < len(cells) else ""
    bounds = requested_bounds(results, curves, names, options, places)
    return [replace(facet, bounds=bounds, remark=remark)]


def _limits(results: Results, cell: Cell, column: str) -> tuple[float, float]:
    """The least and the most that the quantity's mean over a cell's instances can be."""
    rows = rows_of(cell, results.quantities)
    least, most = rows.get(f"{column}_at_least", rows[column]).mean(), rows[column].mean()
    if not cell.problem.traits.is_fixed and column in ("alpha", "gamma"):
        most = cell.problem.arms  # in a round that has none of the edges
    return least, most


def _curves_against(x: Mapping[Cell, float]) -> list[list[Cell]]:
    """Join the cells along the key that moves x the most often, and then likewise those left."""

    def moves(curve: list[Cell]) -> int:
        return len({x[cell] for cell in curve}) - 1

    parameters = [axis for axis in swept_axes(list(x)) if axis.key in _MOVERS and axis.parameter]
    axes = [*map(Axis, _MOVERS), *parameters]
    choices = (grouped(x, partial(keys_without, axis=axis)) for axis in axes)
    best = max(choices, key=lambda curves: sum(map(moves, curves)))
    lines = list(filter(moves, best))
    if not lines:
        return [[cell] for cell in x]
    left = {cell: x[cell] for curve in best if not moves(curve) for cell in curve}
    return lines + _curves_against(left)


def _labels_along(curve: list[Cell], axis: Axis | None = None) -> dict[str, str | None]:
    """Label a curve. A key that changes along it, but for the `axis`, shows the values it takes."""
    labels = captions(curve[0], without=axis)
    for key in differing_keys(curve):
        if labels[key] is None or (axis and key == axis.key):
            continue
        if key in curve[0].parts:
            labels[key] = _parts_in_words([cell.parts[key] for cell in curve], key)
        else:
            ordered = sorted(curve, key=lambda cell: cell.keys[key])
            labels[key] = f"{captions(ordered[0])[key]} to {ordered[-1].keys[key]:,.12g}"
    return labels


def _parts_in_words(parts: list[Part], key: str) -> str | None:
    """Name them all or, if they differ in their parameters alone, what they share."""
    names = list(dict.fromkeys(part.label or part.title for part in parts))
    if len(names) > 1:
        return listed(names) if len(names) <= 3 else f"{len(parts)} {key}s"
    first = parts[0]
    varying = [k for k, v in first.stated.items() if any(p.stated.get(k) != v for p in parts)]
    return replace(first, unshown=(*first.unshown, *varying)).caption()


def _facet(frames: list[pd.DataFrame], xlabel: str, options: FigureOptions) -> Facet:
    data = pd.concat(frames, ignore_index=True)
    is_wide = 0 < 99.9 * data["x"].min() <= data["x"].max()
    xscale = options.xscale or ("log" if is_wide else "linear")
    return Facet(data, xlabel, options.final_title, xscale=xscale)
