"""Our regret curves, with the published points over them."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from graphbandits.errors import UserError
from graphbandits.figures.curves import draw_curves
from graphbandits.figures.facets import Facet, by_round, labelled
from graphbandits.figures.looks import Look
from graphbandits.figures.regret import readable_parts
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results


def published_facets(results: Results, options: FigureOptions) -> list[Facet]:
    """The panels of the regret figure that have published points, in rows marked `is_published`."""
    published, options = results.manifest.published, replace(options, metric="regret")
    if published is None:
        raise UserError("This experiment has no published values. Name a table under `published`.")
    facets = []
    for panel in results.manifest.panels:
        for cells in readable_parts(panel.cells):
            frames = []
            for cell in cells:
                frames.append(
                    labelled(by_round(results, cell, options).assign(is_published=False), cell)
                )
                if curve := published.curves.get(cell):
                    columns = {
                        "x": curve.t,
                        "y": curve.mean,
                        "low": curve.ci_low,
                        "high": curve.ci_high,
                    }
                    theirs = pd.DataFrame(columns, dtype=float).assign(is_published=True)
                    frames.append(labelled(theirs, cell))
            if len(frames) > len(cells):
                data = pd.concat(frames, ignore_index=True)
                facets.append(
                    Facet(data, "Round", "Regret", panel.title, options.xscale or "linear")
                )
    return facets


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
