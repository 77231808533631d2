"""Runs one algorithm on one instance."""

import ctypes
import math
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from graphbandits.authoring.algorithm import Algorithm, Player
from graphbandits.authoring.briefing import Briefing
from graphbandits.authoring.classes import ClassAlgorithm
from graphbandits.authoring.failures import (
    compile_failure,
    prepare_failure,
    run_failure,
    say_python_is_needed,
)
from graphbandits.authoring.seeding import global_generators_seeded, seed_compiled_code
from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.checked import bounds_checks
from graphbandits.compiling.decorators import compile_for
from graphbandits.compiling.numba_internals.dispatchers import wait_for_compiler
from graphbandits.compiling.numba_internals.integers import NeedsPython
from graphbandits.compiling.numba_internals.linking import Routine
from graphbandits.engine.graph_verbs import weakly_dominating_set
from graphbandits.engine.records import by_checkpoint
from graphbandits.engine.starting import Log, give_stream, start
from graphbandits.engine.state import Bandit, VerbError
from graphbandits.engine.verbs import abandon, progress, pull_and_observe
from graphbandits.errors import UserError
from graphbandits.problems.covers import smallest_weakly_dominating_set
from graphbandits.problems.instance import Instance, Seed
from graphbandits.simulation.regret import with_changing_means

_SHORT = 10**6  # rounds times arms that can be played again uncompiled in a few seconds
_POLL_SECONDS, _GRACE_SECONDS = 0.005, 0.5

Until = Callable[[int], bool]  # given the number of rounds played, whether to stop early
OnStart = Callable[[Bandit], None]


@dataclass(frozen=True)
class Run:
    t: Ints
    # At each of those rounds: "regret", "best_share" (of the pulls so far, those that went to a
    # best arm), and the algorithm's own records.
    metrics: dict[str, Floats]
    seconds: float  # of CPU time, without compiling
    pulls: Ints  # as indices into the instance's means; empty unless they were needed

    @property
    def regret(self) -> Floats:
        return self.metrics["regret"]


def run(
    algorithm: Algorithm,
    parameters: Mapping[str, Any],
    instance: Instance,
    horizon: int,
    seed: Seed,
    *,
    keep_pulls: bool = False,
    plain: bool = False,
    fed: Floats | None = None,
    until: Until | None = None,
    on_start: OnStart | None = None,
) -> Run:
    """Play `horizon` rounds.

    Args:
        keep_pulls: whether to record every pull.
        plain: whether to run a compiled algorithm's own code as plain Python.
        fed: for tests: `fed[arm, k]` replaces the arm's k-th reward. For correlated rewards
            `fed[t]` replaces round t's uniform number.
        until: if given, it may stop the run early. The result then holds the rounds played.
        on_start: if given, the run is handed to it and is played in the calling thread. The caller
            then sees to Ctrl-C, by calling `abandon` from another thread.
    """
    arguments = algorithm.arguments(parameters, horizon)
    arms = len(instance.means)
    degree = 2 ** round(math.log2(max(instance.graph.entries / arms, 1)))
    briefing = Briefing(arguments, arms, horizon, instance.setting, instance.traits, degree=degree)
    algorithm.refuse_unfit(briefing)
    labels = instance.labels(seed)
    matrix = _matrix(instance, labels) if algorithm.takes_matrix else None
    started = time.thread_time()
    briefing = _prepared(algorithm, briefing, matrix, seed)
    weak_set = np.empty(0, np.int64)
    if not instance.graph.self_loops and algorithm.calls(weakly_dominating_set):
        weak_set = smallest_weakly_dominating_set(_matrix(instance, labels))
    seconds = time.thread_time() - started

    log = Log.blank(horizon, keep_pulls or bool(instance.against), algorithm.records)
    keeps_squares = algorithm.takes_variance
    bandit = start(instance, labels, seed, log, fed, keeps_squares, weak_set)
    if algorithm.draws_at_random:
        give_stream(bandit, seed.stream("algorithm"))
    if on_start:
        on_start(bandit)

    def as_python() -> Run:
        options: Any = {"keep_pulls": keep_pulls, "fed": fed, "until": until, "plain": True}
        return run(algorithm, parameters, instance, horizon, seed, on_start=on_start, **options)

    if isinstance(algorithm, ClassAlgorithm):
        played, spent = _play_class(algorithm, bandit, briefing, matrix, seed, until)
    else:
        try:
            player = algorithm.player(bandit, briefing, plain)
        except Exception as error:
            raise compile_failure(algorithm, error) from error
        play = partial(
            _play_function, player, bandit, horizon, None if algorithm.is_built_in else seed
        )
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
    return _finished(algorithm, instance, labels, log, played, seconds + spent)


def _finished(
    algorithm: Algorithm, instance: Instance, labels: Ints, log: Log, played: int, seconds: float
) -> Run:
    """Read the log of a run, of which so many rounds were played."""
    t = log.checkpoints[log.checkpoints <= played]
    pulls = _nodes(labels)[log.pulls[:played]]
    if instance.against:
        regret, best_pulls = with_changing_means(instance, pulls, t)
    else:
        regret, best_pulls = log.curve[: 2 * len(t)].reshape(-1, 2).T
    metrics = {"regret": regret, "best_share": best_pulls / t}
    settled = len(t) if played == log.checkpoints[-1] else (t < played).sum()
    metrics |= {k: v[:settled] for k, v in by_checkpoint(log.records, algorithm.records).items()}
    return Run(t, metrics, seconds, pulls)


def _nodes(labels: Ints) -> Ints:
    """For each label, the arm's place in the instance."""
    nodes = np.empty_like(labels)
    nodes[labels] = np.arange(len(labels))
    return nodes


def _matrix(instance: Instance, labels: Ints) -> Any:
    """The adjacency matrix, by label."""
    nodes = _nodes(labels)
    return instance.graph.matrix()[nodes][:, nodes].sorted_indices()


def _prepared(algorithm: Algorithm, briefing: Briefing, matrix: Any, seed: Seed) -> Briefing:
    """With what `prepare` returns as the first argument."""
    if algorithm.prepare is None:
        return briefing
    if algorithm.is_built_in:
        prepared = algorithm.prepare(matrix)
    else:
        try:
            with global_generators_seeded(seed), bounds_checks():
                prepared = algorithm.call(algorithm.prepare, matrix)
        except UserError:
            raise
        except Exception as error:
            raise prepare_failure(algorithm, error) from error
    return replace(briefing, arguments={"": prepared, **briefing.arguments})


def _play_class(
    algorithm: ClassAlgorithm,
    bandit: Bandit,
    briefing: Briefing,
    matrix: Any,
    seed: Seed,
    until: Until | None,
) -> tuple[int, float]:
    """Return the rounds played and the CPU seconds. An error keeps the class's own traceback."""
    compile_for(pull_and_observe, bandit, 0)
    with global_generators_seeded(seed), bounds_checks():
        started = time.process_time() - Routine.preparing.seconds
        algorithm.call(algorithm.play, bandit, briefing, matrix, seed.stream("algorithm"), until)
        seconds = time.process_time() - Routine.preparing.seconds - started
    return progress(bandit)[0], seconds


def _play_function(player: Player, bandit: Bandit, horizon: int, seed: Seed | None) -> float:
    """Return the CPU seconds. `seed` is for the global generators, which no built-in one uses."""
    if seed:
        seed_compiled_code(seed)
    started = time.thread_time() - Routine.preparing.seconds
    player(bandit)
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
