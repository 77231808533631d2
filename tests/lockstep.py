"""Plays the engine and a plain transcription on the same rewards, and compares their pulls."""

import networkx as nx
import numpy as np
import plain
from scipy.sparse import csr_array

from graphbandits import algorithms
from graphbandits.authoring.briefing import Briefing
from graphbandits.problems import adjacency as graphs
from graphbandits.problems.covers import smallest_weakly_dominating_set
from graphbandits.problems.graphs._gnp import random_graph
from graphbandits.problems.instance import Seed
from graphbandits.simulation.runner import run

GOLDEN = np.uint64(0x9E3779B97F4A7C15)


def reward_table(means, rewards, horizon, rng):
    shape, means = (len(means), horizon), means[:, None]
    return {
        "bernoulli": lambda: (rng.random(shape) < means).astype(float),
        "gaussian": lambda: rng.normal(means, 0.5, shape),
        "beta": lambda: rng.beta(4 * means, 4 - 4 * means, shape),
        "correlated": lambda: rng.random(horizon),
    }[rewards]()


def mixed(numbers):
    """SplitMix64."""
    bits = np.asarray(numbers, np.uint64) * GOLDEN
    for shift, factor in [(30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)]:
        bits = (bits ^ bits >> np.uint64(shift)) * np.uint64(factor)
    return (bits ^ bits >> np.uint64(31)) >> np.uint64(11)


def changing_graph(adjacency, chances, directed, seed):
    """Each round's matrix. Where rewards are fed, every edge is a hash of its round and ends."""
    key, ends = int(seed.stream("edges").integers(2**62)), np.indices(adjacency.shape, np.uint64)
    first, second = ends if directed else np.sort(ends, axis=0)

    def graph_of(t):
        bits = mixed(mixed([key + t]) + (first << np.uint64(32)) + second)
        return adjacency & ((bits < chances * 2.0**53) | (first == second))

    return graph_of


def runs_on(name, instance):
    briefing = Briefing({}, 1, 1, instance.setting, instance.traits)
    return not algorithms.named(name).refusal(briefing)


def assert_same_pulls(
    name, instance, adjacency, horizon, table=None, seed=0, chances=None, engine=None, **parameters
):
    """`engine`, if given, plays in place of the named built-in algorithm, with no parameters."""
    algorithm, streams = engine or algorithms.named(name), Seed(0, seed)
    if table is None and instance.table is None:
        rng = np.random.default_rng(seed)
        table = reward_table(instance.means, instance.rewards.kind, horizon, rng)
    if not parameters.pop("side_observations", True):
        instance, adjacency = instance.without_edges(), np.eye(len(adjacency), dtype=bool)
    own = {} if engine else parameters
    result = run(algorithm, own, instance, horizon, streams, keep_pulls=True, fed=table)

    arm = np.argsort(instance.labels(streams))
    means, adjacency = instance.means[arm], adjacency[arm][:, arm]
    near = [np.flatnonzero(row) for row in adjacency]

    def draw(seen, counts, t):
        if table is None:
            return instance.table[t, arm[seen]]
        return 1.0 * (table[t] < means[seen]) if table.ndim == 1 else table[arm[seen], counts]

    if algorithm.prepare:  # the programme has many solutions; test_baselines.py checks this one
        parameters["z"] = algorithm.prepare(csr_array(adjacency))
    if not adjacency.diagonal().all():  # likewise; test_self_loops.py checks that it is smallest
        parameters["weak_set"] = smallest_weakly_dominating_set(csr_array(adjacency))
    bandit = plain.Bandit(
        len(arm), near.__getitem__, draw, horizon, instance.ballooning, streams.stream("algorithm")
    )
    bandit.every, bandit.batch = instance.setting.every, instance.setting.batch
    if not instance.is_fixed:
        chances = instance.edge_probability if chances is None else chances[arm][:, arm]
        bandit.graph_of = changing_graph(adjacency, chances, instance.graph.directed, streams)
    pulls = plain.play(name, bandit, **parameters)
    np.testing.assert_array_equal(result.pulls, arm[pulls])
    best = np.maximum.accumulate(means)[[bandit.arms_in(t + 1) - 1 for t in range(horizon)]]
    np.testing.assert_allclose(result.regret, np.cumsum(best - means[pulls])[result.t - 1])
    share = np.cumsum(best == means[pulls])[result.t - 1] / result.t
    np.testing.assert_allclose(result.metrics["best_share"], share)


def make_graph(kind, means, epsilon, rng):
    """A graph, and its adjacency matrix: from the definition, where chance plays no part."""
    size, own = len(means), np.eye(len(means), dtype=bool)
    if kind == "similarity":
        return graphs.similarity(means, epsilon), (abs(means[:, None] - means) < epsilon) | own
    if kind in ("empty", "complete", "cliques"):
        count = {"empty": size, "complete": 1, "cliques": 4}[kind]
        clique = np.arange(size) * count // size
        return graphs.cliques(size, count), clique[:, None] == clique
    if kind == "star":
        return graphs.from_pairs(*graphs.library_pairs(nx.star_graph(size - 1))), (
            nx.to_numpy_array(nx.star_graph(size - 1)) > 0
        ) | own
    graph = (
        graphs.shuffled(means, epsilon, rng)
        if kind == "shuffled"
        else random_graph(size, 0.15, rng)
    )
    return graph, graph.matrix().toarray()
