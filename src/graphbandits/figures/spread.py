"""Each seed's final regret, as a column of dots for each curve of the regret figure."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from graphbandits.figures.facets import (
    MOST_IN_LEGEND,
    Facet,
    drawn_panels,
    labelled,
    metric_of,
)
from graphbandits.figures.looks import Look
from graphbandits.figures.regret import readable_parts
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results


def spread_facets(results: Results, options: FigureOptions) -> list[Facet]:
    facets = []
    for panel in drawn_panels(results, options):
        for cells in readable_parts(panel.cells):
            frames = []
            for cell in cells:
                final = metric_of(results, cell, options)[:, -1]
                dots = pd.DataFrame({"x": np.linspace(-0.3, 0.3, len(final)), "y": final})
                frames.append(
                    labelled(dots.assign(low=np.nan, high=np.nan, seeds=cell.seeds), cell)
                )
            data, ylabel = pd.concat(frames, ignore_index=True), options.final_title
            facets.append(Facet(data, "A dot for each seed", ylabel, panel.title, xscale=None))
    return facets


def draw_spread(data: pd.DataFrame, *, ax: Axes, looks: Mapping[str, Look]) -> None:
    """Draw a dot for each row, which has a `curve`, a value `y` and a sideways shift `x`."""
    columns, curves = pd.factorize(data["curve"])
    sns.scatterplot(
        data.assign(x=columns + data["x"]),
        x="x",
        y="y",
        hue="curve",
        style="curve",
        palette={curve: looks[curve].colour for curve in curves},
        markers={curve: looks[curve].marker for curve in curves},
        linewidth=0,
        legend=False,
        ax=ax,
    )
    named = (
        list(curves)
        if len(looks) > MOST_IN_LEGEND or len({looks[c].colour for c in curves}) < len(curves)
        else []
    )  # where no legend can tell them apart
    ax.set_xticks(range(len(named)), named, rotation=40, ha="right")
