"""Graphs in which an arm may not observe itself."""

from dataclasses import replace
from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from lockstep import assert_same_pulls
from scipy.sparse import csr_array
from support import BERNOULLI

import graphbandits
from graphbandits import UserError, algorithms
from graphbandits.problems.adjacency import from_pairs
from graphbandits.problems.covers import smallest_weakly_dominating_set
from graphbandits.problems.instance import Instance, Seed
from graphbandits.simulation.runner import run
from graphbandits.verbs import algorithm, horizon, pull

MEANS = [0.7, 0.6, 0.5, 0.4]


def observed_by_each_pull(graph):
    """By the arms' places in MEANS, which their rewards give away."""
    seen = []

    class Watcher:
        def __init__(self, arms):
            self.t = -1

        def select(self):
            self.t += 1
            return self.t

        def update(self, observed, rewards):
            seen.append(sorted(MEANS.index(round(reward, 1)) for reward in rewards))

    quiet = {"name": "gaussian", "sigma": 1e-6}
    pulls = graphbandits.simulate(Watcher, MEANS, graph=graph, horizon=4, rewards=quiet, pulls=True)
    return [seen[-4:][place] for place in np.argsort(pulls["arm"])]


def test_what_a_pull_observes(tmp_path):
    def without(**entry):
        return observed_by_each_pull(entry | {"self_loops": False})

    assert without(name="complete") == [[1, 2, 3], [0, 2, 3], [0, 1, 3], [0, 1, 2]]
    assert without(name="random", p=1) == without(name="complete_graph") == without(name="complete")
    assert without(name="cliques", count=2) == [[1], [0], [3], [2]]
    revealing, edges = [[0, 1, 2, 3], [], [], []], [(0, 0), (0, 1), (0, 2), (0, 3)]
    (tmp_path / "g.txt").write_text("".join(f"{a} {b}\n" for a, b in edges))
    assert without(file=tmp_path / "g.txt", directed=True) == revealing
    assert without(graph=nx.DiGraph(edges)) == revealing
    assert without(graph=nx.to_numpy_array(nx.DiGraph(edges))) == revealing
    assert without(graph=nx.Graph(edges), edge_probability=1e-12) == [[0], [], [], []]
    assert observed_by_each_pull(nx.DiGraph(edges)) == [[0, 1, 2, 3], [1], [2], [3]]


@algorithm
def greedy(bandit):
    for _ in range(horizon(bandit)):
        pull(bandit, 0)


@pytest.mark.parametrize("name", [*sorted(algorithms.built_in().keys() - {"exp3-g"}), greedy])
def test_an_algorithm_that_relies_on_its_own_reward_is_refused(name):
    with pytest.raises(UserError, match=r"no self-loop|needs a complete graph"):
        graphbandits.simulate(name, MEANS, graph={"name": "star", "self_loops": False}, horizon=9)


@pytest.mark.parametrize(
    ("graph", "more", "message"),
    [
        ({"name": "empty"}, {}, "No pull observes arm 0"),
        ({"graph": nx.path_graph(4, nx.DiGraph)}, {}, "No pull observes arm 0"),
        ({"name": "complete", "edge_probability": 0}, {}, "No pull observes"),
        ({"name": "complete"}, {"side_observations": False}, "would observe nothing"),
        ({"name": "complete"}, {"ballooning": True}, "an arm may arrive"),
    ],
)
def test_an_arm_that_nobody_observes_is_refused(graph, more, message):
    with pytest.raises(UserError, match=message):
        graphbandits.simulate(
            "exp3-g", MEANS, graph=graph | {"self_loops": "no"}, horizon=4, **more
        )


def observable(rng, arms, density):
    matrix = rng.random((arms, arms)) < density
    matrix[rng.integers(arms, size=arms), np.arange(arms)] = True
    return matrix


def fewest_rows(matrix):
    subsets = (list(c) for k in range(9) for c in combinations(range(len(matrix)), k))
    return next(len(rows) for rows in subsets if matrix[rows].any(axis=0).all())


def test_the_dominating_sets_are_the_smallest():
    rng = np.random.default_rng(0)
    for density in np.linspace(0, 1, 40):
        matrix = observable(rng, 8, density)
        weak = [i for i in range(8) if not matrix[i, i] and matrix[:, i].sum() < 7]
        found = smallest_weakly_dominating_set(csr_array(matrix))
        assert matrix[found][:, weak].any(axis=0).all()
        assert len(found) == fewest_rows(matrix[:, weak])
        study = graphbandits.compare(
            algorithms="exp3-g",
            distributions="uniform",
            graphs={"graph": matrix, "self_loops": False},
            horizon=1,
            seeds=1,
            progress=False,
        )
        assert study.quantities["gamma"].item() == fewest_rows(matrix)


@pytest.mark.parametrize("density", [0.1, 0.4, 1])
def test_exp3_g_pulls_as_its_transcription_does(density):
    rng = np.random.default_rng(1)
    matrix = observable(rng, 12, density) & ~(np.eye(12, dtype=bool) & (density == 1))
    graph = from_pairs(12, np.argwhere(matrix), directed=True, add_loops=False)
    instance = Instance(rng.random(12), graph, BERNOULLI)
    assert_same_pulls("exp3-g", instance, matrix, 500)
    assert_same_pulls("exp3-g", replace(instance, edge_probability=0.6), matrix, 300)


def test_exp3_g_on_a_ring_agrees_with_an_independent_implementation():
    """That gave 691.7 ± 2.4 where the explored set holds the best arm."""
    ring = from_pairs(8, np.array(nx.cycle_graph(8).edges), add_loops=False)
    instance, finals = Instance(np.r_[0.7, [0.6] * 7], ring, BERNOULLI), []
    for seed in (Seed(0, number) for number in range(200)):
        nodes = np.argsort(instance.labels(seed))
        if 0 in nodes[smallest_weakly_dominating_set(ring.matrix()[nodes][:, nodes])]:
            finals.append(run(algorithms.named("exp3-g"), {}, instance, 10**4, seed).regret[-1])
    error = np.hypot(2.4, np.std(finals) / np.sqrt(len(finals)))
    assert 60 < len(finals) < 140 and abs(np.mean(finals) - 691.7) < 4 * error
