"""Lays an instance out as the state of a run."""

from collections import namedtuple
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any, cast

import numpy as np
from numba.experimental import structref

from graphbandits.common.arrays import Floats, Int16s, Int32s, Ints
from graphbandits.compiling.decorators import unchecked
from graphbandits.compiling.numba_internals.structs import set_fields
from graphbandits.engine.deadlines import LEVELS
from graphbandits.engine.draws import BINOMIAL_SCRATCH, address_of
from graphbandits.engine.lanes import BLOCK
from graphbandits.engine.records import codes_of
from graphbandits.engine.rewards import BY_ROUND, model_code
from graphbandits.engine.state import ARM, BANDIT, FAR_OFF, TREES, Arms, Bandit, arms_by
from graphbandits.engine.tree import Storage, new_tree, tree_storage
from graphbandits.problems.adjacency import BitRows, Graph, Slices
from graphbandits.problems.instance import Instance, Seed

_BLANKS: dict[Any, Any] = {
    int: 0,
    float: 0.0,
    bool: False,
    Floats: np.empty(0),
    Ints: np.empty(0, np.int64),
    Int32s: np.empty(0, np.int32),
    Int16s: np.empty(0, np.int16),
    Arms: np.empty(0, ARM),
}
_DEFAULTS = {
    name: _BLANKS[kind] for name, kind in Bandit.__annotations__.items() if kind in _BLANKS
}
# The numbers and arrays with which a run starts. Those that are not given are 0 or empty.
Fields = cast(Any, namedtuple("Fields", _DEFAULTS, defaults=_DEFAULTS.values()))


@lru_cache
def checkpoints(horizon: int) -> Ints:
    """The rounds at which regret is recorded: enough for a linear and for a log axis."""
    rounds = np.r_[np.geomspace(1, horizon, 150), np.linspace(0, horizon, 201)]
    return np.unique(np.round(rounds).clip(1).astype(np.int64))


@dataclass
class Log:
    """What a run writes down. The fields of `Bandit` with the same names describe it."""

    checkpoints: Ints
    curve: Floats
    pulls: Int32s
    record_codes: Ints
    records: Floats

    @classmethod
    def blank(cls, horizon: int, keep_pulls: bool, records: Sequence[str]) -> "Log":
        t, pulls = checkpoints(horizon), np.empty(horizon if keep_pulls else 0, np.int32)
        room = 2 * len(t)
        return cls(t, np.empty(room), pulls, codes_of(records), np.zeros(room * len(records)))


def start(
    instance: Instance,
    labels: Ints,
    seed: Seed,
    log: Log,
    fed: Floats | None,
    keeps_squares: bool,
    weak_set: Ints,
) -> Bandit:
    """`fed` is as for `run`. NumPy makes the arrays, as Numba is slow to compile that."""
    graph, size, model, setting = instance.graph, len(labels), instance.rewards, instance.setting
    nodes = graph.order if isinstance(graph, Slices) else np.arange(size)
    by_round = instance.rewards_by_round(seed)
    streams = [seed.stream("rewards")]
    changing = {}
    if not instance.is_fixed:
        streams.append(seed.stream("edges"))
        changing = _changing_edges(instance, streams[1])
    fields = Fields(
        horizon=int(log.checkpoints[-1]),
        ballooning=setting.ballooning,
        every=setting.every,
        batch=setting.batch,
        arms=np.zeros(size, ARM),
        positions=np.empty(size, np.int32),
        nodes=nodes,
        weak_set=weak_set,
        model=model_code(model.kind) if by_round is None else BY_ROUND,
        unit_rewards=model.in_unit_interval,
        sigma=float(model.subgaussian),
        by_round=_BLANKS[Floats] if by_round is None else by_round.ravel(),
        fed=_BLANKS[Floats] if fed is None else fed[nodes].ravel() if fed.ndim == 2 else fed,
        squares=np.zeros(size if keeps_squares else 0),
        reward_stream=address_of(streams[0]),
        counter=_key(streams[0]),
        is_dense=16 * graph.entries > size * size,
        may_leap=instance.traits.rewards_may_leap,
        culprit=np.nan,
        **_neighbourhoods(graph),
        **changing,
        **_workspace(size),
        **vars(log),
    )
    bandit = _new_bandit(fields, tree_storage(size, TREES), instance.means, labels)
    bandit.__dict__["streams"] = streams  # the engine has only their addresses
    return bandit


def give_stream(bandit: Bandit, stream: np.random.Generator) -> None:
    """Give the algorithm its generator. That is slow, so one that never draws goes without."""
    _set_stream(bandit, stream, address_of(stream))


def _key(stream: np.random.Generator) -> int:
    """The same as `stream.integers(2**62)`, in a tenth of the time."""
    return stream.bit_generator.random_raw() >> 2


def _neighbourhoods(graph: Graph) -> dict[str, Any]:
    if isinstance(graph, Slices):
        return {"sliced": True, "self_loops": True, "starts": graph.starts, "stops": graph.stops}
    fields = {
        "starts": graph.offsets[:-1],
        "stops": graph.offsets[1:],
        "self_loops": graph.self_loops,
    }
    if isinstance(graph, BitRows):
        return fields | {"edges": np.empty(graph.entries, np.int32), "bits": graph.rows.ravel()}
    if graph.directed:
        inwards = graph.reversed
        fields |= {"directed": True, "in_offsets": inwards.offsets, "in_edges": inwards.edges}
    return fields | {"edges": graph.edges}


def _changing_edges(instance: Instance, stream: np.random.Generator) -> dict[str, Any]:
    chances, size = instance.graph.chances, len(instance.means)
    return {
        "changing": True,
        "edge_probability": float(instance.edge_probability),
        "edge_chances": _BLANKS[Floats] if chances is None else chances,
        "edge_stream": address_of(stream),
        "edge_key": _key(stream),
        "seen": np.zeros(size, np.int32),
        "seen_in": np.zeros(size, np.int64),
    }


def _workspace(size: int) -> dict[str, Any]:
    """None of these arrays costs any memory until it is used."""
    blocks = size // BLOCK + 1 + BLOCK
    return {
        "countdowns": np.empty(size + BLOCK, np.int16),
        "block_countdowns": np.zeros(blocks, np.int16),
        "block_starts": np.zeros(blocks, np.int16),
        "scratch": np.zeros(BINOMIAL_SCRATCH),
        "sampled": np.zeros(size, np.int64),
        "twin_counts": np.empty(size, np.int64),
        "extra_c": np.zeros(size),
        "next_due": np.empty(2 * size + LEVELS, np.int32),
        "previous_due": np.empty(2 * size + LEVELS, np.int32),
    }


@unchecked
def _new_bandit(fields: Any, trees: Storage, means: Floats, labels: Ints) -> Bandit:
    bandit: Bandit = structref.new(BANDIT)
    set_fields(bandit, fields)
    bandit.upper, bandit.lower = new_tree(trees, 0), new_tree(trees, 1)
    bandit.shortlist, bandit.posterior = new_tree(trees, 2), new_tree(trees, 3)
    bandit.moving = new_tree(trees, 4)
    bandit.arrived, bandit.best_mean = arms_by(bandit, 1), -np.inf
    for position in range(len(bandit.countdowns)):
        bandit.countdowns[position] = FAR_OFF
    for position in range(len(means)):
        arm, node = bandit.arms[position], bandit.nodes[position]
        arm.true_mean, arm.label, arm.expiry = means[node], labels[node], FAR_OFF
        bandit.positions[arm.label] = position
        if arm.label < bandit.arrived:
            bandit.best_mean = max(bandit.best_mean, arm.true_mean)
    return bandit


@unchecked
def _set_stream(bandit: Bandit, stream: np.random.Generator, address: int) -> None:
    bandit.algorithm_stream, bandit.posterior_stream = stream, address
