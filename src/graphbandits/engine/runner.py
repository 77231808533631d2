"""Runs one algorithm on one instance."""

import random
import threading
import time
from collections.abc import Callable, Iterator, Mapping
from concurrent.futures import Future
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import numba
import numpy as np

from graphbandits.common.arrays import Floats, Int32s, Ints
from graphbandits.compiling.checked import bounds_checks
from graphbandits.compiling.decorators import unchecked
from graphbandits.engine.algorithm import Algorithm, Number
from graphbandits.engine.failures import compile_failure, prepare_failure, run_failure
from graphbandits.engine.lanes import WIDTH
from graphbandits.engine.rewards import model_code
from graphbandits.engine.state import ARM, FAR_OFF, Bandit, new_bandit
from graphbandits.engine.verbs import VerbError, progress, withdraw_arms
from graphbandits.problems.adjacency import Slices
from graphbandits.problems.instance import Instance, Seed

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
    t = checkpoints(horizon)
    curve, pulls = np.empty(2 * len(t)), np.empty(horizon if keep_pulls else 0, np.int32)
    labels = instance.labels(seed)
    by_label = np.empty(len(labels), np.int64)
    by_label[labels] = np.arange(len(labels))
    arguments: list[object] = list(algorithm.arguments(parameters, horizon).values())
    seconds = -time.process_time()
    if algorithm.prepare:
        adjacency = instance.graph.matrix()[by_label][:, by_label].sorted_indices()
        try:
            with _global_generators_seeded(seed), bounds_checks():
                arguments.insert(0, algorithm.call(algorithm.prepare, adjacency))
        except Exception as error:
            raise prepare_failure(algorithm, error) from error

    seconds += time.process_time()

    with algorithm.compiling() as copy:
        bandit = _start(instance, labels, seed, table, (t, curve, pulls))
        _compile_for(bandit, progress, withdraw_arms)
        _compile_for(0, _seed_compiled_generators)
        try:
            if not debug:
                copy.compile(bandit, *arguments)
        except Exception as error:
            raise compile_failure(algorithm, error) from error

    def play(function: Callable[..., None]) -> None:
        with _global_generators_seeded(seed):
            function(bandit, *arguments)

    seconds -= time.process_time()
    try:
        if debug:
            with bounds_checks():
                algorithm.call(play, algorithm.function)
        else:
            algorithm.call(_interruptibly, partial(play, copy.function), bandit)
        if progress(bandit)[0] < horizon:
            raise VerbError(f"too few pulls: it returned, but the horizon is {horizon:,}")
    except Exception as error:
        played, arrived, _ = progress(bandit)
        if not debug and played * arrived < _SHORT:
            # Compiled code leaves no traceback. The same run, uncompiled, names the line.
            run(algorithm, parameters, instance, horizon, seed, debug=True, table=table)
        raise run_failure(algorithm, bandit, error) from error
    seconds += time.process_time()
    return Run(t, curve[::2], curve[1::2] / t, seconds, by_label[pulls])


def _compile_for(argument: object, *functions: Any) -> None:
    for function in functions:
        if not function.signatures:
            function.compile((numba.typeof(argument),))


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
            withdraw_arms(bandit)


@contextmanager
def _global_generators_seeded(seed: Seed) -> Iterator[None]:
    """An algorithm that calls `np.random` or `random` must be repeatable too."""
    number = int(seed.stream("globals").integers(2**32))
    numpy_state, python_state = np.random.get_state(), random.getstate()
    _seed_compiled_generators(number)
    np.random.seed(number)
    random.seed(number ^ 1)
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


@unchecked
def _seed_compiled_generators(number: int) -> None:
    np.random.seed(number)
    random.seed(number ^ 1)


def _start(
    instance: Instance,
    labels: Ints,
    seed: Seed,
    table: Floats | None,
    record: tuple[Ints, Floats, Int32s],
) -> Bandit:
    graph, size, model = instance.graph, len(labels), instance.rewards
    if isinstance(graph, Slices):
        order, layout = graph.order, (graph.starts, graph.stops, np.empty(0, np.int32))
    else:
        order, layout = np.arange(size), (graph.offsets[:-1], graph.offsets[1:], graph.edges)
    positions = np.empty(size, np.int32)
    positions[labels[order]] = np.arange(size)
    arms = np.zeros(size, ARM)
    arms["true_mean"], arms["label"] = instance.means[order], labels[order]
    countdowns = np.full(size + WIDTH, FAR_OFF, np.int16)
    if table is None:
        table = np.empty(0)
    stream = seed.stream("rewards")
    return new_bandit(
        (arms, countdowns, positions, np.zeros(size, np.int64)),
        layout,
        (model_code(model.kind), model.in_unit_interval, float(model.subgaussian)),
        (table[order].ravel() if table.ndim == 2 else table, stream, int(stream.integers(2**63))),
        record,
        seed.stream("algorithm"),
        instance.ballooning,
    )
