"""An algorithm's regret under its own bounds, each at its median over the instances."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from graphbandits.common.grouping import grouped
from graphbandits.figures.facets import Facet, by_round, final_points, labelled
from graphbandits.figures.looks import DASHES, Look, assign_looks
from graphbandits.papers import all_bounds
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, joined, varying
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.sweeps import HORIZON, series
from graphbandits.theory.bounds import Bound

_HEADROOM = 100  # how far above the trivial bound, or below the regret, a bound is still drawn
_SHOWN_ROUNDS = 100  # the factor by which the horizon exceeds the first round that is shown
_COLOURS = ["#332288", "#882255", "#117733", "#994F00", "#222222", "#006B73"]
_TRIVIAL = Look("#707070", "")
_KINDS = {"upper": "", "lower": " (lower)", "shape": " (no constant)"}


def bounds_facets(results: Results, options: FigureOptions) -> list[Facet]:
    """A panel for each algorithm on each problem. Where the horizon is swept, it is the x axis."""
    manifest, options = results.manifest, replace(options, metric="regret")
    titles = {cell: panel.title for panel in reversed(manifest.panels) for cell in panel.cells}
    order = {cell: place for place, same in enumerate(manifest.by_problem) for cell in same}
    facets = []
    for cells in sorted(series(manifest.cells, HORIZON), key=lambda cells: order[cells[0]]):
        horizons = [cell.problem.horizon for cell in cells]
        if len(cells) > 1:
            points = final_points(results, cells, horizons, options)
            data = labelled(points, cells[0], _without_horizon(cells[0]))
        else:
            points = by_round(results, cells[0], options)
            data = labelled(points[points["x"] >= horizons[0] / _SHOWN_ROUNDS], cells[0])
        bounds = _bounds_of(results, cells, horizons, options)
        facet = Facet(
            data,
            xlabel="Horizon (separate runs)" if len(cells) > 1 else "Round, or a bound's horizon",
            ylabel="Regret",
            title=titles[cells[0]],
            xscale="log",
            yscale="log",
            bounds=bounds if options.bounds else _near_the_scale(bounds, data["y"].iloc[-1]),
        )
        facets.append(facet)
    return facets


def _without_horizon(cell: Cell) -> dict[str, str | None]:
    return captions(cell, without=HORIZON)


def requested_bounds(
    results: Results,
    curves: Sequence[list[Cell]],
    options: FigureOptions,
    places: Sequence[Sequence[float]] | None = None,
) -> pd.DataFrame | None:
    """The bounds that the key `bounds` names, for the curves of a regret or a sweep figure.

    Each curve is a list of cells. In a sweep, `places` has their values on the x axis.
    """
    if not options.bounds or options.metric != "regret":
        return None
    lines = []
    for place, cells in enumerate(curves):
        rows = _bounds_of(results, cells, places[place] if places else [], options)
        lines += [(cells[0], line) for _, line in rows.groupby("bound", sort=False)]
    frames = []
    for same_bound in grouped(lines, lambda pair: pair[1]["bound"].iloc[0]):
        distinct = grouped(same_bound, lambda pair: pair[1]["y"].tolist())
        keys = varying([captions(alike[0][0]) for alike in distinct])
        for alike in distinct:  # curves on which a bound has the same values share its line
            shared = [key for key in keys if key not in varying([captions(c) for c, _ in alike])]
            cell, line = alike[0]
            case = joined(captions(cell), shared)
            frames.append(line.assign(bound=line["bound"] + (f", {case}" if case else "")))
    return pd.concat(frames, ignore_index=True) if frames else None


def _bounds_of(
    results: Results, cells: list[Cell], places: Sequence[float], options: FigureOptions
) -> pd.DataFrame:
    """One cell's bounds by round, or those of several at their horizons, set at these places."""
    if len(cells) == 1 and len(places) <= 1 and list(places) in ([], [cells[0].problem.horizon]):
        rows = rows_of(cells[0], results.bounds).rename(columns={"t": "x"})
    else:
        frames = [
            rows_of(c, results.bounds).assign(x=x) for c, x in zip(cells, places, strict=True)
        ]
        rows = pd.concat(frames).query("t == horizon")
    if options.bounds:
        rows = rows[rows["bound"].isin(options.bounds)]
    elif not set(cells) <= set(results.manifest.papers_cells):
        rows = rows[~rows["bound"].isin([b.name for b in _built_in().values() if b.is_refuted])]
    # Results in format 1 have neither medians nor titles.
    values = rows.get("median", rows["value"])
    titles = zip(rows["bound"], rows.get("title", rows["bound"]), rows["kind"], strict=True)
    labels = [_label(*each) for each in titles]
    frame = pd.DataFrame({"name": rows["bound"], "bound": labels, "x": rows["x"], "y": values})
    return frame[np.isfinite(values) & (values > 0)].reset_index(drop=True)


@cache
def _built_in() -> dict[str, Bound]:
    return {bound.name: bound for bound in all_bounds()}


def _label(name: str, stored_title: str, kind: str) -> str:
    bound = _built_in().get(name)
    if bound and bound.is_refuted:
        return f"{bound.title} ({kind}, false)"
    return (bound.title if bound else stored_title) + _KINDS[kind]


def _near_the_scale(bounds: pd.DataFrame, regret: float) -> pd.DataFrame:
    """Leave out the built-in bounds that would press all other lines together."""
    last = bounds.groupby("name")["y"].last()
    is_near = last.between(regret / _HEADROOM, _HEADROOM * last.get("trivial", np.inf))
    return bounds[bounds["name"].isin(last.index[is_near | ~last.index.isin(_built_in())])]


def bound_looks(panels: Sequence[pd.DataFrame]) -> dict[str, Look]:
    """Give each bound one colour and one kind of dashes in all the panels of a figure."""
    places = assign_looks(
        [bounds.query("name != 'trivial'")["bound"].unique() for bounds in panels]
    )
    looks = {
        label: Look(_COLOURS[place % len(_COLOURS)], "", DASHES[1 + place % (len(DASHES) - 1)])
        for label, place in places.items()
    }
    return {label: looks.get(label, _TRIVIAL) for bounds in panels for label in bounds["bound"]}


def draw_bounds(bounds: pd.DataFrame, *, ax: Axes, looks: Mapping[str, Look]) -> None:
    """Draw a thin line for each `bound`, through its points `x` and `y`."""
    labels = list(bounds["bound"].unique())
    sns.lineplot(
        bounds,
        x="x",
        y="y",
        hue="bound",
        style="bound",
        palette={label: looks[label].colour for label in labels},
        dashes={label: looks[label].dashes for label in labels},
        linewidth=0.9,
        estimator=None,
        legend=False,
        ax=ax,
    )
    for line, label in zip(ax.get_lines()[-len(labels) :], labels, strict=True):
        line.set(label=label, marker="_" if np.size(line.get_xdata()) == 1 else "")
