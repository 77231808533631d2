"""`graphbandits.load`: an experiment's results as a DataFrame."""

from pathlib import Path

import numpy as np
import pandas as pd

from graphbandits.errors import UserError, suggest
from graphbandits.results.manifest import Manifest
from graphbandits.results.summary import final_regret

_PARTS = ("summary", "table", "runs", "bounds", "quantities")


def load(folder: str | Path, what: str = "summary") -> pd.DataFrame:
    """Read the results in an experiment's folder, such as "results/figure2".

    `what` is "summary" (mean regret and its interval by round), "table" (the same at the horizon),
    "runs" (regret by seed and round), "bounds" or "quantities" (of each instance's graph).
    """
    if what not in _PARTS:
        raise UserError(f"There is nothing called '{what}' to load. {suggest(what, _PARTS)}")
    manifest = Manifest(Path(folder) / "manifest.json")
    if what == "table":
        return final_regret(load(folder))
    if what != "runs":
        return pd.read_parquet(manifest.folder / f"{what}.parquet")
    parts = []
    for entry in manifest.entries:
        t, regret = manifest.regret(entry)
        seeds = np.repeat(np.arange(len(regret)), len(t))
        columns = {"seed": seeds, "t": np.tile(t, len(regret)), "regret": regret.ravel()}
        parts.append((entry, pd.DataFrame(columns)))
    return manifest.labelled(parts)
