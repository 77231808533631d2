"""One run that Python asks for, with the trial of a user's algorithm around it."""

import time
from dataclasses import dataclass, field

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.common.digests import digest
from graphbandits.simulation.runner import Run, run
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
    """A class that Python handed over plays itself, so that it can report to its caller.

    If a run of it would change the next one, a copy plays in its place.
    """
    algorithm, cell = attempt.algorithm, attempt.cell

    def play(player: Algorithm) -> Run:
        given = cell.policy.parameters, attempt.instance, cell.problem.horizon
        return run(player, *given, cell.seed(attempt.number), keep_pulls=keep_pulls, plain=debug)

    if algorithm.is_built_in or debug:
        return play(algorithm)
    history = _histories.setdefault(_version(algorithm), _History(algorithm))
    situation = repr([cell.policy.parameters, cell.problem.horizon])
    is_tried = situation not in history.passed and history.seconds < 2 * SECONDS
    if is_tried and algorithm.runs_python and not algorithm.code:
        history.leaves_state |= leaves_state(attempt)
    result = play(algorithm.fresh() if history.leaves_state else algorithm)
    if is_tried:  # afterwards, so that a run's own errors and output come first
        started = time.monotonic()
        try_attempt(attempt, SECONDS)
        history.seconds += time.monotonic() - started
        history.passed.add(situation)
    return result


def _version(algorithm: Algorithm) -> str:
    return digest(
        algorithm.name,
        algorithm.code.fingerprint if algorithm.code else algorithm.digest,
        algorithm.compiled_copy.key if algorithm.is_compiled else "",
    )
