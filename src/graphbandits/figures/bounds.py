"""An algorithm's regret under its own bounds."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes

from graphbandits.common.text import listed
from graphbandits.figures.facets import Facet, by_round, final_points, labelled
from graphbandits.figures.looks import DASHES, Look, assign_looks
from graphbandits.papers import bounds_by_name
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import Captions, captions, common, joined, varying
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.sweeps import HORIZON, series

_HEADROOM = 100  # how far above the trivial bound, or below the regret, a bound is still drawn
_SHOWN_ROUNDS = 100  # the factor by which the horizon exceeds the first round that is shown
_COLOURS = ["#332288", "#882255", "#117733", "#994F00", "#222222", "#006B73", "#B2182B"]
_TRIVIAL = Look("#707070", "")
_KINDS = {"upper": "", "lower": "lower", "shape": "no constant"}


def bounds_facets(results: Results, options: FigureOptions) -> list[Facet]:
    """A panel for each algorithm on each problem. Where the horizon is swept, it is the x axis."""
    manifest, options = results.manifest, replace(options, metric="regret")
    titles = {cell: panel.title for panel in reversed(manifest.panels) for cell in panel.cells}
    order = {cell: place for place, same in enumerate(manifest.by_problem) for cell in same}
    curves = series(options.drawn(manifest.cells), HORIZON)
    curves.sort(key=lambda cells: order[cells[0]])
    facets = [_facet(results, cells, titles[cells[0]], options) for cells in curves]
    with_bounds = [facet for facet in facets if facet.bounds is not None and len(facet.bounds)]
    return with_bounds if options.bounds and with_bounds else facets


def _facet(results: Results, cells: list[Cell], title: str, options: FigureOptions) -> Facet:
    first, horizons = cells[0], [cell.problem.horizon for cell in cells]
    is_by_round = len(cells) == 1
    if is_by_round:
        points = by_round(results, first, options)
        data = labelled(points[points["x"] >= horizons[0] / _SHOWN_ROUNDS], first)
    else:
        points = final_points(results, cells, horizons, options)
        data = labelled(points, first, captions(first, without=HORIZON))
    every = _bounds_of(results, cells, None if is_by_round else horizons, options)
    finite = every[np.isfinite(every["y"])]
    shown = finite if options.bounds else _near_the_scale(finite, data["y"].iloc[-1])
    return Facet(
        data,
        xlabel="Round, or a bound's horizon" if is_by_round else "Horizon (separate runs)",
        ylabel="Regret",
        title=title,
        xscale="log",
        yscale="linear" if (data["y"] < 0).any() or (shown["y"] <= 0).any() else "log",
        bounds=shown,
        left_out=tuple(set(every["bound"]) - set(shown["bound"])),
        is_by_round=is_by_round,
    )


def requested_bounds(
    results: Results,
    curves: Sequence[list[Cell]],
    labels: Sequence[Captions],
    options: FigureOptions,
    places: Sequence[Sequence[float]] | None = None,
) -> pd.DataFrame | None:
    """The bounds that the key `bounds` names, for the curves of a regret or a sweep figure.

    Each curve is a list of cells, with its `labels`. In a sweep, `places` has their values on the
    x axis. Curves on which a bound has the same values share its line, whose name says which.
    """
    if not options.bounds or options.metric != "regret":
        return None
    lines, covered = {}, defaultdict(list)  # both by a bound's name and values
    for place, cells in enumerate(curves):
        bounds = _bounds_of(results, cells, places[place] if places else None, options)
        for name, line in bounds[np.isfinite(bounds["y"])].groupby("bound", sort=False):
            lines[name, tuple(line["y"])] = line
            covered[name, tuple(line["y"])].append(labels[place])
    frames = []
    for which, line in lines.items():
        case = _which_curves(covered[which], labels) if len(covered[which]) < len(curves) else ""
        frames.append(line.assign(bound=line["bound"] + case))
    return pd.concat(frames, ignore_index=True) if frames else None


def _which_curves(curves: Sequence[Captions], among: Sequence[Captions]) -> str:
    """Name them by what they share or, if that fits other curves too, one by one."""
    keys = varying(among)
    shared = {key: label for key, label in common(curves).items() if key in keys and label}
    if sum(shared.items() <= curve.items() for curve in among) == len(curves):
        return f", for {joined(shared)}"
    return f", for {listed([joined(curve, keys) for curve in curves])}"


def _bounds_of(
    results: Results, cells: list[Cell], places: Sequence[float] | None, options: FigureOptions
) -> pd.DataFrame:
    """The cells' bounds at their horizons, set at these places. With none, one cell's by round."""
    if places is None:
        rows = rows_of(cells[0], results.bounds).rename(columns={"t": "x"})
    else:
        frames = [
            rows_of(c, results.bounds).assign(x=x) for c, x in zip(cells, places, strict=True)
        ]
        rows = pd.concat(frames).query("t == horizon")
    if options.bounds:
        rows = rows[rows["bound"].isin(options.bounds)]
    elif not set(cells) <= set(results.manifest.papers_cells):
        rows = rows[
            ~rows["bound"].isin([b.name for b in bounds_by_name().values() if b.is_refuted])
        ]
    # Results of earlier releases may lack these columns.
    values, titles = rows.get("drawn", rows["value"]), rows.get("title", rows["bound"])
    labels = list(map(_label, rows["bound"], titles, rows["kind"], rows["note"]))
    frame = pd.DataFrame({"name": rows["bound"], "bound": labels, "x": rows["x"], "y": values})
    return frame[(values > 0) | cells[0].problem.traits.regret_may_be_negative].reset_index(
        drop=True
    )


def _label(name: str, stored_title: str, kind: str, note: str) -> str:
    bound = bounds_by_name().get(name)
    remarks = [
        _KINDS[kind],
        *(word for word in ("asymptotic", "minimax", "Bayesian") if word in note),
    ]
    if bound and bound.is_refuted:
        remarks = [kind, "false"]
    title, remark = bound.title if bound else stored_title, ", ".join(filter(None, remarks))
    return f"{title} ({remark})" if remark else title


def _near_the_scale(bounds: pd.DataFrame, regret: float) -> pd.DataFrame:
    """Leave out the built-in bounds that would press all other lines together."""
    last = bounds.groupby("name")["y"].last()
    is_near = last.between(regret / _HEADROOM, _HEADROOM * last.get("trivial", np.inf))
    return bounds[bounds["name"].isin(last.index[is_near | ~last.index.isin(bounds_by_name())])]


def bound_looks(panels: Sequence[pd.DataFrame]) -> dict[str, Look]:
    """Give each bound one colour and one kind of dashes in all the panels of a figure."""
    together = [bounds.query("name != 'trivial'")["bound"].unique() for bounds in panels]
    places = assign_looks(together, count=len(_COLOURS))
    looks = {label: Look(_COLOURS[place], "", DASHES[1 + place]) for label, place in places.items()}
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
        line.set(label=label, marker="_" if len(np.unique(line.get_xdata())) == 1 else "")
