"""The *trial*: the first rounds of a user's algorithm, played to check the outcome.

Those rounds must be the same when they are played again, the same compiled and as plain Python,
and the same as a stored run that is about to be used again. What causes a difference does not
matter. The clock decides only how many rounds are compared, and never any result.
"""

import time
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from itertools import takewhile
from typing import Any, TypeVar

import numpy as np

from graphbandits.algorithms import algorithm_of
from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.generators import say_if_generator_restarts
from graphbandits.common.arrays import Floats
from graphbandits.common.grouping import grouped
from graphbandits.common.values import located
from graphbandits.compiling.numba_internals.dispatchers import wait_for_compiler
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Instance
from graphbandits.simulation.runner import Run, run
from graphbandits.simulation.traces import without_trace

SECONDS = 0.5  # for each algorithm: once to check that it repeats, and once for its stored runs
INSTANCE_SECONDS = 3  # likewise for each problem, in which as many seeds are checked as fit
_LEAST_SECONDS = 0.02  # for one play
_PATIENCE = 3  # seconds that compiled code may take before its first pull

Item = TypeVar("Item")


class TimeLimit:
    """Says when to stop a play. Compiling does not count, nor does the time before a first pull."""

    def __init__(self, seconds: float, rounds: float = np.inf) -> None:
        self._seconds, self._rounds = max(seconds, _LEAST_SECONDS), rounds
        self.spent = 0.0
        self._waited = 0.0
        self._last: float | None = None

    def __call__(self, played: int) -> bool:
        passed = time.monotonic() - self._last if self._last else 0.0
        if played:
            self.spent += passed
        else:
            self._waited += passed
        wait_for_compiler()
        self._last = time.monotonic()
        return played >= self._rounds or self.spent > self._seconds or self._waited > _PATIENCE


@dataclass(frozen=True)
class Attempt:
    """One seed of one cell, to be played as often as a check needs."""

    cell: Cell
    number: int
    instance: Instance

    @classmethod
    def of(cls, cell: Cell, number: int = 0) -> "Attempt":
        return cls(cell, number, cell.problem.instance(cell.seed(number)))

    @property
    def algorithm(self) -> Algorithm:
        return algorithm_of(self.cell.policy)

    def fresh(self) -> "Attempt":
        """With copies of the algorithm and of its parameters, which no run has changed."""
        policy = self.cell.policy
        copy = replace(
            policy, loaded=self.algorithm.fresh(), parameters=deepcopy(policy.parameters)
        )
        return replace(self, cell=replace(self.cell, policy=copy))

    def run(self, **options: Any) -> Run:
        """The options are those of `runner.run`."""
        policy = self.cell.policy
        given = policy.parameters, policy.view_of(self.instance), self.cell.problem.horizon
        return run(self.algorithm, *given, self.cell.seed(self.number), **options)

    def play(self, limit: TimeLimit, plain: bool = False) -> Run:
        """Play the first rounds with a fresh copy, and leave no trace."""
        with without_trace():
            return self.fresh().run(until=limit, plain=plain)


def try_algorithm(cells: Sequence[Cell]) -> float:
    """Refuse an algorithm that does not repeat, or that compiles to something else.

    Args:
        cells: those of one algorithm. Every choice of parameters is tried.

    Returns:
        The seconds that a round took, or 0 if none could be played.
    """
    shares = with_time_shared(sorted(cells, key=size), lambda cell: cell.policy)
    return max(try_attempt(Attempt.of(cell), seconds) for cell, seconds in shares)


def try_instances(cells: Sequence[Cell]) -> None:
    """Make the instances that could be refused, and refuse any algorithm that does not fit one.

    Args:
        cells: any. Each problem's first seed is checked, and as many more as the time allows.
    """
    doubtful = [cell for cell in cells if cell.problem.is_own or not cell.problem.traits.self_loops]
    groups = grouped(doubtful, lambda cell: (hash(cell.problem), cell.master_seed))
    for same in groups:
        ending, problem = time.monotonic() + 3 * INSTANCE_SECONDS / len(groups), same[0].problem
        for number in range(max(cell.seeds for cell in same) if problem.varies_by_seed else 1):
            with without_trace():
                instance = problem.instance(same[0].seed(number))
            for policy in (cell.policy for cell in same if number < cell.seeds):
                algorithm = algorithm_of(policy)
                with located(f"{problem.distribution.full_name}, seed {number}"):
                    traits = policy.view_of(instance).traits
                    algorithm.refuse_unfit(algorithm.briefing(policy.parameters, problem, traits))
            if time.monotonic() > ending:
                break


def try_attempt(attempt: Attempt, seconds: float) -> float:
    """Like `try_algorithm`, for one seed of one cell."""
    limit = TimeLimit(seconds / 3)
    try:
        first = attempt.play(limit)
    except Exception:  # the run itself will report this, with all that it prints
        return 0.0
    if not len(first.t):
        return 0.0
    rounds = int(first.t[-1])
    if fault := _difference(first, lambda: attempt.play(TimeLimit(seconds / 3, rounds))):
        raise UserError(
            f"{_title(attempt)} does not repeat: when seed {attempt.number} is played again, "
            f"{fault}. It may use an unseeded generator, such as np.random.default_rng(), or the "
            "clock, or state that it keeps in a library or a file. Take random numbers from the "
            "argument `rng` of a class, from `random_stream(bandit)`, or from `np.random` or "
            "`random` during the run, and seed any other library from those."
        )
    if attempt.algorithm.runs_python:
        say_if_generator_restarts(attempt.algorithm.name, attempt.algorithm.python)
    if attempt.algorithm.is_compiled and not attempt.algorithm.trust_numba:
        plainly = TimeLimit(seconds / 3, rounds)
        if fault := _difference(first, lambda: attempt.play(plainly, plain=True)):
            raise UserError(
                f"{_title(attempt)} does not compile to what it says: when seed {attempt.number} "
                f"is played as plain Python, {fault}. Numba and Python differ over such things as "
                "a negative power of an integer array and math.log(0); pass debug=True to "
                "graphbandits.simulate to see Python's run. They can also break a tie differently, "
                "by rounding or by the order of a set. If that is the only "
                "difference, add `trust_numba=True` to the decorator."
            )
    return limit.spent / rounds


def leaves_state(attempt: Attempt) -> bool:
    """Whether the first rounds of one run change what the next run would do."""
    with without_trace():
        try:
            copy = attempt.fresh()
            first = copy.run(until=TimeLimit(SECONDS / 5))
        except Exception:
            return False
        return bool(_difference(first, lambda: copy.run(until=TimeLimit(SECONDS / 5))))


def first_difference(played: Run, regret: Floats) -> int | None:
    """The first recorded round, of those that both have, at which the regret differs."""
    shared = min(len(played.regret), len(regret))
    places = np.flatnonzero(played.regret[:shared] != regret[:shared])
    return int(played.t[places[0]]) if len(places) else None


def has_same_records(played: Run, stored: Mapping[str, Floats]) -> bool:
    """Whether all that a play has written down is as it was stored, up to rounding."""
    return all(
        np.allclose(values, stored[name][: len(values)], rtol=1e-9, atol=0, equal_nan=True)
        for name, values in played.metrics.items()
    )


def with_time_shared(
    items: Iterable[Item], kind: Callable[[Item], Hashable]
) -> Iterator[tuple[Item, float]]:
    """The items to play, each with its seconds: the first of every kind, and others if they fit."""
    groups = grouped(items, lambda item: hash(kind(item)))
    for first, *_ in groups:
        yield first, SECONDS / len(groups)
    others = [
        group[n] for n in range(1, max(map(len, groups))) for group in groups if n < len(group)
    ]
    ending = time.monotonic() + SECONDS / 2
    for item in takewhile(lambda _: time.monotonic() < ending, others):
        yield item, SECONDS / 2 / len(others)


def refuse_other_process(attempt: Attempt, here: Run, there: Floats) -> None:
    """Refuse an algorithm whose regret in another process is not that of a play in this one."""
    if t := first_difference(here, there):
        raise UserError(
            f"{_title(attempt)} does not repeat: when seed {attempt.number} is played in another "
            f"process, it has pulled other arms by round {t:,}. It may depend on `hash` or on the "
            "order of a set of strings, which differ in each Python, or on a library's number of "
            "threads. Sort any such set."
        )


def size(cell: Cell) -> int:
    """Small instances are tried first, as they are quick to build."""
    return cell.problem.arms


def _difference(first: Run, play_again: Callable[[], Run]) -> str:
    """Describe how another play departs from the first, or return "" if it does not."""
    try:
        t = first_difference(first, play_again().regret)
    except Exception as error:
        return f"it fails ({str(error).rstrip('.') or type(error).__name__})"
    return f"it has pulled other arms by round {t:,}" if t else ""


def _title(attempt: Attempt) -> str:
    policy = attempt.cell.policy
    return f"{policy.file}: {policy.full_name}" if policy.file else policy.full_name
