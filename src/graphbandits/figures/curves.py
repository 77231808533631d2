"""Mean curves with their bands, which most figures are made of."""

from collections.abc import Mapping
from itertools import cycle

import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from graphbandits.figures.looks import LOOKS, Look


def draw_curves(data: pd.DataFrame, *, ax: Axes, looks: Mapping[str, Look] | None = None) -> None:
    """Draw a line and a band for each curve.

    Args:
        data: a row for each point, with `curve`, `x`, `y`, and the band's `low` and `high`.
        ax: where to draw.
        looks: each curve's colour, marker and dashes, if it is not to take the next usual ones.
    """
    data = data.dropna(subset="y")  # as where a record has no value
    if data.empty:
        return
    curves = list(data["curve"].unique())
    looks = looks or {curve: Look(*look) for curve, look in zip(curves, cycle(LOOKS))}
    sns.lineplot(
        data,
        x="x",
        y="y",
        hue="curve",
        style="curve",
        palette={curve: looks[curve].colour for curve in curves},
        dashes={curve: looks[curve].dashes for curve in curves},
        markers={curve: looks[curve].marker for curve in curves},
        markeredgewidth=0.7,
        estimator=None,  # the means and the intervals are computed already
        legend=False,
        ax=ax,
    )
    lines = ax.get_lines()[-len(curves) :]
    for place, (curve, points) in enumerate(data.groupby("curve", sort=False)):
        line, look = lines[place], looks[str(curve)]
        line.set_label(curve)
        look.finish(line)
        if len(points) >= 20:  # a few markers, staggered so that they show on lines that coincide
            line.set_markevery((0.03 + 0.2 * place / len(curves), 0.2))
        band = points["low"], points["high"]
        ax.fill_between(points["x"], *band, color=look.colour, alpha=0.18, linewidth=0)
