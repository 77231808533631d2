"""Our regret curves, with the published points over them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from graphbandits.errors import UserError
from graphbandits.figures.curves import draw_curves
from graphbandits.figures.facets import Facet, by_round, drawn_panels, labelled
from graphbandits.figures.looks import Look
from graphbandits.figures.regret import readable_parts
from graphbandits.problems.cell import Cell
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.published import Curve


def published_facets(results: Results, options: FigureOptions) -> list[Facet]:
    """The panels of the regret figure that have published points, in rows marked `is_published`."""
    published, options = results.manifest.published, replace(options, metric="regret")
    if published is None:
        raise UserError("This experiment has no published values. Name a table under `published`.")
    facets = []
    for panel in drawn_panels(results, options):
        for cells in readable_parts(panel.cells):
            ours = [labelled(by_round(results, cell, options), cell) for cell in cells]
            theirs = [_points(published.curves[c], c) for c in cells if c in published.curves]
            frames = [frame.assign(is_published=False) for frame in ours] + theirs
            facet = Facet(
                pd.concat(frames, ignore_index=True),
                xlabel="Round",
                ylabel="Regret",
                title=panel.title,
                xscale=options.xscale or "linear",
                is_by_round=True,
                remark=f"Lines are ours, and points are from {published.source}",
            )
            facets += [facet] if theirs else []
    if not facets:
        raise UserError("algorithms: none of these has published values. Add one that has.")
    return facets


def _points(curve: Curve, cell: Cell) -> pd.DataFrame:
    columns = {"x": curve.t, "y": curve.mean, "low": curve.ci_low, "high": curve.ci_high}
    points = pd.DataFrame(columns, dtype=float).assign(is_published=True, seeds=cell.seeds)
    return labelled(points, cell)


def draw_published(data: pd.DataFrame, *, ax: Axes, looks: Mapping[str, Look]) -> None:
    """Draw our rows as curves, and those marked `is_published` as points with bars."""
    ours, theirs = data[~data["is_published"]], data[data["is_published"]]
    earlier = len(ax.get_lines())
    draw_curves(ours, ax=ax, looks=looks)
    for line in ax.get_lines()[earlier:]:
        line.set_marker("")  # so that every marker is a published point
    colours = [looks[curve].colour for curve in theirs["curve"]]
    ax.vlines(theirs["x"], theirs["low"], theirs["high"], colors=colours, linewidth=0.5)
    earlier = len(ax.get_lines())
    draw_curves(theirs.assign(low=np.nan, high=np.nan), ax=ax, looks=looks)
    size = 3 if len(theirs) > 3 * theirs["curve"].nunique() else 5
    for line in ax.get_lines()[earlier:]:
        line.set(linestyle="none", markevery=None, markersize=size, clip_on=False, zorder=5)
