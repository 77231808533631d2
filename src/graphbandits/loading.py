"""`graphbandits.load`: an experiment's stored results."""

from pathlib import Path

import pandas as pd

from graphbandits.errors import UserError, suggest
from graphbandits.provenance.notices import warn_if_listed
from graphbandits.results.experiment import StoredResults

_TABLES = [
    "summary",
    "table",
    "runs",
    "differences",
    "published",
    "bounds",
    "verdicts",
    "claims",
    "quantities",
]


def load(folder: str | Path, what: str = "summary") -> pd.DataFrame:
    """Read the stored results of one experiment.

    Args:
        folder: the experiment's folder, such as "results/figure2".
        what: "summary" for the mean regret and its 95% interval by round, "table" for the same at
            the horizon, "runs" for the regret by seed and round, "differences" for paired
            comparisons, "published" for our regret beside the published, "bounds", "verdicts" on
            the bounds, "claims" for the verdicts on a paper's other statements, or "quantities"
            for the numbers that describe each instance's graph.

    Returns:
        A table with the columns that docs/outputs.md lists.

    Raises:
        UserError: if a file is missing or damaged.

    Warns:
        UserWarning: if the last run of the workflow left these results out of date.
    """
    if what not in _TABLES:
        raise UserError(f"There is nothing called '{what}' to load. {suggest(what, _TABLES)}")
    results = StoredResults(Path(folder))
    if what == "claims":
        from graphbandits.reporting.findings import claims_table  # the papers are slow to import

        frame = claims_table(results)
    else:
        frame = getattr(results, what)
    warn_if_listed(results.files_read[-1])
    return frame
