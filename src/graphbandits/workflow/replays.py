"""The trial's check that a user's algorithm still gives the runs that are stored.

The run files that one run of the workflow made for an algorithm are a *batch*. They were all made
from the same inputs, so if one of them is not given again, none is used.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from graphbandits.common.grouping import grouped
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.results.run_files import read_runs, seeds_in
from graphbandits.simulation import trial


@dataclass(frozen=True)
class StoredFile:
    cell: Cell
    path: Path
    batch: tuple[str, str, str]  # the algorithm's file, its name there, and the record's batch


class Replays:
    """It remembers each batch's outcome, so it may be asked again when the plan has changed."""

    def __init__(self) -> None:
        self._holds: dict[tuple[str, str, str], bool] = {}

    def contradicted(self, files: Iterable[StoredFile]) -> list[StoredFile]:
        files = sorted(files, key=lambda file: trial.size(file.cell))
        untried = [file for file in files if file.batch not in self._holds]
        for same in grouped(untried, lambda file: file.batch[:2]):
            self._replay(same)
        return [file for file in files if not self._holds[file.batch]]

    def _replay(self, files: list[StoredFile]) -> None:
        """One file of each batch is replayed, and then more as the time allows."""
        batches = {file.batch for file in files}
        firsts = {(file.batch, file.cell): file for file in reversed(files)}
        in_turn = trial.each_kind_first(reversed(firsts.values()), lambda f: f.cell.policy)
        in_turn = trial.each_kind_first(in_turn, lambda file: file.batch)
        self._holds |= dict.fromkeys(batches, True)
        for file in trial.while_time_lasts(in_turn, at_least=len(batches)):
            if self._holds[file.batch]:
                self._holds[file.batch] = _is_given_again(file, trial.SECONDS / len(in_turn))


def _is_given_again(file: StoredFile, seconds: float) -> bool:
    number = seeds_in(file.path)[0]
    stored = read_runs(file.path, file.cell).regret[0]
    try:
        played = trial.Attempt.of(file.cell, number).play(trial.TimeLimit(seconds))
    except Exception as error:
        raise UserError(
            f"{file.cell.policy.full_name} has stored runs, but they cannot be checked, as seed "
            f"{number} now fails here. {type(error).__name__}: {error}"
        ) from error
    return trial.first_difference(played, stored) is None
