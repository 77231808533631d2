"""Directed and changing edges, hidden graphs, noisy features, σ, and slower arrivals."""

import networkx as nx
import numpy as np
import pytest
from scipy import sparse, stats
from support import TEN_ARMS, cells_of

import graphbandits
from graphbandits import UserError
from graphbandits.papers import all_bounds
from graphbandits.problems.instance import Seed


def observations(means, horizon, **options):
    """For each round: the pulled arm, and what it observed. The arms are pulled in turn."""
    rounds = []

    class InTurn:
        def select(self):
            return len(rounds) % len(means)

        def update(self, observed, rewards):
            rounds.append((self.select(), observed, rewards))

    graphbandits.simulate(InTurn, means, horizon=horizon, **options)
    return rounds


@pytest.mark.parametrize("source", ["networkx", "scipy", "file"])
def test_an_edge_leads_from_the_pulled_arm_to_the_one_that_it_reveals(tmp_path, source):
    (tmp_path / "net.txt").write_text("0 1\n0 2\n")
    graph = {
        "networkx": nx.DiGraph([(0, 1), (0, 2)]),
        "scipy": sparse.csr_array([[0, 1, 1], [0, 0, 0], [0, 0, 0]]),
        "file": {"file": str(tmp_path / "net.txt"), "directed": True},
    }[source]
    seen = [rewards for *_, rewards in observations([1, 0, 0], 3, graph=graph)]
    assert sorted((len(rewards), rewards.sum()) for rewards in seen) == [(1, 0), (1, 0), (3, 1)]


def test_each_round_has_a_fresh_erdos_renyi_graph():
    graph = {"name": "complete", "edge_probability": 0.2}
    rounds = observations(np.full(30, 0.5), 6000, graph=graph)
    assert all(arm in observed for arm, observed, _ in rounds)
    sizes = np.array([len(observed) - 1 for _, observed, _ in rounds])
    assert (sizes.mean(), sizes.var()) == pytest.approx((29 * 0.2, 29 * 0.16), rel=0.05)
    assert stats.chisquare(np.bincount(np.concatenate([r[1] for r in rounds]))).pvalue > 1e-3


def test_a_column_gives_each_edge_its_own_probability(tmp_path):
    (tmp_path / "net.csv").write_text("from,to,chance\n0,1,0.25\n0,2,1\n")
    graph = {"file": str(tmp_path / "net.csv"), "edge_probability": "chance"}
    rounds = observations([0, 0, 0], 6000, graph=graph)
    sizes = [np.mean([len(seen) for arm, seen, _ in rounds if arm == a]) for a in range(3)]
    assert sorted(sizes) == pytest.approx([1.25, 2, 2.25], abs=0.04)


def test_sigma_is_the_standard_deviation():
    rounds = observations([3], 4000, graph="empty", rewards={"name": "gaussian", "sigma": 2})
    assert stats.kstest([r[2][0] for r in rounds], stats.norm(3, 2).cdf).pvalue > 1e-3


def test_noisy_features_join_arms_as_often_as_the_normal_law_says(tmp_path):
    graphs, means = [{"name": "similarity", "noise": 0.1}], [{"means": [0.3, 0.5]}]
    (cell,) = cells_of(tmp_path, graphs=graphs, distributions=means, arms=None)
    joined = [cell.problem.instance(Seed(0, s)).graph.degrees()[0] == 2 for s in range(2000)]
    expected = np.diff(stats.norm(0.2, 0.1 * np.sqrt(2)).cdf([-0.1, 0.1]))[0]
    assert np.mean(joined) == pytest.approx(expected, abs=0.03)


@pytest.mark.parametrize(
    ("algorithm", "changes", "reason"),
    [
        ("d-ucb", {"hidden_graph": True}, "d-ucb.*`adjacent`"),
        ("ucb-maxn", {"hidden_graph": True}, "ucb-maxn.*`near`"),
        ("exp3-ix", {"hidden_graph": True}, "exp3-ix.*`observation_chances`"),
        ("ucb-lp", {"hidden_graph": True}, "ucb-lp.*`prepare`"),
        ("c-ucb", {"graphs": {"name": "random", "directed": True}}, "c-ucb.*directed"),
        (
            "elp",
            {"graphs": {"name": "star", "edge_probability": 0.5}, "epsilons": None},
            "each round",
        ),
        ("exp3-g", {"rewards": "gaussian"}, r"needs rewards in \[0, 1\]"),
        ("u-ducb", {}, "arms that arrive"),
    ],
)
def test_an_algorithm_that_makes_no_sense_is_refused(tmp_path, algorithm, changes, reason):
    with pytest.raises(UserError, match=reason):
        cells_of(tmp_path, algorithms=algorithm, **changes)


def test_a_hidden_graph_changes_no_run_of_an_algorithm_that_never_asks():
    for name in ("ucb-n", "ts-n", "aae", "aae-random", "aae-least-observed", "kl-ucb-n"):
        runs = [
            graphbandits.simulate(name, TEN_ARMS, epsilon=0.1, horizon=99, hidden_graph=hidden)
            for hidden in (True, False)
        ]
        assert runs[0].equals(runs[1])


@pytest.mark.parametrize(
    "changes",
    [
        {"graphs": {"name": "similarity", "noise": 0.1}},
        {"graphs": {"name": "similarity", "edge_probability": 0.5}},
        {"rewards": {"name": "gaussian", "sigma": 2}},
        {"algorithms": {"name": "ucb-n", "side_observations": False}},
        {"algorithms": "c-ucb", "setting": {"name": "ballooning", "batch": 2}, "arms": None},
    ],
)
def test_the_first_papers_upper_bounds_are_given_only_where_their_assumptions_hold(
    tmp_path, changes
):
    def given(**options):
        (cell,) = cells_of(tmp_path, **options)
        uppers = [b for b in all_bounds() if b.kind == "upper" and b.name.startswith("qi-")]
        return [bound.name for bound in uppers if bound.applies(cell)]

    assert given() and not given(**changes)


@pytest.mark.parametrize("name", ["exp3-ix", "exp3-g", "elp"])
def test_the_exp3_family_does_not_overflow(name):
    """These rates take plain weights out of range sooner than ten million rounds would."""
    parameters = {"exp3-ix": {}, "exp3-g": {"eta": 0.5}, "elp": {"beta": 0.05}}[name]
    options = {"graph": "complete", "horizon": 10**6, "parameters": parameters}
    assert graphbandits.simulate(name, [0.9, 0.2], **options).regret.iloc[-1] < 0.04 * 10**6
