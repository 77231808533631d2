"""Runs one algorithm on one instance."""

import ctypes
import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.briefing import Briefing
from graphbandits.authoring.classes import ClassAlgorithm
from graphbandits.authoring.failures import (
    compile_failure,
    prepare_failure,
    run_failure,
    say_python_is_needed,
)
from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.checked import bounds_checks
from graphbandits.compiling.decorators import compile_for, unchecked
from graphbandits.compiling.numba_internals.dispatchers import wait_for_compiler
from graphbandits.compiling.numba_internals.integers import NeedsPython
from graphbandits.compiling.numba_internals.linking import Routine
from graphbandits.engine.starting import start
from graphbandits.engine.state import Bandit, VerbError
from graphbandits.engine.verbs import abandon, progress, pull_and_observe
from graphbandits.errors import UserError
from graphbandits.problems.cell import SIDE_OBSERVATIONS, own_parameters
from graphbandits.problems.instance import Instance, Seed
from graphbandits.provenance.user_code import ONE_AT_A_TIME

_SHORT = 10**6  # rounds times arms that can be played again uncompiled in a few seconds
_POLL_SECONDS, _GRACE_SECONDS = 0.005, 0.5

Until = Callable[[int], bool]  # given the number of rounds played, whether to stop early
OnStart = Callable[[Bandit], None]


@dataclass(frozen=True)
class Run:
    t: Ints
    regret: Floats
    best_share: Floats  # of the pulls so far, those that went to a best arm
    seconds: float  # of CPU time, without compiling
    pulls: Ints  # as indices into the instance's means; empty unless they were asked for


@lru_cache
def checkpoints(horizon: int) -> Ints:
    """The rounds at which regret is recorded: enough for a linear and for a log axis."""
    rounds = np.r_[np.geomspace(1, horizon, 150), np.linspace(0, horizon, 201)]
    return np.unique(np.round(rounds).clip(1).astype(np.int64))


def run(
    algorithm: Algorithm,
    parameters: Mapping[str, Any],
    instance: Instance,
    horizon: int,
    seed: Seed,
    *,
    keep_pulls: bool = False,
    plain: bool = False,
    table: Floats | None = None,
    until: Until | None = None,
    on_start: OnStart | None = None,
) -> Run:
    """Play `horizon` rounds.

    Args:
        keep_pulls: whether to record every pull.
        plain: whether to run a compiled algorithm's own code as plain Python.
        table: if given, `table[arm, k]` replaces the arm's k-th reward. For correlated rewards
            `table[t]` replaces round t's uniform number.
        until: if given, it may stop the run early. The result then holds the rounds played.
        on_start: if given, the run is handed to it and is played in the calling thread. The caller
            then sees to Ctrl-C, by calling `abandon` from another thread.
    """
    if not parameters.get(SIDE_OBSERVATIONS, True):
        instance = instance.without_edges()
    t, labels = checkpoints(horizon), instance.labels(seed)
    curve, pulls = np.empty(2 * len(t)), np.empty(horizon if keep_pulls else 0, np.int32)
    by_label = np.empty(len(labels), np.int64)
    by_label[labels] = np.arange(len(labels))
    briefing = _briefing(algorithm, parameters, instance, horizon, seed, by_label)
    started = time.thread_time()
    briefing = _prepared(algorithm, briefing, seed)
    seconds = time.thread_time() - started
    bandit = start(instance, labels, seed, briefing.stream, table, (t, curve, pulls))
    if on_start:
        on_start(bandit)

    def as_python() -> Run:
        options: Any = {"keep_pulls": keep_pulls, "table": table, "until": until, "plain": True}
        return run(algorithm, parameters, instance, horizon, seed, on_start=on_start, **options)

    if isinstance(algorithm, ClassAlgorithm):
        played, spent = _play_class(algorithm, bandit, briefing, seed, until)
    else:
        try:
            player = algorithm.player(bandit, briefing, plain)
        except Exception as error:
            raise compile_failure(algorithm, error) from error
        play = partial(_play_function, player, bandit, horizon, seed)
        in_this_thread = on_start or (plain and until is None)  # where a debugger expects it
        try:
            played, spent = (
                (horizon, play()) if in_this_thread else _in_a_thread(play, bandit, until)
            )
        except Exception as error:
            if isinstance(error, NeedsPython) and not plain:
                say_python_is_needed(algorithm)
                return as_python()
            played, arrived, _ = progress(bandit)
            if not plain and played * arrived < _SHORT:
                as_python()  # compiled code leaves no traceback, but this names the line
            raise run_failure(algorithm, bandit, error) from error
    t = t[t <= played]
    regret, best_pulls = curve[: 2 * len(t)].reshape(-1, 2).T
    return Run(t, regret, best_pulls / t, seconds + spent, by_label[pulls[:played]])


def _briefing(
    algorithm: Algorithm,
    parameters: Mapping[str, Any],
    instance: Instance,
    horizon: int,
    seed: Seed,
    by_label: Ints,
) -> Briefing:
    matrix = None
    if algorithm.takes_matrix:
        matrix = instance.graph.matrix()[by_label][:, by_label].sorted_indices()
    return Briefing(
        algorithm.arguments(own_parameters(parameters), horizon),
        len(by_label),
        horizon,
        instance.setting,
        instance.rewards,
        directed=instance.graph.directed,
        changing=not instance.is_fixed,
        matrix=matrix,
        stream=seed.stream("algorithm"),
    )


def _prepared(algorithm: Algorithm, briefing: Briefing, seed: Seed) -> Briefing:
    """With what `prepare` returns as the first argument."""
    if algorithm.prepare is None:
        return briefing
    if algorithm.is_built_in:
        prepared = algorithm.prepare(briefing.matrix)
    else:
        try:
            with _global_generators_seeded(seed), bounds_checks():
                prepared = algorithm.call(algorithm.prepare, briefing.matrix)
        except UserError:
            raise
        except Exception as error:
            raise prepare_failure(algorithm, error) from error
    return replace(briefing, arguments={"": prepared, **briefing.arguments})


def _play_class(
    algorithm: ClassAlgorithm, bandit: Bandit, briefing: Briefing, seed: Seed, until: Until | None
) -> tuple[int, float]:
    """Return the rounds played and the CPU seconds. An error keeps the class's own traceback."""
    compile_for(pull_and_observe, bandit, 0)
    with _global_generators_seeded(seed), bounds_checks():
        started = time.process_time() - Routine.preparing.seconds
        algorithm.call(algorithm.play, bandit, briefing, until)
        seconds = time.process_time() - Routine.preparing.seconds - started
    return progress(bandit)[0], seconds


def _play_function(player: Callable[[], None], bandit: Bandit, horizon: int, seed: Seed) -> float:
    """Return the CPU seconds."""
    _seed_numba(_global_seed(seed))
    started = time.thread_time() - Routine.preparing.seconds
    player()
    if progress(bandit)[0] < horizon:
        raise VerbError(f"too few pulls: it returned, but the horizon is {horizon:,}")
    return time.thread_time() - Routine.preparing.seconds - started


def _in_a_thread(
    play: Callable[[], float], bandit: Bandit, until: Until | None
) -> tuple[int, float]:
    """Compiled code never looks at signals. So it gets a thread, and this one waits for Ctrl-C."""
    outcome: Future[float] = Future()

    def in_thread() -> None:
        try:
            outcome.set_result(play())
        except BaseException as error:
            outcome.set_exception(error)

    compile_for(abandon, bandit)
    thread = threading.Thread(target=in_thread, daemon=True)
    try:
        thread.start()
        while until and wait([outcome], _POLL_SECONDS).not_done:
            if until(played := progress(bandit)[0]):
                _stop(thread, bandit)
                return played, np.nan
        seconds = outcome.result()
        return progress(bandit)[0], seconds
    finally:
        abandon(bandit)


def _stop(thread: threading.Thread, bandit: Bandit) -> None:
    """The thread ends at its next pull. Plain Python that takes long over that is interrupted."""
    abandon(bandit)
    wait_for_compiler()
    thread.join(_GRACE_SECONDS)
    if thread.is_alive():
        ending = ctypes.py_object(SystemExit)
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread.ident or 0), ending)


def _global_seed(seed: Seed) -> int:
    return int(seed.stream("globals").integers(2**32))


@contextmanager
def _global_generators_seeded(seed: Seed) -> Iterator[None]:
    """Plain Python that calls `np.random` or `random` must be repeatable too."""
    number = _global_seed(seed)
    with ONE_AT_A_TIME:
        numpy_state, python_state = np.random.get_state(), random.getstate()
        _seed_numba(number)
        np.random.seed(number)
        random.seed(number ^ 1)
        try:
            yield
        finally:
            np.random.set_state(numpy_state)
            random.setstate(python_state)


@unchecked
def _seed_numba(number: int) -> None:
    """Numba has these two generators for each thread."""
    np.random.seed(number)
    random.seed(number ^ 1)
