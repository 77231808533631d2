"""An experiment's figures, page by page."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.backends.backend_pdf import PdfPages
from matplotlib.figure import Figure

from graphbandits.common.files import replacing
from graphbandits.common.values import one_of
from graphbandits.errors import UserError
from graphbandits.figures.bounds import bounds_plots
from graphbandits.figures.layout import lay_out, page_shape
from graphbandits.figures.looks import assign_looks
from graphbandits.figures.plots import QUANTILES
from graphbandits.figures.regret import regret_plots, spread_plots
from graphbandits.figures.style import style_settings
from graphbandits.figures.sweep import sweep_plots
from graphbandits.results.experiment import Results

_FIGURES = {
    "regret": regret_plots,
    "sweep": sweep_plots,
    "bounds": bounds_plots,
    "spread": spread_plots,
}


def figure_pages(
    results: Results, name: str, overrides: Mapping[str, Any], first: int = 1
) -> Iterator[Figure]:
    """The pages of one figure from the `first` on, each drawn only when it is asked for."""
    manifest = results.manifest
    options = manifest.display.figure.updated(dict(overrides), Path())
    looks = manifest.display.looks or assign_looks([[cell.policy.name for cell in manifest.cells]])
    if overrides.get("highlight") not in (None, *looks):
        raise UserError(f"highlight: there is no algorithm '{options.highlight}' here.")
    plots = _FIGURES[one_of(name, _FIGURES, "figure")](results, options)
    settings = style_settings(options, manifest.shown_text)
    width, columns, size = page_shape(plots, options)
    pages = [plots[start : start + size] for start in range(0, len(plots), size)]
    note = ". Bounds: the median over instances" if name == "bounds" else ""
    if options.band == "quantiles" and name != "spread":
        note += ". Bands: {:.0%} to {:.0%} of the seeds".format(*QUANTILES)
    if not 1 <= first <= len(pages):
        raise UserError(f"There is no page {first}: the pages are 1 to {len(pages)}.")
    for number in range(first, len(pages) + 1):
        place = f". Page {number} of {len(pages)}" if len(pages) > 1 else ""
        with matplotlib.rc_context(settings):
            figure = lay_out(pages[number - 1], options, looks, (width, columns), note + place)
            figure.settings = settings
            figure.get_layout_engine().execute(figure)  # type: ignore[union-attr]
            figure.set_layout_engine("none")  # so that saving it renders it only once
        yield figure


def figure_page(results: Results, name: str, page: int, overrides: Mapping[str, Any]) -> Figure:
    return next(figure_pages(results, name, overrides, page))


def save(pages: Iterable[Figure], pdf: Path, png: Path) -> None:
    """Write all the pages as a PDF and the first as a PNG, with no date in either."""
    with replacing(pdf) as temporary, PdfPages(temporary, metadata={"CreationDate": None}) as book:
        for number, page in enumerate(pages):
            if number == 0:
                matplotlib.rcParams["pdf.fonttype"] = page.settings["pdf.fonttype"]  # type: ignore[attr-defined]
                with replacing(png) as picture:
                    page.savefig(picture, format="png")
            book.savefig(page)
