"""Lays an instance out as the state of a run."""

import numpy as np

from graphbandits.common.arrays import Floats, Int32s, Ints
from graphbandits.engine.draws import BINOMIAL_SCRATCH, address_of
from graphbandits.engine.lanes import BLOCK
from graphbandits.engine.rewards import model_code
from graphbandits.engine.state import ARM, FAR_OFF, TREES, Bandit, new_bandit
from graphbandits.engine.tree import tree_storage
from graphbandits.problems.adjacency import BitRows, Graph, Slices
from graphbandits.problems.instance import Instance, Seed

_LEVELS = 64  # of deadlines
_NONE = np.empty(0, np.int32)


def start(
    instance: Instance,
    labels: Ints,
    seed: Seed,
    algorithm_stream: np.random.Generator,
    table: Floats | None,
    record: tuple[Ints, Floats, Int32s],
) -> Bandit:
    """`table` is as for `run`. `record` holds the checkpoints, and room for the curve and pulls."""
    graph, size, model, setting = instance.graph, len(labels), instance.rewards, instance.setting
    order = graph.order if isinstance(graph, Slices) else np.arange(size)
    positions = np.empty(size, np.int32)
    positions[labels[order]] = np.arange(size)
    arms = np.zeros(size, ARM)
    arms["true_mean"], arms["label"] = instance.means[order], labels[order]
    arms["expiry"], blocks = FAR_OFF, np.zeros(size // BLOCK + 1 + BLOCK, np.int16)
    table = np.empty(0) if table is None else table
    rewards, edges = seed.stream("rewards"), seed.stream("edges")
    chances = np.empty(0) if isinstance(graph, Slices) or graph.chances is None else graph.chances
    # None of these costs any memory until it is used.
    by_arm = [np.zeros(size, kind) for kind in (np.int64, np.int64, np.int32, float)]
    lists = [np.empty(size + _LEVELS, np.int32) for _ in range(2)]
    table = table[order].ravel() if table.ndim == 2 else table
    arrived = min(setting.arms_by(1), size) if setting.ballooning else size
    bandit = new_bandit(
        (arms, positions, arrived, instance.means[:arrived].max()),
        (np.full(size + BLOCK, FAR_OFF, np.int16), blocks, blocks.copy()),
        (setting.ballooning, setting.every, setting.batch),
        _neighbourhoods(graph),
        _observers(graph),
        (float(instance.edge_probability), chances, address_of(edges), int(edges.integers(2**62))),
        (model_code(model.kind), model.in_unit_interval, float(model.subgaussian)),
        (table, address_of(rewards), int(rewards.integers(2**62)), np.zeros(BINOMIAL_SCRATCH)),
        record,
        (*by_arm, *lists),  # type: ignore[arg-type]
        tree_storage(size, TREES),
        (algorithm_stream, address_of(algorithm_stream)),
    )
    bandit.__dict__["kept"] = rewards, edges
    return bandit


def _neighbourhoods(graph: Graph) -> tuple[Ints, Ints, Int32s, Int32s]:
    if isinstance(graph, Slices):
        return graph.starts, graph.stops, _NONE, _NONE
    starts, stops = graph.offsets[:-1], graph.offsets[1:]
    if isinstance(graph, BitRows):
        return starts, stops, np.empty(stops[-1], np.int32), graph.rows.ravel()
    return starts, stops, graph.edges, _NONE


def _observers(graph: Graph) -> tuple[Ints, Int32s]:
    if isinstance(graph, Slices) or not graph.directed:
        return np.empty(0, np.int64), _NONE
    inwards = graph.reversed()
    return inwards.offsets, inwards.edges
