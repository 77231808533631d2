"""The trial's check that a user's algorithm or problem still gives the runs that are stored.

The run files that were planned together for an algorithm, or for a problem, are a *batch*. They
were all made from the same inputs, so if one of them is not given again, none is used.
"""

import math
import time
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path

from graphbandits.common.arrays import Floats
from graphbandits.common.grouping import grouped
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.parts import CodePart
from graphbandits.problems.storing import fingerprint
from graphbandits.provenance.records import Record
from graphbandits.provenance.user_code import HANDED
from graphbandits.results.run_files import read_about, read_runs, seeds_in
from graphbandits.simulation import trial
from graphbandits.simulation.run_file import with_code
from graphbandits.simulation.traces import without_trace


@dataclass(frozen=True)
class StoredFile:
    cell: Cell
    part: CodePart  # the cell's policy or its problem, whichever is to be checked
    path: Path
    planned: str  # the batch that its record names

    @property
    def batch(self) -> tuple[str, str, str]:
        return self.part.source, self.part.variable, self.planned


class Replays:
    """It remembers each batch's outcome, so it may be asked again when the plan has changed."""

    def __init__(self) -> None:
        self._holds: dict[tuple[str, str, str], bool] = {}

    def contradicted(self, files: Iterable[StoredFile]) -> list[StoredFile]:
        """Problems go first, since an algorithm plays otherwise on another instance."""
        files = sorted(files, key=lambda file: trial.size(file.cell))
        of_problems = [file for file in files if file.part is not file.cell.policy]
        of_algorithms = [file for file in files if file.part is file.cell.policy]
        for some, check in [(of_problems, self._rebuild), (of_algorithms, self._replay)]:
            untried = [file for file in some if file.batch not in self._holds]
            self._holds |= {file.batch: True for file in untried}
            for same in grouped(untried, lambda file: file.batch[:2]):
                check(same)
            if found := [file for file in some if not self._holds[file.batch]]:
                return found
        return []

    def _replay(self, files: list[StoredFile]) -> None:
        """Every choice of parameters in each batch is replayed, and more if the time allows."""
        firsts = [same[0] for same in grouped(files, lambda file: (file.batch, file.cell.digest))]
        for file, seconds in trial.with_time_shared(firsts, lambda f: (f.batch, f.cell.policy)):
            if self._holds[file.batch]:
                self._holds[file.batch] = _is_given_again(file, seconds)

    def _rebuild(self, files: list[StoredFile]) -> None:
        """Make each problem's instances again: all of them, unless its reads are all known."""
        groups = grouped(files, lambda file: (file.batch, hash(file.cell.problem)))
        for same in groups:
            cell, batch = same[0].cell, same[0].batch
            seconds = (
                math.inf if _may_read_unseen(same[0]) else trial.INSTANCE_SECONDS / len(groups)
            )
            ending = time.monotonic() + seconds
            for number, stored in _stored_instances(same).items():
                with without_trace():
                    self._holds[batch] &= stored == {
                        fingerprint(cell.problem.instance(cell.seed(number)))
                    }
                if not self._holds[batch] or time.monotonic() > ending:
                    break


def _may_read_unseen(file: StoredFile) -> bool:
    """Whether it uses a library, which may open files past Python, and declares no `depends_on`."""
    record = Record.of(file.path)
    reads = record.code[file.part.source].reads if record else {}
    modules = {read for read in reads if read.startswith("module:")} - {"module:networkx"}
    return not file.part.declared and (bool(modules) or file.part.source == HANDED)


def _stored_instances(files: list[StoredFile]) -> dict[int, set[str]]:
    """For each seed, the digests of the instances that these files' runs met."""
    found: dict[int, set[str]] = {}
    for file in files:
        digests = (read_about(file.path) or {}).get("instances", [])
        for number, each in zip(seeds_in(file.path), digests, strict=True):
            found.setdefault(number, set()).add(each)
    return found


def _is_given_again(file: StoredFile, seconds: float) -> bool:
    number, cell = seeds_in(file.path)[0], file.cell
    stored = {name: values[0] for name, values in read_runs(file.path, cell).metrics.items()}
    attempt = trial.Attempt.of(cell, number)
    try:
        played = attempt.play(trial.TimeLimit(seconds))
    except Exception as error:
        raise UserError(
            f"{cell.policy.full_name} has stored runs, but they cannot be checked, as seed "
            f"{number} now fails here. {type(error).__name__}: {error}"
        ) from error
    if trial.first_difference(played, stored["regret"]) is None:
        return trial.has_same_records(played, stored)
    # If it differs in every process, then no run that is made again would be current either.
    if all(part.file for part in cell.own_code.values()):
        from graphbandits.common.workers import worker_pool

        unloaded = {key: replace(part, loaded=None) for key, part in cell.own_code.items()}
        with worker_pool(1) as pool:
            elsewhere = pool.submit(_regret, cell.with_parts(unloaded), number, seconds).result()
        trial.refuse_other_process(attempt, played, elsewhere)
    return False


def _regret(cell: Cell, number: int, seconds: float) -> Floats:
    return trial.Attempt.of(with_code(cell), number).play(trial.TimeLimit(seconds)).regret
