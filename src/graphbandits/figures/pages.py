"""An experiment's figures: their panels, laid out on pages or drawn into a user's own axes."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from graphbandits.common.text import as_label
from graphbandits.common.values import one_of
from graphbandits.errors import UserError
from graphbandits.figures import naming
from graphbandits.figures.axes import family_of, keeping_in_view, set_axes, with_y_scale
from graphbandits.figures.bounds import bound_looks, bounds_facets, draw_bounds
from graphbandits.figures.curve_looks import curve_looks
from graphbandits.figures.curves import draw_curves
from graphbandits.figures.facets import MOST_IN_LEGEND, QUANTILES, Facet
from graphbandits.figures.lettering import (
    add_legend,
    add_titles,
    fit_text,
    inches,
    name_lines,
    spread_names,
)
from graphbandits.figures.looks import policy_looks
from graphbandits.figures.published import draw_published, published_facets
from graphbandits.figures.regret import regret_facets
from graphbandits.figures.spread import draw_spread, spread_facets
from graphbandits.figures.style import StyledFigure, style_settings
from graphbandits.figures.sweep import sweep_facets
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results

_COLUMN, _PAGE = 3.25, 6.75  # inches: the usual widths of a column and of a page of text
_PAGE_HEIGHT, _LEAST_PLOT = 9, 0.35  # inches too
_LONE_ROW = 1.7  # the least inches of height for the curves, where a page has one row of panels
_AXIS_ROOM = 0.6  # inches beside and below a panel, for its ticks and their titles


@dataclass(frozen=True)
class Kind:
    facets: Callable[[Results, FigureOptions], list[Facet]]
    draw: Callable[..., None]
    has_legend: bool = True  # or else each line is named at its end
    has_lines: bool = True


KINDS = {
    "regret": Kind(regret_facets, draw_curves),
    "sweep": Kind(sweep_facets, draw_curves),
    "bounds": Kind(bounds_facets, draw_curves, has_legend=False),
    "published": Kind(published_facets, draw_published),
    "spread": Kind(spread_facets, draw_spread, has_lines=False),
}


class Drawing:
    """One figure of an experiment, or only one of its panels, which count from 1."""

    def __init__(
        self, results: Results, name: str, options: FigureOptions, panel: int | None = None
    ) -> None:
        self._manifest, self._options = results.manifest, options
        self._kind = KINDS[one_of(name, KINDS, "figure")]
        facets = naming.with_curve_names(self._kind.facets(results, options), options)
        self._looks = curve_looks(facets, policy_looks(self._manifest), options)
        self._bound_looks = bound_looks([f.bounds for f in facets if f.bounds is not None])
        if panel is not None:
            if not 1 <= panel <= len(facets):
                raise UserError(f"There is no panel {panel}: the panels are 1 to {len(facets)}.")
            facets = [facets[panel - 1]]
            self._looks = {curve: self._looks[curve] for curve in facets[0].data["curve"].unique()}
        self._facets = with_y_scale(facets, options)
        self._has_legend = self._kind.has_legend and len(self._looks) <= MOST_IN_LEGEND

    def into(self, ax: Axes) -> None:
        """Draw the only panel, in the style that the axes have."""
        if len(self._facets) > 1:
            titles = [
                " ".join(words).strip() for words in naming.panel_words(self._facets, self._facets)
            ]
            choices = "; ".join(f"{number} for {t}" for number, t in enumerate(titles[:12], 1))
            raise UserError(f"This figure has {len(titles)} panels. Give `panel`: {choices}.")
        (facet,) = self._facets
        with keeping_in_view(ax):
            self._draw(facet, ax, room_for_names=1.3)
        if self._has_legend:
            earlier = getattr(ax.get_legend(), "legend_handles", [])
            handles = [*earlier, *self._handles([facet])]
            labels = [str(handle.get_label()) for handle in handles]
            ax.legend(handles, labels, fontsize="x-small", labelspacing=0.2, frameon=False)
        if title := as_label(facet.title) if self._options.title is None else self._options.title:
            ax.set_title(title)
        spread_names(ax)

    def pages(self, first: int = 1) -> Iterator[StyledFigure]:
        """The pages from the `first` on, each drawn only when it is asked for."""
        width, columns = self._shape()
        size = columns * self._most_rows(width, columns)
        pages = [self._facets[start : start + size] for start in range(0, len(self._facets), size)]
        if not 1 <= first <= len(pages):
            raise UserError(f"There is no page {first}: the pages are 1 to {len(pages)}.")
        settings = style_settings(
            self._options, self._manifest.shown_text + (self._options.title or "")
        )
        for number in range(first, len(pages) + 1):
            place = f"Page {number} of {len(pages)}" if len(pages) > 1 else ""
            with matplotlib.rc_context(settings):
                figure = StyledFigure(settings, figsize=(width, 3), layout="constrained")
                self._lay_out(figure, pages[number - 1], columns, place)
            yield figure

    def _shape(self) -> tuple[float, int]:
        """A page's width in inches, and its columns."""
        options, panels = self._options, len(self._facets)
        is_busy = len(self._looks) > MOST_IN_LEGEND
        width = options.width or (
            _COLUMN if 1 in (panels, options.columns) and not is_busy else _PAGE
        )
        has_names = not self._has_legend or any(f.bounds is not None for f in self._facets)
        most = max(int(width / (3.2 if has_names else 2.1)), 1)
        return width, min(options.columns or (min(most, 2) if panels == 4 else most), panels)

    def _plot_size(self, width: float, columns: int) -> tuple[float, float]:
        """The inches of a panel that are left for its curves and their names."""
        across = width / columns - _AXIS_ROOM
        shape = 0.72 if self._kind.has_legend else 0.55
        return across, max(min(shape * across, 3.2 if columns == 1 else 2.6), 1)

    def _most_rows(self, width: float, columns: int) -> int:
        if self._options.height:
            return max(int((self._options.height - 1) / 1.5), 1)
        return max(int(_PAGE_HEIGHT / (self._plot_size(width, columns)[1] + 0.7)), 1)

    def _lay_out(self, figure: Figure, facets: list[Facet], columns: int, place: str) -> None:
        width, rows = figure.get_figwidth(), math.ceil(len(facets) / columns)
        margins = 0.15  # the inches above and below the panels
        if heading := self._heading(facets, place):
            fit_text(above := figure.suptitle(""), heading, width - 0.1)
            margins += inches(above)[1]
        if self._has_legend:
            margins += add_legend(figure, self._handles(facets))
        across, plot_height = self._plot_size(width, columns)
        if rows == 1:
            plot_height = max(plot_height, _LONE_ROW)
        lettering = 0.0  # the inches above and below a panel
        for number, (facet, words) in enumerate(
            zip(facets, self._panel_words(facets), strict=True)
        ):
            ax = figure.add_subplot(rows, columns, number + 1)
            names = self._draw(facet, ax, room_for_names=min(0.42 * across, 2))
            add_titles(*words, ax=ax, width=0.8 * across if names else across)
            plot_height = max(plot_height, names)
            lettering = max(lettering, _AXIS_ROOM - 0.1 + inches(ax.title)[1])
        least = margins + rows * (_LEAST_PLOT + lettering)
        if self._options.height and self._options.height < least:
            raise UserError(
                f"figure: height: {self._options.height:g} inches leave no room for the curves. "
                f"Give {math.ceil(10 * least) / 10} or more, or a greater `width`."
            )
        figure.set_figheight(self._options.height or margins + rows * (plot_height + lettering))
        for ax in figure.axes:
            spread_names(ax)
        figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
        figure.set_layout_engine("none")  # so that saving it renders it only once
        for ax in figure.axes:
            spread_names(ax)

    def _panel_words(self, facets: list[Facet]) -> list[tuple[str, str]]:
        """Without our heading, the panels must say all that differs over the figure's pages."""
        if len(self._facets) == 1:
            return [("" if self._options.title is None else as_label(facets[0].title), "")]
        return naming.panel_words(facets, facets if self._options.title is None else self._facets)

    def _draw(self, facet: Facet, ax: Axes, room_for_names: float) -> float:
        """Draw a panel, and return the inches of height that the names of its lines need."""
        earlier = len(ax.get_lines())
        self._kind.draw(facet.data, ax=ax, looks=self._looks)
        curves = len(ax.get_lines())
        if "x_low" in facet.data:
            limits = facet.data.query("x_low < x_high")
            colours = [self._looks[curve].colour for curve in limits["curve"]]
            ax.hlines(limits["y"], limits["x_low"], limits["x_high"], colors=colours, linewidth=0.6)
        if facet.bounds is not None and len(facet.bounds):
            draw_bounds(facet.bounds, ax=ax, looks=self._bound_looks)
        set_axes(facet, family_of(facet, self._facets), ax=ax)
        named = ax.get_lines()[curves if self._has_legend else earlier :]
        named = [line for line in named if line.get_linestyle() != "None"]
        return name_lines(named, ax=ax, width=room_for_names)

    def _handles(self, facets: list[Facet]) -> list[Line2D]:
        handles = []
        curves = naming.curves_in(*facets).drop_duplicates("curve")
        for curve in curves["curve"].iloc[curves["algorithm"].factorize()[0].argsort(stable=True)]:
            look = self._looks[curve]
            handle = Line2D([], [], color=look.colour, marker=look.marker, label=curve)
            look.finish(handle)
            handle.set_linestyle((0, look.dashes) if self._kind.has_lines else "none")
            handles.append(handle)
        return handles

    def _heading(self, facets: list[Facet], place: str) -> str:
        """A title of the user's stands alone, as does that of a figure's only panel."""
        options = self._options
        if options.title is not None:
            return options.title
        if len(self._facets) == 1 and facets[0].title:
            return as_label(facets[0].title)
        notes = [naming.heading(facets)]
        if any(facet.bounds is not None for facet in facets):
            notes.append("Bounds: the mean or median over instances")
        if left_out := sorted({name for facet in facets for name in facet.left_out}):
            notes.append(f"Left out where far off the scale: {'; '.join(left_out)}")
        notes += dict.fromkeys(facet.remark for facet in facets)
        if options.band == "quantiles" and self._kind.has_lines:
            notes.append("Bands: {:.0%} to {:.0%} of the seeds".format(*QUANTILES))
        return ". ".join(filter(None, [*notes, place]))
