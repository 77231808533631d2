"""Runs one algorithm on one instance."""

import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.checked import bounds_checks
from graphbandits.compiling.decorators import compile_for, unchecked
from graphbandits.compiling.numba_internals.linking import Routine
from graphbandits.engine.algorithm import Algorithm, Number, Stage
from graphbandits.engine.failures import compile_failure, prepare_failure, run_failure
from graphbandits.engine.starting import start
from graphbandits.engine.state import Bandit, VerbError
from graphbandits.engine.verbs import abandon, progress
from graphbandits.problems.cell import SIDE_OBSERVATIONS, own_parameters
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.problem import Problem

_SHORT = 10**6  # rounds times arms that can be played again uncompiled in a few seconds


@dataclass(frozen=True)
class Run:
    t: Ints
    regret: Floats
    best_share: Floats  # of the pulls so far, those that went to a best arm
    seconds: float  # of CPU time, without compiling
    pulls: Ints  # as indices into the instance's means; empty unless they were asked for


def checkpoints(horizon: int) -> Ints:
    """The rounds at which regret is recorded: enough for a linear and for a log axis."""
    rounds = np.r_[np.geomspace(1, horizon, 150), np.linspace(0, horizon, 201)]
    return np.unique(np.round(rounds).clip(1).astype(np.int64))


def stage_of(algorithm: Algorithm, parameters: Mapping[str, Any], problem: Problem) -> Stage:
    """For checks that are made before any run."""
    graph, alone = problem.graph, not parameters.get(SIDE_OBSERVATIONS, True)
    arguments = algorithm.arguments(own_parameters(parameters), problem.horizon)
    edges = (False, False) if alone else (graph.directed, not graph.is_fixed)
    return Stage(arguments, problem.arms, problem.horizon, problem.setting, problem.rewards, *edges)


def run(
    algorithm: Algorithm,
    parameters: Mapping[str, Number],
    instance: Instance,
    horizon: int,
    seed: Seed,
    *,
    keep_pulls: bool = False,
    debug: bool = False,
    table: Floats | None = None,
) -> Run:
    """Play `horizon` rounds.

    `table[arm, k]`, if given, replaces the arm's k-th reward; for correlated rewards `table[t]`
    replaces round t's uniform number. `debug` runs the algorithm's own code uncompiled.
    """
    if not parameters.get(SIDE_OBSERVATIONS, True):
        instance = instance.without_edges()
    t, labels = checkpoints(horizon), instance.labels(seed)
    curve, pulls = np.empty(2 * len(t)), np.empty(horizon if keep_pulls else 0, np.int32)
    by_label = np.empty(len(labels), np.int64)
    by_label[labels] = np.arange(len(labels))
    stage = _stage(algorithm, parameters, instance, horizon, seed, by_label)
    started = time.process_time()
    stage = _prepared(algorithm, stage, seed)
    seconds = time.process_time() - started

    bandit = start(instance, labels, seed, stage.stream, table, (t, curve, pulls))
    compile_for(abandon, bandit)
    compile_for(_seed_numba, 0)
    with algorithm.compiling() as copy:
        try:
            player = algorithm.player(copy, bandit, stage, debug)
        except Exception as error:
            raise compile_failure(algorithm, error) from error

    def play() -> None:
        with _global_generators_seeded(seed):
            player()

    started = _clock()
    try:
        if debug or not algorithm.is_compiled:
            with bounds_checks():
                algorithm.call(play)
        else:
            algorithm.call(_interruptibly, play, bandit)
        if progress(bandit)[0] < horizon:
            raise VerbError(f"too few pulls: it returned, but the horizon is {horizon:,}")
    except Exception as error:
        if not algorithm.is_compiled:  # its own traceback says the most
            raise
        played, arrived, _ = progress(bandit)
        if not debug and played * arrived < _SHORT:
            # Compiled code leaves no traceback. The same run, uncompiled, names the line.
            run(algorithm, parameters, instance, horizon, seed, debug=True, table=table)
        raise run_failure(algorithm, bandit, error) from error
    seconds += _clock() - started
    return Run(t, curve[::2], curve[1::2] / t, seconds, by_label[pulls])


def _clock() -> float:
    """CPU time, less what was spent on compiling in the midst of runs."""
    return time.process_time() - Routine.seconds_preparing


def _stage(
    algorithm: Algorithm,
    parameters: Mapping[str, Any],
    instance: Instance,
    horizon: int,
    seed: Seed,
    by_label: Ints,
) -> Stage:
    matrix = None
    if algorithm.takes_matrix:
        matrix = instance.graph.matrix()[by_label][:, by_label].sorted_indices()
    arguments = algorithm.arguments(own_parameters(parameters), horizon)
    problem = instance.setting, instance.rewards, instance.graph.directed, not instance.is_fixed
    return Stage(arguments, len(by_label), horizon, *problem, matrix, seed.stream("algorithm"))


def _prepared(algorithm: Algorithm, stage: Stage, seed: Seed) -> Stage:
    """With what `prepare` returns as the first argument."""
    if algorithm.prepare is None:
        return stage
    try:
        with _global_generators_seeded(seed), bounds_checks():
            prepared = algorithm.call(algorithm.prepare, stage.matrix)
    except Exception as error:
        raise prepare_failure(algorithm, error) from error
    return replace(stage, arguments={"": prepared, **stage.arguments})


def _interruptibly(play: Callable[[], None], bandit: Bandit) -> None:
    """Compiled code never looks at signals. So it gets a thread, and this one waits for Ctrl-C."""
    outcome: Future[None] = Future()

    def in_thread() -> None:
        try:
            play()
            outcome.set_result(None)
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=in_thread, daemon=True).start()
    try:
        outcome.result()
    finally:
        if not outcome.done():
            abandon(bandit)


@contextmanager
def _global_generators_seeded(seed: Seed) -> Iterator[None]:
    """An algorithm that calls `np.random` or `random` must be repeatable too."""
    number = int(seed.stream("globals").integers(2**32))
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
    np.random.seed(number)
    random.seed(number ^ 1)
