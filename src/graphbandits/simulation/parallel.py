"""Plays many cells at once: compiled algorithms on threads, and classes in worker processes."""

import math
import threading
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import BrokenExecutor, CancelledError, as_completed
from dataclasses import dataclass
from multiprocessing.pool import ThreadPool

from graphbandits.algorithms import algorithm_of
from graphbandits.common.grouping import grouped
from graphbandits.common.workers import worker_pool
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import abandon
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.reads import in_words
from graphbandits.results.run_files import Runs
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
    cell: Cell
    seeds: range


def play_cells(cells: Sequence[Cell], cores: int) -> Generator[tuple[Task, Runs], None, None]:
    """Try the user's algorithms, and then yield every seed of every cell, in any order."""
    seconds_in_python = 0.0
    for same in grouped(cells, lambda cell: id(cell.policy.loaded)):
        if same[0].policy.source:
            pace = try_algorithm(same)
            if not algorithm_of(same[0].policy).is_compiled:
                seconds_in_python += pace * sum(c.seeds * c.problem.horizon for c in same)
    compiled = [cell for cell in cells if algorithm_of(cell.policy).is_compiled]
    classes = _tasks([cell for cell in cells if not algorithm_of(cell.policy).is_compiled], cores)
    yield from _on_threads(_tasks(compiled, cores), cores)
    if min(cores, len(classes)) > 1 and seconds_in_python > _WORTH_WORKERS:
        yield from _in_workers(classes, min(cores, len(classes)))
    else:
        yield from ((task, _play(task)) for task in classes)
    _check_same_reads(cells)


def _tasks(cells: list[Cell], cores: int) -> list[Task]:
    step = math.ceil(sum(cell.seeds for cell in cells) / (_TASKS_PER_CORE * cores))
    return [
        Task(cell, range(first, min(first + step, cell.seeds)))
        for cell in cells
        for first in range(0, cell.seeds, step)
    ]


def _on_threads(tasks: list[Task], cores: int) -> Iterator[tuple[Task, Runs]]:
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


def _in_workers(tasks: list[Task], cores: int) -> Iterator[tuple[Task, Runs]]:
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
    for first, *_ in grouped(waiting, lambda future: id(waiting[future].cell.policy.loaded)):
        attempt = Attempt.of(waiting[first].cell, waiting[first].seeds[0])
        refuse_other_process(
            attempt, attempt.play(TimeLimit(SECONDS / 5)), first.result().regret[0]
        )


def _play(task: Task, on_start: OnStart | None = None) -> Runs:
    runs = []
    for number in task.seeds:
        try:
            runs.append(simulate_seeds(task.cell, [task.cell.seed(number)], on_start))
        except Exception as error:
            error.add_note(f"That was seed {number} of {task.cell.keys}.")
            raise
    return Runs.joined(runs)


def _check_same_reads(cells: Sequence[Cell]) -> None:
    """Every run executes the same text, but each one opens its data files anew."""
    for code in {algorithm_of(cell.policy).code for cell in cells} - {None}:
        assert code
        if changed := [read for read in code.changed_reads() if code.is_data(read)]:
            raise UserError(
                f"{code.path} reads {in_words(changed[0])}, which changed while its runs were "
                "being made. Make them again. If the algorithm changes it, let it only write or "
                "append there, and not read."
            )
