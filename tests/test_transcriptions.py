"""Fed the same rewards, the engine pulls the same arms as the plain transcriptions."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import probes
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from lockstep import assert_same_pulls, make_graph, runs_on
from support import BERNOULLI

from graphbandits import algorithms
from graphbandits.problems import adjacency as graphs
from graphbandits.problems.instance import Instance
from graphbandits.problems.rewards import reward_model
from graphbandits.problems.rewards._table import Table
from graphbandits.problems.settings import BALLOONING, STATIONARY, parse_setting

EXACT = sorted(algorithms.built_in().keys() - {"ts-n", "ts-maxn"})
PAPER = ["ucb-n", "d-ucb", "c-ucb"]
TINY = Instance(np.zeros(2), graphs.cliques(2, 2), BERNOULLI)


def those_that_run(**changes):
    return [name for name in EXACT if runs_on(name, replace(TINY, **changes))]


@pytest.mark.parametrize(
    "kind", ["similarity", "shuffled", "random", "empty", "complete", "star", "cliques"]
)
@pytest.mark.parametrize("name", those_that_run())
def test_stationary(name, kind):
    rng = np.random.default_rng(1)
    for rewards, arms in [("bernoulli", 70), ("gaussian", 12), ("correlated", 12), ("beta", 12)]:
        means = rng.normal(size=arms) if rewards == "gaussian" else rng.random(arms)
        graph, adjacency = make_graph(kind, means, 0.15, rng)
        if runs_on(name, instance := Instance(means, graph, reward_model(rewards))):
            assert_same_pulls(name, instance, adjacency, 200 if name == "kl-ucb-n" else 800)


@pytest.mark.parametrize(
    ("kind", "every", "batch"),
    [("similarity", 1, 1), ("empty", 1, 1), ("complete", 1, 1), ("similarity", 10, 3)],
)
@pytest.mark.parametrize("name", those_that_run(setting=BALLOONING))
def test_ballooning(name, kind, every, batch):
    rng, rounds = np.random.default_rng(2), 150 if name in ("ucb-ne", "kl-ucb-n") else 1100
    (setting,) = parse_setting({"name": "ballooning", "every": every, "batch": batch})
    for rewards in ["bernoulli", "gaussian", "correlated"]:
        size = rounds // every * batch
        means = rng.normal(size=size) if rewards == "gaussian" else rng.random(size)
        graph, adjacency = make_graph(kind, means, 0.1, rng)
        if runs_on(name, instance := Instance(means, graph, reward_model(rewards), setting)):
            assert_same_pulls(name, instance, adjacency, rounds)


def arbitrary(directed, own_chances=False):
    """An instance, its adjacency matrix and its edges' chances."""
    rng = np.random.default_rng(5)
    adjacency, chances = rng.random((25, 25)) < 0.2, rng.random((25, 25))
    if not directed:
        adjacency, chances = adjacency | adjacency.T, np.minimum(chances, chances.T)
    pairs = np.argwhere(adjacency)
    graph = graphs.from_pairs(
        25, np.c_[pairs, chances[adjacency]] if own_chances else pairs, directed
    )
    return Instance(rng.random(25), graph, BERNOULLI), adjacency | np.eye(25, dtype=bool), chances


@pytest.mark.parametrize("name", those_that_run(graph=arbitrary(True)[0].graph))
def test_directed(name):
    assert_same_pulls(name, *arbitrary(directed=True)[:2], 600)


@pytest.mark.parametrize("name", those_that_run(edge_probability=0.5))
def test_edges_that_are_drawn_in_each_round(name):
    for directed in (False, True):
        instance, adjacency, _ = arbitrary(directed)
        assert_same_pulls(name, replace(instance, edge_probability=0.4), adjacency, 300)
        instance, adjacency, chances = arbitrary(directed, own_chances=True)
        assert_same_pulls(name, instance, adjacency, 300, chances=chances)
    graph, adjacency = make_graph("random", instance.means, 0, np.random.default_rng(0))
    assert_same_pulls(name, replace(instance, graph=graph, edge_probability=0.5), adjacency, 300)
    graph, adjacency = make_graph("similarity", instance.means, 0.3, None)
    for rewards, setting in [("correlated", STATIONARY), ("bernoulli", BALLOONING)]:
        sliced = Instance(instance.means, graph, reward_model(rewards), setting, 0.3)
        if runs_on(name, sliced):
            assert_same_pulls(name, sliced, adjacency, 25 if setting.ballooning else 300)


@pytest.mark.parametrize("name", those_that_run())
def test_without_side_observations(name):
    assert_same_pulls(name, *arbitrary(directed=True)[:2], 300, side_observations=False)


@pytest.mark.parametrize("given", [{"gamma": 0}, {"gamma": 0.1, "eta": 0.03}])
def test_exp3_with_given_rates(given):
    assert_same_pulls("exp3-g", *arbitrary(directed=True)[:2], 300, **given)


@pytest.mark.parametrize("rewards", ["bernoulli", "gaussian"])
@pytest.mark.parametrize("name", PAPER)
@pytest.mark.parametrize(("arms", "horizon"), [(1500, 6000), (60, 70_000)])
def test_deep_trees_and_countdowns_that_run_out(name, rewards, arms, horizon):
    means = np.random.default_rng(3).random(arms)
    graph, adjacency = make_graph("similarity", means, 0.1, None)
    assert_same_pulls(name, Instance(means, graph, reward_model(rewards)), adjacency, horizon)


@pytest.mark.parametrize("name", [*PAPER, "ucb-n-caron"])
@pytest.mark.parametrize(
    ("kind", "arms", "horizon"),
    [("similarity", 2500, 3000), ("shuffled", 400, 5000), ("complete", 130, 70_000)],
)
def test_neighbourhoods_of_many_blocks(name, kind, arms, horizon):
    means = np.random.default_rng(6).random(arms)
    graph, adjacency = make_graph(kind, means, 0.3, np.random.default_rng(7))
    assert_same_pulls(name, Instance(means, graph, BERNOULLI), adjacency, horizon)


@pytest.mark.parametrize("name", [*PAPER, "ucb-n-lykouris", "aae", "aae-least-observed"])
def test_any_rewards_in_the_unit_interval(name):
    """Ceilings must hold for the unluckiest rewards too: here, long streaks of 0 and of 1."""
    rng = np.random.default_rng(4)
    means = rng.random(40)
    table = (np.cumsum(rng.random((40, 4000)) < 0.01, axis=1) % 2).astype(float)
    graph, adjacency = make_graph("similarity", means, 0.2, None)
    assert_same_pulls(name, Instance(means, graph, BERNOULLI), adjacency, 4000, table, delta=0.5)


@pytest.mark.parametrize("arms", [12, 300])
def test_several_kinds_of_question_share_each_arms_countdown(arms):
    rng = np.random.default_rng(8)
    means, streaks = rng.random(arms), np.cumsum(rng.random((arms, 3000)) < 0.03, axis=1) % 2.0
    instance = Instance(means, graphs.similarity(means, 0.3), BERNOULLI)
    seen = probes.watch(probes.mistakes, instance, 3000, (4, arms), streaks)
    assert (seen.sum(axis=1) == 3000 - arms).all()  # the rounds, and no mistakes on top


@settings(max_examples=300)
@given(
    name=st.sampled_from([name for name in EXACT if name != "hedge"]),
    cents=st.lists(st.integers(0, 20).map(lambda n: 5 * n), min_size=1, max_size=40),
    epsilon=st.sampled_from([0, 5, 10, 30, 150]),
    horizon=st.integers(1, 150),
    ballooning=st.booleans(),
    seed=st.integers(0, 99),
)
@example("d-ucb", [50], 10, 20, False, 0)  # one arm
@example("d-ucb", [0, 20, 40, 60, 80, 100], 10, 3, False, 0)  # T < K, within the first phase
@example("c-ucb", [10, 20, 30, 40, 50, 60, 70], 10, 150, False, 0)  # exactly ε apart
@example("ucb-n", [50] * 9, 0, 150, False, 0)  # all tied, and no edges
def test_typed_means(name, cents, epsilon, horizon, ballooning, seed):
    means = np.array(cents) / 100
    ballooning = name in those_that_run(setting=BALLOONING) and (ballooning or "u-" in name)
    exact = np.array([Fraction(c, 100) for c in cents])
    adjacency = (abs(exact[:, None] - exact) < Fraction(epsilon, 100)) | np.eye(
        len(cents), dtype=bool
    )
    instance = Instance(
        means,
        graphs.similarity(means, epsilon / 100),
        BERNOULLI,
        BALLOONING if ballooning else STATIONARY,
    )
    assert_same_pulls(name, instance, adjacency, len(means) if ballooning else horizon, seed=seed)


def test_hedge():
    means = np.random.default_rng(9).random(15)
    graph, adjacency = make_graph("complete", means, 0, None)
    for rewards in ("bernoulli", "beta"):
        assert_same_pulls("hedge", Instance(means, graph, reward_model(rewards)), adjacency, 600)


@pytest.mark.parametrize("kind", ["similarity", "random", "empty"])
def test_aae_cohen_through_several_phases(kind):
    means = np.array([0.95, 0.9, 0.78, 0.6, 0.5, 0.3, 0.1])
    graph, adjacency = make_graph(kind, means, 0.19, np.random.default_rng(1))
    assert_same_pulls("aae-cohen", Instance(means, graph, BERNOULLI), adjacency, 25_000)


@pytest.mark.parametrize("name", those_that_run())
def test_rewards_from_a_table(name):
    """One table has heavy tails. The other lies in [0, 1], and turns against the means halfway."""
    rng = np.random.default_rng(10)
    means, shape = rng.random(40), (200 if name == "kl-ucb-n" else 600, 40)
    turning = rng.random(shape) * np.repeat([means, 1 - means], shape[0] // 2, axis=0)
    for kind, table in [("similarity", means + rng.standard_t(1.2, shape)), ("random", turning)]:
        graph, adjacency = make_graph(kind, means, 0.15, rng)
        model = Table("table", {"in_unit_interval": table is turning, "is_the_means": False})
        if runs_on(name, instance := Instance(means, graph, model, table=table)):
            assert_same_pulls(name, instance, adjacency, len(table))
