"""Finds how large a NetworkX generator's graph is, without risk to the machine.

A child process tries the generator with its whole-number arguments scaled down, at growing scales.
If the graph stays small, the last trial is the real one. If not, the growth over the last three
trials predicts the size. The child's memory is capped, and so is the time for each scaled trial.
"""

import atexit
import json
import math
import resource
import signal
import subprocess
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from functools import cache
from typing import Any

import numpy as np

from graphbandits.common.limits import check_size
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import numbered_nodes
from graphbandits.problems.graphs._networkx import generate

_ENOUGH = 30_000  # nodes and edges in a trial, from which the growth can be judged
_SECONDS = 2  # of CPU time for a scaled trial
_SPARE_BYTES, _BYTES_PER_ITEM = 500e6, 1000


@dataclass(frozen=True)
class Size:
    nodes: int
    edges: float
    directed: bool
    names: list[str] = field(default_factory=list)  # of the nodes, if they were asked for


def trial_size(source: str, arguments: Mapping[str, Any], with_names: bool) -> Size:
    """The size of a generator's graph. One that is over the limits is refused."""
    answer = _ask(json.dumps([source, arguments, with_names]))
    if isinstance(answer, str):
        raise UserError(answer)
    return Size(**answer)


@cache
def _ask(question: str) -> Any:
    child: Any = _child()
    child.stdin.write(question + "\n")
    child.stdin.flush()
    if answer := child.stdout.readline():
        return json.loads(answer)
    _child.cache_clear()
    return "NetworkX ran out of memory while building it. Ask for a smaller graph."


@cache
def _child() -> subprocess.Popen[str]:
    command = [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"]
    child = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
    atexit.register(child.communicate)
    return child


def _serve() -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    answers, sys.stdout = sys.stdout, sys.stderr
    for question in sys.stdin:
        try:
            answer: Any = asdict(_measure(*json.loads(question)))
        except UserError as error:
            answer = str(error)
        except MemoryError:
            answer = "It takes far more memory than its smaller versions suggest. Ask for less."
        print(json.dumps(answer), file=answers, flush=True)


def _measure(source: str, arguments: dict[str, Any], with_names: bool) -> Size:
    trials = list(_trials(source, arguments))
    nodes, edges = _predicted(trials)
    check_size("edges from NetworkX", edges, roughly=True)
    check_size("arms", nodes, roughly=True)
    counts_nodes = trials and all(size.nodes == scaled.get("n") for _, scaled, size in trials[-2:])
    if counts_nodes and nodes + edges > 3 * _ENOUGH and not with_names:
        return Size(arguments["n"], edges, trials[-1][2].directed)
    with _capped(_SPARE_BYTES + _BYTES_PER_ITEM * (nodes + edges), seconds=0):
        graph = generate(source, arguments, seed=0)
    check_size("edges from NetworkX", graph.number_of_edges())
    names = [str(node) for node in numbered_nodes(graph)] if with_names else []
    return Size(len(graph), graph.number_of_edges(), graph.is_directed(), names)


def _trials(source: str, arguments: dict[str, Any]) -> Iterator[tuple[float, dict[str, Any], Size]]:
    """The scale, the arguments and the size of each smaller version that NetworkX accepts."""
    largest = max(_whole_numbers([v for k, v in arguments.items() if k != "seed"]), default=0)
    top = 2
    while top < largest:
        scale = top / largest
        scaled = {k: v if k == "seed" else _scaled(v, scale) for k, v in arguments.items()}
        top = max(top + 1, int(top * 1.25))
        try:
            with _capped(_SPARE_BYTES, _SECONDS):
                graph = generate(source, scaled, seed=0)
        except UserError:
            continue
        except (MemoryError, _OutOfTime):
            return
        yield scale, scaled, Size(len(graph), graph.number_of_edges(), graph.is_directed())
        if len(graph) + graph.number_of_edges() > _ENOUGH:
            return


def _predicted(trials: list[tuple[float, dict[str, Any], Size]]) -> tuple[float, float]:
    """The nodes and the edges at full scale."""
    if len(trials) < 3:
        return 0, 0
    scales, _, sizes = zip(*trials[-3:], strict=True)
    nodes = _at_full_scale(scales, [size.nodes for size in sizes])
    return nodes, min(_at_full_scale(scales, [size.edges for size in sizes]), nodes**2)


def _at_full_scale(scales: Sequence[float], counts: Sequence[float]) -> float:
    """Continue the counts as a power of the scale, or exponentially if it is high and rising."""
    logs = np.log1p(counts)
    before, power = np.diff(logs) / np.diff(np.log(scales))
    if power > max(4, 1.05 * before):
        growth = (logs[2] - logs[1]) / (scales[2] - scales[1]) * (1 - scales[2])
    else:
        growth = -max(power, 1) * math.log(scales[2])
    return counts[2] * math.exp(min(growth, 100))


def _whole_numbers(value: Any) -> Iterator[int]:
    if isinstance(value, list):
        for item in value:
            yield from _whole_numbers(item)
    elif type(value) is int:
        yield value


def _scaled(value: Any, scale: float) -> Any:
    if isinstance(value, list):
        return [_scaled(item, scale) for item in value]
    return max(round(value * scale), min(value, 2)) if type(value) is int else value


class _OutOfTime(BaseException):
    pass


@contextmanager
def _capped(more_bytes: float, seconds: float) -> Iterator[None]:
    """Allow so much more memory, where the system can cap it, and CPU time, unless that is 0."""

    def stop(*_: object) -> None:
        raise _OutOfTime

    usual = resource.getrlimit(resource.RLIMIT_AS)
    with suppress(OSError, ValueError), open("/proc/self/statm") as usage:  # noqa: PTH123
        used = int(usage.read().split()[0]) * resource.getpagesize()
        resource.setrlimit(resource.RLIMIT_AS, (used + int(more_bytes), usual[1]))
    signal.signal(signal.SIGVTALRM, stop)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        resource.setrlimit(resource.RLIMIT_AS, usual)
