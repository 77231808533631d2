"""The trial's check that a user's algorithm still gives the runs that are stored.

The run files that one run of the workflow made for an algorithm are a *batch*. They were all made
from the same inputs, so if one of them is not given again, none is used.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from graphbandits.common.arrays import Floats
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
        """Every choice of parameters in each batch is replayed, and more if the time allows."""
        self._holds |= {file.batch: True for file in files}
        firsts = [same[0] for same in grouped(files, lambda file: (file.batch, file.cell.digest))]
        for file, seconds in trial.with_time_shared(firsts, lambda f: (f.batch, f.cell.policy)):
            if self._holds[file.batch]:
                self._holds[file.batch] = _is_given_again(file, seconds)


def _is_given_again(file: StoredFile, seconds: float) -> bool:
    number = seeds_in(file.path)[0]
    stored = read_runs(file.path, file.cell).regret[0]
    attempt = trial.Attempt.of(file.cell, number)
    try:
        played = attempt.play(trial.TimeLimit(seconds))
    except Exception as error:
        raise UserError(
            f"{file.cell.policy.full_name} has stored runs, but they cannot be checked, as seed "
            f"{number} now fails here. {type(error).__name__}: {error}"
        ) from error
    if trial.first_difference(played, stored) is None:
        return True
    # If it differs in every process, then no run that is made again would be current either.
    from graphbandits.common.workers import worker_pool

    from_file = replace(file.cell, policy=replace(file.cell.policy, loaded=None))
    with worker_pool(1) as pool:
        elsewhere = pool.submit(_regret, from_file, number, seconds).result()
    trial.refuse_other_process(attempt, played, elsewhere)
    return False


def _regret(cell: Cell, number: int, seconds: float) -> Floats:
    return trial.Attempt.of(cell, number).play(trial.TimeLimit(seconds)).regret
