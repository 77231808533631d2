"""`graphbandits.load`: an experiment's results as a DataFrame."""

from pathlib import Path

import pandas as pd

from graphbandits.errors import UserError, suggest
from graphbandits.provenance.notices import warn_if_listed
from graphbandits.results.frames import read_frame
from graphbandits.results.manifest import Manifest
from graphbandits.results.summary import all_runs, final_regret

_FILES = {
    "summary": "summary.parquet",
    "table": "summary.parquet",
    "runs": "manifest.json",
    "bounds": "bounds.parquet",
    "quantities": "quantities.parquet",
}


def load(folder: str | Path, what: str = "summary") -> pd.DataFrame:
    """Read the stored results of one experiment.

    Args:
        folder: the experiment's folder, such as "results/figure2".
        what: "summary" for the mean regret and its 95% interval by round, "table" for the same at
            the horizon, "runs" for the regret by seed and round, "bounds", or "quantities" for the
            numbers that describe each instance's graph.

    Returns:
        A table whose first columns are the keys of a cell, as docs/outputs.md lists them.

    Raises:
        UserError: if a file is missing or damaged.

    Warns:
        UserWarning: if the last run of the workflow left these results out of date.
    """
    if what not in _FILES:
        raise UserError(f"There is nothing called '{what}' to load. {suggest(what, _FILES)}")
    manifest = Manifest.read(Path(folder))
    path = manifest.folder / _FILES[what]
    frame = all_runs(manifest) if what == "runs" else read_frame(path)
    warn_if_listed(path)
    return final_regret(frame) if what == "table" else frame
