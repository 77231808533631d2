"""`graphbandits.plot` and `graphbandits.palette`."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphbandits.common.values import located, whole
from graphbandits.errors import UserError
from graphbandits.figures.looks import LOOKS, policy_looks
from graphbandits.provenance.notices import warn_if_listed
from graphbandits.results.experiment import Results, StoredResults

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_OF_THE_WHOLE = {"width", "height", "columns", "font", "style"}


def plot(
    results: str | Path | Results,
    figure: str | None = None,
    *,
    ax: "Axes | None" = None,
    panel: int | None = None,
    page: int = 1,
    **options: Any,
) -> Any:
    """Draw one of an experiment's figures.

    Args:
        results: an experiment's folder, or what `graphbandits.compare` returned.
        figure: "regret", "sweep", "bounds", "published", or "spread" for each seed's final regret.
            The default is "regret", or "sweep" if `x` is given.
        ax: Matplotlib axes of your own, to draw one panel into.
        panel: which panel to draw alone, from 1. With `ax` it is needed if there are several.
        page: which page, from 1, if the panels fill several.
        **options: keys of a config's `figure:`, such as `width=3.25` or `algorithms=["ucb-n"]`.
            They override the config's.

    Returns:
        The Matplotlib figure. A notebook shows it, and its `savefig` writes it.
    """
    from graphbandits.config.figure_names import check_figure_names
    from graphbandits.figures.pages import Drawing

    figure = figure or ("sweep" if options.get("x") else "regret")
    if options.get("x") and figure != "sweep":
        raise UserError(f"`x` is for the figure 'sweep'. Leave it out of '{figure}'.")
    if ax is not None and (unused := sorted(_OF_THE_WHOLE & options.keys())):
        raise UserError(f"`{unused[0]}` is about a whole figure, and `ax` is yours. Leave it out.")
    results = results.untouched() if isinstance(results, Results) else StoredResults(Path(results))
    chosen = results.manifest.display.figure.updated(options, Path())
    check_figure_names(
        type(chosen)().updated(options, Path()),
        results.manifest.cells,
        lambda: results.bounds["bound"],
    )
    with located("panel"):
        panel = None if panel is None else whole(panel)
    with located("page"):
        page = whole(page)
    drawing = Drawing(results, figure, chosen, panel)
    for file in results.files_read:
        warn_if_listed(file)
    if ax is None:
        return next(drawing.pages(first=page))
    drawing.into(ax)
    return ax.figure


def palette(results: str | Path | Results) -> dict[str, str]:
    """Give the colours that an experiment's figures have, for a figure of your own.

    Args:
        results: an experiment's folder, or what `graphbandits.compare` returned.

    Returns:
        A colour for each value of the column `algorithm`, as seaborn's `palette` takes them.
    """
    manifest = (results if isinstance(results, Results) else StoredResults(Path(results))).manifest
    return {name: LOOKS[place][0] for name, place in policy_looks(manifest).items()}
