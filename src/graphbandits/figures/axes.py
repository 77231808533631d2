"""The scales, limits and ticks of a figure's panels, which are alike in all of them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import (
    FuncFormatter,
    LogLocator,
    MaxNLocator,
    NullLocator,
)

from graphbandits.figures.facets import Facet
from graphbandits.results.display import FigureOptions


def with_y_scale(facets: list[Facet], options: FigureOptions) -> list[Facet]:
    """A log scale is the default where a linear one would press a curve flat in any panel."""
    families = (family_of(facet, facets) for facet in facets)
    is_flattened = options.metric == "regret" and any(map(_is_flattened, families))
    is_negative = any((facet.data["y"] < 0).any() for facet in facets)
    scale = options.yscale or ("log" if is_flattened and not is_negative else "linear")
    return [replace(facet, yscale=facet.yscale or scale) for facet in facets]


def family_of(facet: Facet, facets: list[Facet]) -> list[Facet]:
    return [f for f in facets if f.family == facet.family] if facet.family else [facet]


def _is_flattened(family: list[Facet]) -> bool:
    ends = np.concatenate([facet.ends for facet in family])
    return bool(0 < 20 * ends.min() < ends.max())


def set_axes(facet: Facet, family: list[Facet], *, ax: Axes) -> None:
    """Scale and name the axes. The y axis has room for all the facets of the `family`."""
    ax.set(xlabel=facet.xlabel, ylabel=facet.ylabel)
    if facet.xscale:
        _set_x_axis(facet, ax)
    shown = np.concatenate([_shown_values(each) for each in family])
    top = shown.max(initial=0) or abs(shown.min(initial=0)) / 10 or 1
    if facet.yscale == "log":
        ax.set_ylim(shown[shown > 0].min(initial=top) / 1.3, 1.3 * top)
    else:
        bottom = min(
            shown.min(initial=0), *(each.data[["y", "low"]].min(axis=None) for each in family)
        )
        ax.set_ylim(1.05 * bottom, 1.05 * top)
    ax.set_yscale(facet.yscale or "linear")
    _set_ticks(ax.yaxis, np.array(ax.get_ylim()), abbreviate=False)


def _set_x_axis(facet: Facet, ax: Axes) -> None:
    is_log = facet.xscale == "log"
    x = np.unique(facet.data.filter(["x", "x_low", "x_high"]))
    x = x[x > 0] if is_log else x
    ax.set_xscale("log" if is_log else "linear")
    _set_ticks(ax.xaxis, x, abbreviate=True)
    if len(x) < 2:
        return
    if facet.is_by_round:
        ax.set_xlim(x[0] if is_log else 0, x[-1])
    elif is_log:
        margin = (x[-1] / x[0]) ** 0.04
        ax.set_xlim(x[0] / margin, x[-1] * margin)
    else:
        span = x[-1] - x[0]
        ax.set_xlim(x[0] - 0.04 * span, x[-1] + 0.04 * span)
        if len(x) <= 4 and np.diff(x).min() > span / 7 and "x_low" not in facet.data:
            ax.set_xticks(x)


@contextmanager
def keeping_in_view(ax: Axes) -> Iterator[None]:
    """Whatever these axes showed before, or any that share an axis with them, stays in view."""
    before = [
        (axis, tuple(axis.get_view_interval()))
        for axis, shared in [(ax.xaxis, ax.get_shared_x_axes()), (ax.yaxis, ax.get_shared_y_axes())]
        if any(other.has_data() for other in shared.get_siblings(ax))
    ]
    yield
    for axis, limits in before:
        ends = np.r_[limits, axis.get_view_interval()]
        ends = ends[ends > 0] if axis.get_scale() == "log" else ends
        (ax.set_xlim if axis is ax.xaxis else ax.set_ylim)(ends.min(), ends.max())


def _shown_values(facet: Facet) -> np.ndarray:
    """The values that must be in view. The first rounds of a long run may be below a log axis."""
    data = facet.data
    if facet.is_by_round and facet.xscale == "linear":
        data = data[data["x"] >= data["x"].max() / 100]
    values = [data["y"].dropna(), data["high"].dropna()]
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
