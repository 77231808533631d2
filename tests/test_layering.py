from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import ROOT, study_of

import graphbandits


def test_the_default_diagram_fits_the_papers_caption():
    diagram = study_of(ROOT / "config" / "quick.yaml").layering
    assert diagram["pulls"] == list("ceac")
    assert graphbandits.layers(nx.Graph(diagram["edges"]), diagram["pulls"]) == [1, 2, 1, 3]


@given(st.integers(0, 999), st.floats(0, 1), st.sampled_from(["ucb-n-lykouris", "ts-n", "aae"]))
def test_layers_of_real_runs(seed, p, name):
    graph, means = nx.gnp_random_graph(8, p, seed), np.random.default_rng(seed).random(8)
    pulls = graphbandits.simulate(name, means, graph=graph, horizon=60, seed=seed, pulls=True).arm
    layers = np.array(graphbandits.layers(graph, pulls))
    assert graphbandits.layers(nx.to_scipy_sparse_array(graph), pulls) == list(layers)

    near = nx.to_numpy_array(graph) + np.eye(8) > 0
    for layer in set(layers):
        assert not any(near[a, b] for a, b in combinations(pulls[layers == layer], 2))
    for t, (arm, layer) in enumerate(zip(pulls, layers, strict=True)):
        observers = near[arm, pulls[:t]]
        assert observers.sum() >= layer - 1
        assert set(range(1, layer)) <= set(layers[:t][observers])  # so no lower layer was free


def test_a_pull_must_be_a_node():
    with pytest.raises(graphbandits.UserError, match="'z' is not a node"):
        graphbandits.layers(nx.Graph(["ab"]), "az")
