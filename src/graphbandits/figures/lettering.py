"""Text that must fit: broken into lines, in a legend, or at the ends of the lines that it names."""

import math
import re
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.text import Annotation, Text
from scipy.optimize import isotonic_regression

from graphbandits.common.text import label_pieces

# Where a text is broken, by preference: after sentences, around phrases, and between words.
_BREAKS = [r"(?<=[.;])(?<!al\.) ", r"(?<=,) | (?=\()", "(?<!=) (?!=)"]
_NAME = "name of a line"  # the id of such an annotation


def inches(artist: Any) -> tuple[float, float]:
    return tuple(artist.get_window_extent().size / artist.get_figure().dpi)


def fit_text(text: Text, label: str, width: float) -> None:
    """Set a text, broken into lines that are no wider, but never inside maths."""

    def fits(line: str) -> bool:
        text.set_text(line)
        return bool(Text.get_window_extent(text).width / text.figure.dpi <= width)

    def broken(words: str, breaks: list[str]) -> list[str]:
        if fits(words) or not breaks:
            return [words]
        lines: list[str] = []
        for piece in _split(words, breaks[0]):
            first, *rest = broken(piece, breaks[1:])
            if lines and not rest and fits(f"{lines[-1]} {first}"):
                lines[-1] += f" {first}"
            else:
                lines += [first, *rest]
        return lines

    text.set_text("\n".join(broken(label, _BREAKS)))


def _split(label: str, pattern: str) -> list[str]:
    pieces = [""]
    for piece in re.split(pattern, label):
        if len(label_pieces(pieces[-1])) % 2 == 0:  # it ends inside maths
            pieces[-1] += f" {piece}"
        else:
            pieces.append(piece)
    return pieces[1:]


def add_titles(title: str, note: str, *, ax: Axes, width: float) -> None:
    """Put a title above a panel, and a note into its corner."""
    fit_text(ax.set_title(""), title, width)
    if note:
        corner = ax.text(0.03, 0.98, "", transform=ax.transAxes, va="top", fontsize=7)
        fit_text(corner, note, 0.65 * width)


def add_legend(figure: Figure, handles: list[Line2D]) -> float:
    """Put a legend below the panels, with as many columns as fit, and return its height."""
    labels, width = [str(handle.get_label()) for handle in handles], figure.get_figwidth()
    colours = len({handle.get_color() for handle in handles})
    alike = 1 if len(handles) % colours else len(handles) // colours  # those share a column
    for rows in (1, *range(alike, len(handles) + 1, alike)):
        columns = math.ceil(len(handles) / rows)
        legend = figure.legend(handles, labels, loc="outside lower center", ncols=columns)
        if columns == 1:
            for text, label in zip(legend.get_texts(), labels, strict=True):
                fit_text(text, label, width - 0.6)
        if columns == 1 or inches(legend)[0] < width - 0.1:
            return inches(legend)[1]
        legend.remove()
    return 0


def name_lines(lines: Sequence[Line2D], *, ax: Axes, width: float) -> float:
    """Write each line's label beside its right end, and return the inches that they need."""
    height = 0.0
    for line in lines:
        colour, end = line.get_color(), np.asarray(line.get_ydata())[-1]
        name = ax.annotate(
            "",
            xy=(1, np.clip(end, *ax.get_ylim())),
            xycoords=ax.get_yaxis_transform(),
            xytext=(7, 0),
            textcoords="offset points",
            color=tuple(0.78 * np.array(to_rgb(colour))),  # a pale colour is hard to read
            fontsize=7,
            linespacing=1.05,
            va="center",
            gid=_NAME,
            annotation_clip=False,
            arrowprops={
                "arrowstyle": "-",
                "color": colour,
                "linewidth": 0.5,
                "relpos": (0, 0.5),
                "shrinkA": 1,
                "shrinkB": 0,
                "patchA": None,
            },
        )
        is_off_scale = end <= 0 and ax.get_yscale() == "log"
        fit_text(name, f"{line.get_label()}{' (at 0)' if is_off_scale else ''}", width)
        height += _points_high(name) / 72
    return height


def spread_names(ax: Axes) -> None:
    """Move the lines' names apart by as little as it takes, once the axes have their size."""
    names = [t for t in ax.texts if isinstance(t, Annotation) and t.get_gid() == _NAME]
    if not names:
        return
    names.sort(key=lambda name: name.xy[1])
    to_points = 72 / ax.figure.dpi
    ends = ax.get_yaxis_transform().transform([name.xy for name in names])[:, 1] * to_points
    heights = np.array([_points_high(name) for name in names])
    stacked = np.cumsum(heights) - heights / 2  # their centres, with no room between them
    bottom, top = ax.bbox.intervaly * to_points
    bases = isotonic_regression(ends - stacked).x.clip(bottom, top + 4 - heights.sum())
    for name, shift in zip(names, bases + stacked - ends, strict=True):
        name.xyann = name.xyann[0], shift


def _points_high(name: Annotation) -> float:
    return float(Text.get_window_extent(name).height * 72 / name.figure.dpi + 2.5)
