"""Plays many cells at once: compiled algorithms on threads, and classes in worker processes."""

import math
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, as_completed
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool
from pathlib import Path

from graphbandits.algorithms import algorithm_of
from graphbandits.common.grouping import grouped
from graphbandits.common.workers import worker_pool
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import abandon
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.job import Job
from graphbandits.provenance.reads import in_words
from graphbandits.provenance.watching import unwatched
from graphbandits.results.run_files import Runs
from graphbandits.simulation.run_file import store_runs
from graphbandits.simulation.runner import OnStart
from graphbandits.simulation.seeds import simulate_seeds
from graphbandits.simulation.trial import (
    SECONDS,
    Attempt,
    TimeLimit,
    refuse_other_process,
    try_algorithm,
)

_TASKS_PER_CORE = 25  # enough to keep the cores busy to the end, and the progress bar moving
_WORTH_WORKERS = 4  # seconds of work. Less is done sooner here than workers can start


@dataclass(frozen=True)
class Task:
    """Some seeds of the cells of one problem, which then share each instance."""

    cells: list[Cell]
    seeds: range
    job: Job | None = None  # if the runs of its one cell are to be stored
    results: Path | None = None

    @property
    def is_compiled(self) -> bool:
        return algorithm_of(self.cells[0].policy).is_compiled


Played = tuple[Task, list[Runs]]  # with the runs of each of its cells


def tasks_for(cells: Sequence[Cell], cores: int) -> list[Task]:
    """Share out every seed of these cells."""
    groups = grouped(
        cells,
        lambda cell: (hash(cell.problem), cell.seeds, algorithm_of(cell.policy).is_compiled),
    )
    if sum(same[0].seeds for same in groups) < 4 * cores and cores > 1:  # some would stand idle
        groups = [[cell] for cell in cells]
    step = math.ceil(sum(same[0].seeds for same in groups) / (_TASKS_PER_CORE * cores))
    return [
        Task(same, range(first, min(first + step, same[0].seeds)))
        for same in groups
        for first in range(0, same[0].seeds, step)
    ]


def play_tasks(tasks: Sequence[Task], cores: int) -> Generator[Played, None, None]:
    """Try the user's algorithms, and then yield every task, in any order."""
    cells = list(dict.fromkeys(cell for task in tasks for cell in task.cells))
    seconds_in_python = 0.0
    for same in grouped(cells, lambda cell: id(cell.policy.loaded)):
        if same[0].policy.source:
            pace = try_algorithm(same)
            if not algorithm_of(same[0].policy).is_compiled:
                seconds_in_python += pace * sum(c.seeds * c.problem.horizon for c in same)
    yield from _on_threads([task for task in tasks if task.is_compiled], cores)
    classes = [task for task in tasks if not task.is_compiled]
    if min(cores, len(classes)) > 1 and seconds_in_python > _WORTH_WORKERS:
        yield from _in_workers(classes, min(cores, len(classes)))
    else:
        yield from ((task, _play(task)) for task in classes)
    _check_same_reads(cells)


def _on_threads(tasks: list[Task], cores: int) -> Iterator[Played]:
    """Compiled code releases Python's global lock, so threads play side by side."""
    cancelled = threading.Event()
    playing: dict[int, Bandit] = {}  # by thread

    def on_start(bandit: Bandit) -> None:
        playing[threading.get_ident()] = bandit
        if cancelled.is_set():
            raise CancelledError

    with ThreadPool(cores) as pool:
        try:
            yield from pool.imap_unordered(lambda task: (task, _play(task, on_start)), tasks)
        except BaseException:
            cancelled.set()
            for bandit in list(playing.values()):
                abandon(bandit)
            raise


def _in_workers(tasks: list[Task], cores: int) -> Iterator[Played]:
    pool = worker_pool(cores)
    try:
        waiting = {pool.submit(_play, task): task for task in tasks}
        for future in as_completed(waiting):
            yield waiting[future], future.result()
    except BrokenExecutor as error:
        raise UserError(
            "A worker process ended in the middle of a run. It may have run out of memory, or a "
            "library may have crashed it. With cores=1, the runs are played in this process."
        ) from error
    finally:
        pool.shutdown(kill_workers=True)
    # No number may depend on `cores`, so one run of each algorithm is played again here.
    firsts = [
        (cell, task.seeds[0], runs)
        for future, task in waiting.items()
        for cell, runs in zip(task.cells, future.result(), strict=True)
    ]
    for (cell, number, runs), *_ in grouped(firsts, lambda first: id(first[0].policy.loaded)):
        attempt = Attempt.of(cell, number)
        refuse_other_process(attempt, attempt.play(TimeLimit(SECONDS / 5)), runs.regret[0])


@unwatched()  # another thread may be watching what a user's code reads
def _play(task: Task, on_start: OnStart | None = None) -> list[Runs]:
    seeds = map(task.cells[0].seed, task.seeds)
    if task.job and task.results:
        return [store_runs(task.job, task.cells[0], seeds, task.results, on_start)]
    return simulate_seeds(task.cells, seeds, on_start)


def _check_same_reads(cells: Sequence[Cell]) -> None:
    """Every run executes the same text, but each one opens its data files anew."""
    for code in {part.loaded.code for cell in cells for part in cell.own_code.values()} - {None}:
        if changed := [read for read in code.changed_reads() if code.is_data(read)]:
            raise UserError(
                f"{code.path} reads {in_words(changed[0])}, which changed while its runs were "
                "being made. Make them again. If your code changes it, let it only write or "
                "append there, and not read."
            )
