"""Panels of one size, each with its settings above it and its legend below."""

import re
import textwrap
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from graphbandits.common.files import replacing
from graphbandits.common.text import plot_text
from graphbandits.figures.style import Keys, use_style
from graphbandits.results.wording import describe, is_ballooning, varying

_HEIGHT, _LEFT, _BELOW, _MARGIN = 2.2, 0.8, 0.55, 0.15  # inches: axes, their labels, and air


def new_figure(panels: int) -> tuple[Figure, list[Axes]]:
    """`arrange` places the panels, once their titles and legends are known."""
    use_style()
    figure = Figure(dpi=170)
    return figure, [figure.add_axes((0, 0, 1, 1)) for _ in range(panels)]


def finish_panel(
    axes: Axes, title: str, curves: Sequence[Keys], seeds: Sequence[int], width: int = 43
) -> None:
    """Put the shared settings above the panel, and the legend below it."""
    panels = axes.figure.axes
    index = panels.index(axes)
    shared = [key for key in curves[0] if key not in (*varying(curves), "algorithm")]
    if not is_ballooning(curves[0]) and "setting" in shared:
        shared.remove("setting")
    runs = (
        "1 seed"
        if max(seeds) == 1
        else f"{' to '.join(map(str, sorted({min(seeds), max(seeds)})))} seeds"
    )
    settings = ", ".join(filter(None, [describe(curves[0], shared), runs]))
    settings = re.sub("(?<!,) ", "\xa0", settings)  # lines break at commas
    letter = f"({chr(ord('a') + index) if index < 26 else index + 1}) " if len(panels) > 1 else ""
    lines = [letter + title, settings] if title else [letter + settings]
    wrapped = (textwrap.fill(line, width, break_on_hyphens=False) for line in lines)
    axes.set_title(plot_text("\n".join(wrapped)), x=0, y=1, ha="left")

    handles = axes.get_lines()
    labels = [textwrap.fill(str(h.get_label()), width + 2, break_on_hyphens=False) for h in handles]
    columns = 2 if max(map(len, labels)) <= 16 and len(labels) > 3 else 1
    axes.legend(
        handles,
        labels,
        loc="upper left",
        bbox_to_anchor=(0, -_BELOW / _HEIGHT),
        borderaxespad=0,
        borderpad=0,
        ncols=columns,
    )
    sns.despine(ax=axes)


def arrange(figure: Figure, width: float = 2.7) -> Figure:
    """Make the figure as large as its panels need. `width` is the axes', in inches."""

    def size(artist: Any) -> Any:
        return artist.get_window_extent().size / figure.dpi

    panels = figure.axes
    titles = [size(axes.title) for axes in panels]
    legends = [size(axes.get_legend()) for axes in panels]
    pitch = _LEFT + max(width, *(text[0] for text in titles + legends)) + _MARGIN
    columns, bottom = 2 if len(panels) == 4 else min(len(panels), 3), 0.0
    corners: dict[Axes, tuple[float, float]] = {}
    for first in reversed(range(0, len(panels), columns)):
        row = slice(first, first + columns)
        bottom += _MARGIN + max(legend[1] for legend in legends[row]) + _BELOW
        corners |= {axes: (_LEFT + pitch * i, bottom) for i, axes in enumerate(panels[row])}
        bottom += _HEIGHT + max(title[1] for title in titles[row]) + _MARGIN
    across = pitch * columns + _MARGIN
    figure.set_size_inches(across, bottom)
    for axes, (x, y) in corners.items():
        axes.set_position((x / across, y / bottom, width / across, _HEIGHT / bottom))
    return figure


def save(figure: Figure, stem: Path) -> None:
    """Write `stem.png` and `stem.pdf`, with no date in them."""
    for suffix, metadata in (("png", {}), ("pdf", {"CreationDate": None})):
        with replacing(stem.with_name(f"{stem.name}.{suffix}")) as temporary:
            figure.savefig(temporary, format=suffix, dpi=170, metadata=metadata)
