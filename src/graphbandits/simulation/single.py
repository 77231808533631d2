"""One run that Python asks for, with the trial of a user's algorithm around it."""

import time
from contextlib import suppress
from dataclasses import dataclass, field

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.common.digests import digest
from graphbandits.simulation.runner import Run
from graphbandits.simulation.traces import without_trace
from graphbandits.simulation.trial import SECONDS, Attempt, leaves_state, try_attempt


@dataclass
class _History:
    """What the trials of one algorithm have shown, so that a loop of calls does not repeat them."""

    algorithm: Algorithm  # it keeps alive the objects whose ids are in the key
    passed: set[str] = field(default_factory=set)
    seconds: float = 0.0
    leaves_state: bool = False


_histories: dict[str, _History] = {}


def run_once(attempt: Attempt, keep_pulls: bool, debug: bool) -> Run:
    """Play one run, and try a user's algorithm if it has not passed with these parameters."""
    algorithm, cell = attempt.algorithm, attempt.cell
    if algorithm.is_built_in or debug:
        return attempt.run(keep_pulls=keep_pulls, plain=debug)
    history = _histories.setdefault(_version(algorithm), _History(algorithm))
    situation = repr([cell.policy.parameters, cell.problem.horizon])
    is_tried = situation not in history.passed and history.seconds < 2 * SECONDS
    if is_tried and algorithm.runs_python:
        history.leaves_state |= leaves_state(attempt)
    if history.leaves_state:
        result = attempt.fresh().run(keep_pulls=keep_pulls)
    elif algorithm.runs_python and not algorithm.code:
        result = _by_itself(attempt, keep_pulls)
    else:
        result = attempt.run(keep_pulls=keep_pulls)
    if is_tried:  # afterwards, so that a run's own errors and output come first
        started = time.monotonic()
        try_attempt(attempt, SECONDS)
        history.seconds += time.monotonic() - started
        history.passed.add(situation)
    return result


def _by_itself(attempt: Attempt, keep_pulls: bool) -> Run:
    """Python that the caller handed over plays itself, so that it can report, as through a list.

    Once a run has changed it in any way, the result comes from a copy of it as it was before.
    """
    from graphbandits.authoring.snapshots import has_leftovers, note_use

    python, before = attempt.algorithm.python, attempt.algorithm.snapshot
    try:
        if not has_leftovers(python):
            return attempt.run(keep_pulls=keep_pulls)
        with without_trace():
            result = attempt.fresh().run(keep_pulls=keep_pulls)
        with suppress(Exception):
            attempt.run()
        return result
    finally:
        note_use(python, before)


def _version(algorithm: Algorithm) -> str:
    return digest(
        algorithm.name,
        algorithm.code.fingerprint if algorithm.code else algorithm.digest,
        algorithm.compiled_copy.key if algorithm.is_compiled else "",
    )
