"""Aggregates an experiment's runs over seeds."""

import numpy as np
import pandas as pd

from graphbandits.results.frames import keyed_and_swept
from graphbandits.results.intervals import mean_interval
from graphbandits.results.manifest import Manifest


def all_runs(manifest: Manifest) -> pd.DataFrame:
    """The regret of each cell, by seed and round."""
    parts = []
    for cell in manifest.cells:
        t, regret = manifest.regret(cell)
        seeds = np.repeat(np.arange(len(regret)), len(t))
        columns = {"seed": seeds, "t": np.tile(t, len(regret)), "regret": regret.ravel()}
        parts.append((cell, pd.DataFrame(columns)))
    return keyed_and_swept(parts)


def summarise(manifest: Manifest) -> pd.DataFrame:
    """The mean regret of each cell and its interval, by round."""
    parts = []
    for cell in manifest.cells:
        t, regret = manifest.regret(cell)
        mean, low, high = mean_interval(regret)
        columns = {"t": t, "mean": mean, "ci_low": low, "ci_high": high, "seeds": len(regret)}
        parts.append((cell, pd.DataFrame(columns)))
    return keyed_and_swept(parts)


def final_regret(summary: pd.DataFrame) -> pd.DataFrame:
    """The rows at the horizon."""
    return summary[summary["t"] == summary["horizon"]].drop(columns="t").reset_index(drop=True)
