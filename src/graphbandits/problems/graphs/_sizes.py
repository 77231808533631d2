"""Finds how large a NetworkX generator's graph is, without risk to the machine.

A worker process builds the graph once, and is ended if it takes too much memory or time.
"""

import json
import math
import os
from collections.abc import Callable, Mapping
from concurrent.futures import BrokenExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from typing import Any

import psutil

from graphbandits.common.limits import LIMITS, check_size
from graphbandits.common.workers import worker_pool
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import numbered_nodes
from graphbandits.problems.graphs._networkx import generate

MOST_BYTES = 200 * LIMITS["edges from NetworkX"]  # which is about what NetworkX takes for those
MOST_SECONDS = 300  # of CPU time
# Edges by formula, exactly or from below, so that a request far over the limit is refused at once.
_EDGES: dict[tuple[str, ...], Callable[..., float]] = {
    ("complete_graph",): lambda n, **_: n * (n - 1) / 2,
    ("gnp_random_graph", "fast_gnp_random_graph", "erdos_renyi_graph", "binomial_graph"): (
        lambda n, p, **_: min(p, 1) * n * (n - 1) / 2
    ),
    ("barabasi_albert_graph",): lambda n, m, **_: (n - m) * m,
    ("watts_strogatz_graph",): lambda n, k, **_: n * (k // 2),
    ("random_regular_graph",): lambda n, d, **_: n * d / 2,
    ("gnm_random_graph", "dense_gnm_random_graph"): lambda n, m, **_: min(m, n * (n - 1) / 2),
    ("complete_bipartite_graph",): lambda n1, n2, **_: n1 * n2,
    ("grid_2d_graph",): lambda m, n, **_: 2 * m * n - m - n,
    ("grid_graph",): lambda dim, **_: sum(math.prod(dim) / side * (side - 1) for side in dim),
    ("hypercube_graph",): lambda n, **_: n * _power(2, n - 1),
    ("binomial_tree",): lambda n, **_: _power(2, n) - 1,
    ("balanced_tree",): lambda r, h, **_: _power(r, h),
    ("dorogovtsev_goltsev_mendes_graph",): lambda n, **_: _power(3, n),
    ("mycielski_graph",): lambda n, **_: _power(3, n - 2),
}


@dataclass(frozen=True)
class Size:
    nodes: int
    edges: int
    directed: bool
    names: list[str]  # of the nodes, if they were asked for


def measured_size(source: str, arguments: Mapping[str, Any], with_names: bool) -> Size:
    """The size of a generator's graph. One that is over the limits is refused."""
    for formula in (formula for sources, formula in _EDGES.items() if source in sources):
        with suppress(
            TypeError, ArithmeticError
        ):  # NetworkX will say what is wrong with the parameters
            check_size("edges from NetworkX", formula(**arguments), roughly=True)
    return _built_under_cap(source, json.dumps(arguments), with_names)


def _power(base: float, exponent: float) -> float:
    return float(base ** min(exponent, 64))  # which is over any limit, and never slow


@cache
def _built_under_cap(source: str, arguments: str, with_names: bool) -> Size:
    pool, worker = _worker()
    if not worker.is_running() or worker.status() == psutil.STATUS_ZOMBIE:
        _worker.cache_clear()
        pool, worker = _worker()
    most_bytes = min(MOST_BYTES, psutil.virtual_memory().available) + worker.memory_info().rss
    most_seconds = MOST_SECONDS + worker.cpu_times().user
    answer = pool.submit(_measure, source, json.loads(arguments), with_names)
    try:
        while wait([answer], timeout=0.02).not_done:
            if worker.memory_info().rss > most_bytes:
                raise MemoryError
            if worker.cpu_times().user > most_seconds:
                raise UserError(
                    f"NetworkX has not built it within the limit of {MOST_SECONDS} seconds. Ask "
                    "for a smaller graph, or build it once and give it as a file."
                )
        return answer.result()
    except (MemoryError, BrokenExecutor, psutil.NoSuchProcess):
        raise UserError(
            f"It takes more memory than is free, or than the limit of {MOST_BYTES / 1e9:g} GB, "
            f"which holds about {LIMITS['edges from NetworkX']:,} edges from NetworkX. Ask for a "
            "smaller graph."
        ) from None
    finally:
        if not answer.done():
            pool.shutdown(kill_workers=True)
            _worker.cache_clear()


@cache
def _worker() -> tuple[Any, psutil.Process]:
    """It is kept for the next graph, since NetworkX is slow to import."""
    pool = worker_pool(1)
    return pool, psutil.Process(pool.submit(os.getpid).result())


def _measure(source: str, arguments: dict[str, Any], with_names: bool) -> Size:
    graph = generate(source, arguments, seed=0)
    check_size("edges from NetworkX", graph.number_of_edges())
    names = [str(node) for node in numbered_nodes(graph)] if with_names else []
    return Size(len(graph), graph.number_of_edges(), graph.is_directed(), names)
