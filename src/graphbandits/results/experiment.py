"""The results of one experiment, whether they are stored or have just been simulated."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from graphbandits.problems.cell import Cell
from graphbandits.results.frames import keyed_and_swept, read_frame
from graphbandits.results.intervals import mean_interval
from graphbandits.results.manifest import Manifest
from graphbandits.results.run_files import Runs

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Results:
    """What `graphbandits.compare` returns. Each table has the columns of docs/outputs.md."""

    def __init__(self, manifest: Manifest, runs_of: Callable[[Cell], Runs] | None = None) -> None:
        self.manifest = manifest
        self.runs_of = runs_of or manifest.runs_of

    @cached_property
    def runs(self) -> pd.DataFrame:
        """Regret, and the share of pulls that went to a best arm, by seed and round."""
        parts = []
        for cell in self.manifest.cells:
            runs = self.runs_of(cell)
            seeds, rounds = runs.regret.shape
            columns: dict[str, Any] = {
                "seed": np.repeat(np.arange(seeds), rounds),
                "t": np.tile(runs.t, seeds),
            }
            columns |= {name: values.ravel() for name, values in runs.metrics.items()}
            parts.append((cell, pd.DataFrame(columns)))
        return keyed_and_swept(parts)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Mean regret with its 95% interval, and the mean of `best_share`, by round."""
        parts, seconds = [], []
        for cell in self.manifest.cells:
            runs = self.runs_of(cell)
            mean, low, high = mean_interval(runs.regret)
            columns = {"t": runs.t, "mean": mean, "ci_low": low, "ci_high": high}
            shares = {"best_share": runs.metrics["best_share"].mean(axis=0)}
            parts.append((cell, pd.DataFrame(columns | {"seeds": cell.seeds} | shares)))
            seconds.append(float(f"{runs.seconds.mean():.3g}"))
        frame = keyed_and_swept(parts)
        frame.attrs["seconds"] = seconds  # not a column, as all those are the same in every run
        return frame

    @cached_property
    def table(self) -> pd.DataFrame:
        """The summary at the horizon, and the mean CPU time of a run in `seconds`."""
        summary = self.summary
        final = summary[summary["t"] == summary["horizon"]].drop(columns="t")
        final, final.attrs = final.reset_index(drop=True), {}
        return final.assign(**summary.attrs)

    @cached_property
    def bounds(self) -> pd.DataFrame:
        """The bounds that apply, evaluated on the simulated instances."""
        return read_frame(self.manifest.folder / "bounds.parquet")

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Paired differences in final regret, between cells that differ in one key alone."""
        from graphbandits.results.comparisons import paired_differences

        return paired_differences(self)

    def plot(self, figure: str = "regret", *, page: int = 1, **options: Any) -> "Figure":
        """Draw one of the figures. The arguments are those of `graphbandits.plot`."""
        from graphbandits.figures.pages import figure_page

        return figure_page(self, figure, page, options)


class StoredResults(Results):
    """Its summary is read from the experiment's folder, and needs no run file."""

    def __init__(self, folder: Path) -> None:
        super().__init__(Manifest.read(folder))

    @cached_property
    def summary(self) -> pd.DataFrame:
        return read_frame(self.manifest.folder / "summary.parquet")
