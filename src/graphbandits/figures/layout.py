"""Lays panels out on a page, with what they share stated once above them and one legend below."""

import math
import re
from collections.abc import Mapping, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.ticker import LogLocator, MaxNLocator, NullFormatter

from graphbandits.common.text import as_label, label_pieces
from graphbandits.figures.looks import LOOKS
from graphbandits.figures.plots import Line, Plot
from graphbandits.figures.style import DASHES, StyledFigure, line_styles
from graphbandits.results.captions import common, joined, varying
from graphbandits.results.display import FigureOptions

_COLUMN, _PAGE = 3.25, 6.75  # inches: the usual widths of a column and of a page of text
_AXIS_ROOM = 0.6  # inches beside and below a panel, for its ticks and their titles


def page_shape(plots: Sequence[Plot], options: FigureOptions) -> tuple[float, int, int]:
    """A page's width in inches, its columns, and the most panels that it holds."""
    panels, is_busy = len(plots), any(len(plot.lines) + len(plot.overlays) > 9 for plot in plots)
    width = options.width or (_COLUMN if 1 in (panels, options.columns) and not is_busy else _PAGE)
    most = max(int(width / 2.1), 1)
    columns = min(options.columns or (min(most, 2) if panels == 4 else most), panels)
    return width, columns, columns * max(4, math.ceil(6 / columns))


def lay_out(
    plots: Sequence[Plot],
    options: FigureOptions,
    looks: Mapping[str, int],
    shape: tuple[float, int],
    note: str,
) -> StyledFigure:
    """`note` ends the heading. Matplotlib's settings must be in force already."""
    (width, columns), lines = shape, [line for plot in plots for line in plot.lines]
    figure, rows = (
        StyledFigure(figsize=(width, 3), layout="constrained"),
        math.ceil(len(plots) / columns),
    )
    styles, handles = _styles(plots, options, looks)
    shared = common([line.captions for line in lines])
    seeds = sorted({line.cell.seeds for line in lines})
    runs = f"{' to '.join(map(str, dict.fromkeys([seeds[0], seeds[-1]])))} seeds"
    heading = ", ".join(filter(None, [joined(shared), "1 seed" if seeds == [1] else runs]))
    above = figure.suptitle("")
    _fit(above, heading + note, width - 0.1)

    overlay_styles: dict[Any, dict[str, Any]] = {}
    titles = []
    for place, plot in enumerate(plots):
        axes = figure.add_subplot(rows, columns, place + 1)
        _draw(axes, plot, [styles[id(line)] for line in plot.lines])
        _draw_overlays(axes, plot, looks, overlay_styles)
        own = common([line.captions for line in plot.lines])
        words = [as_label(plot.title), joined(own, [key for key in own if key not in shared])]
        letter = f"({chr(ord('a') + place % 26)}) " if len(plots) > 1 else ""
        titles.append(axes.set_title(""))
        _fit(titles[-1], letter + ", ".join(filter(None, words)), width / columns - _AXIS_ROOM)
    handles += [Line2D([], [], **style) for style in overlay_styles.values()]

    height = _inches(above)[1] + _legend(figure, handles, width) + 0.15
    panel = (
        min(0.72 * (width / columns - _AXIS_ROOM), 3.2 if columns == 1 else 2.6) + _AXIS_ROOM - 0.1
    )
    figure.set_figheight(height + rows * (max(panel, 1.5) + max(_inches(t)[1] for t in titles)))
    return figure


def _styles(
    plots: Sequence[Plot], options: FigureOptions, looks: Mapping[str, int]
) -> tuple[dict[int, dict[str, Any]], list[Line2D]]:
    """Each line's style, by its id, and the legend: the algorithms, then the other factors."""
    lines = [line for plot in plots for line in plot.lines]
    within = [key for plot in plots for key in varying([line.captions for line in plot.lines])]
    factors = sorted(
        dict.fromkeys(k for k in within if k != "algorithm"), key=lambda k: k != "epsilon"
    )
    colours = [looks[line.cell.policy.name] for line in lines]
    styles = line_styles([line.captions for line in lines], colours, factors)
    for line, style in zip(lines, styles, strict=True):
        if not line.joined:
            style["linestyle"] = "none"
        if line.cell.policy.name == options.highlight:
            style |= {"linewidth": 2.2, "zorder": 3}
        elif options.highlight in {each.cell.policy.name for each in lines}:
            style |= {"linewidth": 0.9, "alpha": 0.7}

    entries: dict[str, dict[str, Any]] = {}
    pairs = list(zip(lines, styles, strict=True))
    few = len({style["label"] for style in styles}) <= 6 or not lines[0].joined
    several = len({line.captions["algorithm"] for line in lines}) > 1
    for keys in [["algorithm", *factors]] if few else [["algorithm"], factors[:1], factors[1:]]:
        for line, style in pairs:
            label = joined(line.captions, [key for key in keys if key != "algorithm" or several])
            entries.setdefault(label, style if few else _only(style, keys, factors, several))
    entries.pop("", None)
    labelled: list[Any] = [style | {"label": label} for label, style in entries.items()]
    handles = [Line2D([], [], **style) for style in labelled]
    return {id(line): style for line, style in pairs}, handles


def _only(style: dict[str, Any], keys: list[str], factors: list[str], grey: bool) -> dict[str, Any]:
    """The part of a style that shows these keys."""
    if keys == ["algorithm"]:
        return style | {"fillstyle": "full"} | ({"linestyle": "-"} if factors else {})
    if keys == factors[:1]:
        return {"color": "0.3", "linestyle": style["linestyle"]}
    return style | {"linestyle": "-"} | ({"color": "0.3", "marker": "o"} if grey else {})


def _draw(axes: Axes, plot: Plot, styles: list[dict[str, Any]]) -> None:
    for place, (line, style) in enumerate(zip(plot.lines, styles, strict=True)):
        axes.plot(line.x, line.y[0], markevery=_markers(line, place, len(styles)), **style)
        axes.fill_between(line.x, *line.y[1:], color=style["color"], alpha=0.18, linewidth=0)
    axes.set(**{key: value for key, value in plot.axes.items() if key.endswith("lim")})
    axes.set(xscale=plot.axes.get("xscale", "linear"), yscale=plot.axes["yscale"])
    for axis in (axes.xaxis, axes.yaxis):
        is_log = axis.get_scale() == "log"
        axis.set_major_locator(
            LogLocator(numticks=6) if is_log else MaxNLocator(5, steps=[1, 2, 2.5, 5, 10])
        )
    axes.set(
        **{key: value for key, value in plot.axes.items() if not key.endswith(("scale", "lim"))}
    )
    for axis in (axes.xaxis, axes.yaxis):
        low, high = axis.get_view_interval()
        if axis.get_scale() == "log" and high > 10 * low:
            axis.set_minor_formatter(NullFormatter())
        if axis.get_scale() == "log" and high > 1000 * low:
            axis.minorticks_off()


def _markers(line: Line, place: int, lines: int) -> tuple[float, float] | None:
    """A `markevery` under which lines that coincide still show their markers."""
    return (0.03 + 0.2 * place / lines, 0.2) if line.joined and len(line.x) >= 20 else None


def _draw_overlays(
    axes: Axes, plot: Plot, looks: Mapping[str, int], styles: dict[Any, dict[str, Any]]
) -> None:
    """`styles` gathers one style for each label and colour, over all the panels."""
    for overlay in plot.overlays:
        colour = LOOKS[looks[overlay.about.policy.name]][0] if overlay.about else "0.3"
        dashes = DASHES[1 + len(styles) % (len(DASHES) - 1)]
        style = {"color": colour, "linestyle": dashes, "linewidth": 0.9}
        if overlay.emphasis:
            style = {"color": "0.7", "linewidth": 1.8, "zorder": 1}
        style = styles.setdefault((overlay.label, style["color"]), style | {"label": overlay.label})
        axes.plot(overlay.x, overlay.y, **style)


def _legend(figure: StyledFigure, handles: list[Line2D], width: float) -> float:
    """Add it, with as many columns as fit, and return its height in inches."""
    labels = [str(handle.get_label()) for handle in handles]
    for rows in range(1, len(handles) + 1):
        columns = math.ceil(len(handles) / rows)
        legend = figure.legend(handles, labels, loc="outside lower center", ncols=columns)
        if columns == 1:
            for text, label in zip(legend.get_texts(), labels, strict=True):
                _fit(text, label, width - 0.6)
        if columns == 1 or _inches(legend)[0] < width - 0.1:
            return _inches(legend)[1]
        legend.remove()
    return 0


def _fit(text: Any, label: str, width: float) -> None:
    """Set a text, broken into lines that are no wider: at commas if possible, never in maths."""

    def fits(line: str) -> bool:
        text.set_text(line)
        return _inches(text)[0] <= width

    if not fits(label):
        lines: list[str] = []
        for phrase in _split(label, r"(?<=[,.]) | (?=\()"):
            for word in [phrase] if fits(phrase) else _split(phrase, "(?<!=) (?!=)"):
                if lines and fits(f"{lines[-1]} {word}"):
                    lines[-1] += f" {word}"
                else:
                    lines.append(word)
        text.set_text("\n".join(lines))


def _split(label: str, pattern: str) -> list[str]:
    pieces = [""]
    for piece in re.split(pattern, label):
        if len(label_pieces(pieces[-1])) % 2 == 0:  # it ends inside maths
            pieces[-1] += f" {piece}"
        else:
            pieces.append(piece)
    return pieces[1:]


def _inches(artist: Any) -> tuple[float, float]:
    return tuple(artist.get_window_extent().size / artist.get_figure().dpi)
