"""The scales, limits and ticks of a figure's panels, which are alike in all of them."""

from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import (
    FixedLocator,
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullLocator,
)

from graphbandits.figures.facets import Facet
from graphbandits.results.display import FigureOptions

_DENSE = 20  # points, from which on a curve runs from edge to edge of its panel


def with_y_scale(facets: list[Facet], options: FigureOptions) -> list[Facet]:
    """A log scale is the default where a linear one would press a curve flat in any panel."""
    families = (family_of(facet, facets) for facet in facets)
    is_flattened = options.metric == "regret" and any(map(_is_flattened, families))
    scale = options.yscale or ("log" if is_flattened else "linear")
    return [replace(facet, yscale=facet.yscale or scale) for facet in facets]


def family_of(facet: Facet, facets: list[Facet]) -> list[Facet]:
    return [f for f in facets if f.family == facet.family] if facet.family else [facet]


def _is_flattened(family: list[Facet]) -> bool:
    ends = np.concatenate([facet.ends for facet in family])
    return bool(0 < 20 * ends.min() < ends.max())


def set_axes(facet: Facet, family: list[Facet], *, ax: Axes) -> None:
    """Scale and name the axes. The y axis has room for all the facets of the `family`."""
    ax.set(xlabel=facet.xlabel, ylabel=facet.ylabel)
    x = np.unique(facet.data["x"])
    if not isinstance(ax.xaxis.get_major_locator(), FixedLocator):  # it has named its own ticks
        ax.set_xscale(facet.xscale)
        _set_ticks(ax.xaxis, x[x > 0], abbreviate=True)
        if len(x) >= _DENSE and "Round" in facet.xlabel:
            ax.set_xlim(x[x > 0][0] if facet.xscale == "log" else 0, x[-1])
        elif len(x) > 1:
            ax.update_datalim([(x[0], 0), (x[-1], 0)], updatey=False)
            ax.set_xlim(_with_margin(facet, x))
        if facet.xscale == "linear" and len(x) <= 4 and "x_low" not in facet.data:
            ax.set_xticks(x)
    shown = np.concatenate([_shown_values(each) for each in family])
    top = shown.max(initial=0) or 1
    if facet.yscale == "log":
        ax.set_ylim(shown[shown > 0].min(initial=top) / 1.3, 1.3 * top)
    else:
        ax.set_ylim(0, 1.05 * top)
    ax.set_yscale(facet.yscale or "linear")
    _set_ticks(ax.yaxis, np.array(ax.get_ylim()), abbreviate=False)


def _with_margin(facet: Facet, x: np.ndarray) -> tuple[float, float]:
    low, high = x[0], x[-1]
    if "x_low" in facet.data:
        low, high = facet.data["x_low"].min(), facet.data["x_high"].max()
    if facet.xscale == "linear":
        return low - 0.04 * (high - low), high + 0.04 * (high - low)
    low = low if low > 0 else x[x > 0][0]
    return low / (high / low) ** 0.04 / 1.01, high * (high / low) ** 0.04 * 1.01


def _shown_values(facet: Facet) -> np.ndarray:
    """The values that must be in view. The first rounds of a long run may be below a log axis."""
    data = facet.data
    if len(data) >= _DENSE and "Round" in facet.xlabel and facet.xscale == "linear":
        data = data[data["x"] >= data["x"].max() / 100]
    values = [data["y"], data["high"].dropna()]
    if facet.bounds is not None:
        in_view = facet.bounds[facet.bounds["x"] >= data["x"].min()]
        ends = in_view.groupby("bound")["y"].last()
        values += [in_view["y"].clip(lower=min(data["y"].min(), ends.min() / 2)), ends]
    return np.concatenate(values)


def _set_ticks(axis: Axis, values: np.ndarray, abbreviate: bool) -> None:
    if axis.get_scale() == "linear":
        axis.set_major_locator(MaxNLocator(5, steps=[1, 2, 2.5, 5, 10]))
        axis.set_major_formatter(FuncFormatter(_abbreviated if abbreviate else _in_full))
        return
    is_short = len(values) and values.max() < 100 * values.min()
    axis.set_major_locator(LogLocator(subs=(1, 2, 5)) if is_short else LogLocator(numticks=8))
    axis.set_minor_locator(NullLocator())
    axis.set_major_formatter(FuncFormatter(_abbreviated))


def _in_full(value: float, place: int | None = None) -> str:
    return f"{value:,.10g}"


def _abbreviated(value: float, place: int | None = None) -> str:
    """Like 500, 2.5k or 10M."""
    for size, suffix in [(1e15, None), (1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")]:
        if abs(value) >= size:
            return f"{value / size:.6g}{suffix}" if suffix else f"{value:.0e}".replace("+", "")
    return f"{value:.6g}"
