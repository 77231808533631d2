"""The results of one experiment, whether they are stored or have just been simulated."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.problem import Problem
from graphbandits.results.comparisons import paired_differences
from graphbandits.results.frames import keyed, read_frame
from graphbandits.results.intervals import clipped, mean_interval, over_seeds
from graphbandits.results.manifest import Manifest
from graphbandits.results.run_files import Runs


class Results:
    """Each table has the columns of docs/outputs.md."""

    def __init__(self, manifest: Manifest, runs_of: Callable[[Cell], Runs] | None = None) -> None:
        self.manifest = manifest
        self.runs_of = runs_of or manifest.runs_of
        self.store: Path | None = manifest.results  # the folder that holds its runs, if any does
        self.files_read: list[Path] = []  # the stored tables that have been asked for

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
        return keyed(parts, self.manifest.cells)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """Mean regret with its 95% interval, and the mean of each other metric, by round."""
        return self._summarised(slice(None))

    @cached_property
    def table(self) -> pd.DataFrame:
        """The summary at the horizon, and the mean CPU time of a run in `seconds`."""
        summary = self._last_rounds()
        final = summary[summary["t"] == summary["horizon"]].drop(columns="t")
        final, final.attrs = final.reset_index(drop=True), {}
        return final.assign(**summary.attrs)

    def _last_rounds(self) -> pd.DataFrame:
        """Return a summary that has the horizon at least. All rounds take far longer."""
        return self.summary if "summary" in vars(self) else self._summarised(slice(-1, None))

    def _summarised(self, rounds: slice) -> pd.DataFrame:
        parts, seconds = [], []
        for cell in self.manifest.cells:
            runs, problem = self.runs_of(cell), cell.problem
            t, metrics = (
                runs.t[rounds],
                {k: values[:, rounds] for k, values in runs.metrics.items()},
            )
            interval = mean_interval(metrics.pop("regret"))
            mean, low, high = clipped(interval, problem.least_regret, t * problem.widest_gap)
            columns = {"t": t, "mean": mean, "ci_low": low, "ci_high": high, "seeds": cell.seeds}
            others = {name: over_seeds(values) for name, values in metrics.items()}
            parts.append((cell, pd.DataFrame(columns | others)))
            seconds.append(float(f"{runs.seconds.mean():.3g}"))
        frame = keyed(parts, self.manifest.cells)
        frame.attrs["seconds"] = seconds  # not a column, as all those are the same in every run
        return frame

    @cached_property
    def bounds(self) -> pd.DataFrame:
        """The bounds that apply, evaluated on the simulated instances."""
        return self._table("bounds")

    @cached_property
    def verdicts(self) -> pd.DataFrame:
        """The verdict on each bound, for each cell."""
        return self._table("verdicts")

    @cached_property
    def quantities(self) -> pd.DataFrame:
        """The numbers that describe each instance's means and graph."""
        return self._table("quantities")

    @cached_property
    def published(self) -> pd.DataFrame:
        """The published points, each beside our mean regret in that round."""
        theirs = self.manifest.published
        if theirs is None:
            raise UserError("This experiment has no published values. Name them under `published`.")
        parts = [(cell, theirs.beside(cell, self.summary)) for cell in theirs.curves]
        return keyed(parts, self.manifest.cells)

    @cached_property
    def differences(self) -> pd.DataFrame:
        """Paired differences in final regret, between cells that differ in one key alone."""
        return paired_differences(self.manifest.cells, self.runs_of)

    def problem_played_by(self, cells: Sequence[Cell]) -> Problem:
        """Return the problem that some cells share, which gives the instances that they met."""
        cell = max(cells, key=lambda cell: cell.seeds)
        if not cell.problem.is_own:
            return cell.problem
        return cell.problem.as_played(self.runs_of(cell).instance_files, self.store)

    def check_same_instances(self) -> None:
        """Refuse runs in which the algorithms of one problem met different instances."""
        for first, *others in self.manifest.by_problem:
            for cell in others if first.problem.is_own else []:
                both = zip(
                    self.runs_of(first).instances, self.runs_of(cell).instances, strict=False
                )
                if seeds := [seed for seed, (a, b) in enumerate(both) if a != b]:
                    raise UserError(
                        f"{first.policy.full_name} and {cell.policy.full_name} met different "
                        f"instances of {first.problem.distribution.full_name} for seed {seeds[0]}. "
                        "Its function may use an unseeded generator, the order of a set of "
                        "strings, or data that has changed. Mend that, and make the runs again."
                    )

    def untouched(self) -> "Results":
        """Return the same results, without any change that a user has made to their tables."""
        return self

    def _table(self, name: str) -> pd.DataFrame:
        self.files_read.append(self.manifest.folder / f"{name}.parquet")
        return read_frame(self.files_read[-1])


class StoredResults(Results):
    """Its summary is read from the experiment's folder, and needs no run file."""

    def __init__(self, folder: Path) -> None:
        super().__init__(Manifest.read(folder))
        self.files_read.append(folder / "manifest.json")

    @cached_property
    def summary(self) -> pd.DataFrame:
        return self._table("summary")

    def _last_rounds(self) -> pd.DataFrame:
        return self.summary
