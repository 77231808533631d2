"""The *trial*: the first rounds of a user's algorithm, played to check the outcome.

Those rounds must be the same when they are played again, the same compiled and as plain Python,
and the same as a stored run that is about to be used again. What causes a difference does not
matter. The clock decides only how many rounds are compared, and never any result.
"""

import os
import sys
import time
import warnings
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import numpy as np

from graphbandits.algorithms import algorithm_of
from graphbandits.authoring.algorithm import Algorithm
from graphbandits.common.arrays import Floats
from graphbandits.common.grouping import grouped
from graphbandits.compiling.numba_internals.dispatchers import wait_for_compiler
from graphbandits.errors import SAID, UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.instance import Instance
from graphbandits.provenance.user_code import ONE_AT_A_TIME
from graphbandits.simulation.runner import Run, run

SECONDS = 0.5  # for each algorithm: once to check that it repeats, and once for its stored runs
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

    def play(self, limit: TimeLimit, player: Algorithm | None = None, plain: bool = False) -> Run:
        """Play a fresh copy of the algorithm, unless a `player` is given."""
        cell, parameters = self.cell, deepcopy(self.cell.policy.parameters)
        given = parameters, self.instance, cell.problem.horizon, cell.seed(self.number)
        with _silenced():
            return run(player or self.algorithm.fresh(), *given, plain=plain, until=limit)


def try_algorithm(cells: Sequence[Cell]) -> float:
    """Refuse an algorithm that does not repeat, or that compiles to something else.

    Args:
        cells: those of one algorithm. As many are tried as the time allows.

    Returns:
        The seconds that a round took, or 0 if none could be played.
    """
    seconds = SECONDS / len({cell.policy for cell in cells})
    in_turn = each_kind_first(sorted(cells, key=size), lambda cell: cell.policy)
    return max(try_attempt(Attempt.of(cell), seconds) for cell in while_time_lasts(in_turn))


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
    if attempt.algorithm.is_compiled:
        plainly = TimeLimit(seconds / 3, rounds)
        if fault := _difference(first, lambda: attempt.play(plainly, plain=True)):
            raise UserError(
                f"{_title(attempt)} does not compile to what it says: when seed {attempt.number} "
                f"is played as plain Python, {fault}. Numba and Python differ over such things as "
                "a negative power of an integer array, math.log(0), and ties between sums of "
                "floats. Find the line with graphbandits.simulate(..., debug=True), or write the "
                "algorithm as a class."
            )
    return limit.spent / rounds


def leaves_state(attempt: Attempt) -> bool:
    """Whether one run of the algorithm's Python changes what the next would do."""
    try:
        player = attempt.algorithm.fresh()
        first = attempt.play(TimeLimit(SECONDS / 5), player)
    except Exception:
        return False
    return bool(_difference(first, lambda: attempt.play(TimeLimit(SECONDS / 5), player)))


def first_difference(played: Run, regret: Floats) -> int | None:
    """The first recorded round, of those that both have, at which the regret differs."""
    shared = min(len(played.regret), len(regret))
    places = np.flatnonzero(played.regret[:shared] != regret[:shared])
    return int(played.t[places[0]]) if len(places) else None


def each_kind_first(items: Iterable[Item], kind: Callable[[Item], Hashable]) -> list[Item]:
    """The first item of each kind, then the second of each, and so on."""
    groups = grouped(items, lambda item: hash(kind(item)))
    return [group[n] for n in range(max(map(len, groups))) for group in groups if n < len(group)]


def while_time_lasts(items: Sequence[Item], at_least: int = 1) -> Iterator[Item]:
    """The clock starts after the first item, which may have had to compile."""
    yield items[0]
    ending = time.monotonic() + SECONDS * (1 - 1 / len(items)) / 2
    for place, item in enumerate(items[1:], start=1):
        if place >= at_least and time.monotonic() > ending:
            return
        yield item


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


@contextmanager
def _silenced() -> Iterator[None]:
    """What an algorithm prints belongs with its real runs. Our own notices still get through."""
    said = len(SAID)
    try:
        with (
            ONE_AT_A_TIME,
            Path(os.devnull).open("w", encoding="utf-8") as nowhere,
            redirect_stdout(nowhere),
            redirect_stderr(nowhere),
            warnings.catch_warnings(action="ignore"),
        ):
            yield
    finally:
        for notice in SAID[said:]:
            print(notice, file=sys.stderr)
