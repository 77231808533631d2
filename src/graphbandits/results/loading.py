"""`graphbandits.load` and `graphbandits.plot`: an experiment's stored results."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from graphbandits.errors import UserError, suggest
from graphbandits.provenance.notices import warn_if_listed
from graphbandits.results.experiment import Results, StoredResults
from graphbandits.results.frames import read_frame

if TYPE_CHECKING:
    from matplotlib.figure import Figure

_FILES = {
    "summary": "summary.parquet",
    "table": "summary.parquet",
    "runs": "manifest.json",
    "differences": "manifest.json",
    "bounds": "bounds.parquet",
    "verdicts": "verdicts.parquet",
    "quantities": "quantities.parquet",
}


def load(folder: str | Path, what: str = "summary") -> pd.DataFrame:
    """Read the stored results of one experiment.

    Args:
        folder: the experiment's folder, such as "results/figure2".
        what: "summary" for the mean regret and its 95% interval by round, "table" for the same at
            the horizon, "runs" for the regret by seed and round, "differences" for paired
            comparisons, "bounds", "verdicts" on the bounds, or "quantities" for the numbers that
            describe each instance's graph.

    Returns:
        A table whose first columns are the keys of a cell, as docs/outputs.md lists them.

    Raises:
        UserError: if a file is missing or damaged.

    Warns:
        UserWarning: if the last run of the workflow left these results out of date.
    """
    if what not in _FILES:
        raise UserError(f"There is nothing called '{what}' to load. {suggest(what, _FILES)}")
    results, path = StoredResults(Path(folder)), Path(folder) / _FILES[what]
    frame = getattr(results, what) if hasattr(Results, what) else read_frame(path)
    warn_if_listed(path)
    return frame


def plot(
    results: str | Path | Results, figure: str = "regret", *, page: int = 1, **options: Any
) -> "Figure":
    """Draw one of an experiment's figures.

    Args:
        results: an experiment's folder, or what `graphbandits.compare` returned.
        figure: "regret", "sweep", "bounds", or "spread" for each seed's final regret.
        page: which page, from 1, if the panels fill several.
        **options: keys of a config's `figure:`, such as `width=3.25`. They override the config's.

    Returns:
        A Matplotlib figure. A notebook shows it, and its `savefig` writes it.
    """
    if not isinstance(results, Results):
        results = StoredResults(Path(results))
        for file in ["summary.parquet", *(["bounds.parquet"] if figure == "bounds" else [])]:
            warn_if_listed(results.manifest.folder / file)
    return results.plot(figure, page=page, **options)
