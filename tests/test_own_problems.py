"""A user's own problem: what it may return, what is refused, and the regret that is counted."""

import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.sparse import csr_array
from support import TEN_ARMS

import graphbandits
from graphbandits import Instance, UserError, problem

SMALL = {"horizon": 200, "seeds": 3, "progress": False}


def compared(function, algorithms="ucb-n", **keys):
    return graphbandits.compare(algorithms=algorithms, problems=problem(function), **SMALL | keys)


class Cycle:
    """It pulls the arms in turn, and records the reward of each pull and their sum."""

    records = ["own", "total"]

    def __init__(self, arms):
        self.arms, self.t, self.total = arms, 0, 0.0

    def select(self):
        self.t += 1
        return self.t % self.arms

    def update(self, observed, rewards):
        self.own = rewards[observed == self.t % self.arms].item()
        self.total += self.own


@pytest.mark.parametrize("graph", ["similarity", {"name": "random", "p": 0.3}, "cycle_graph"])
def test_it_gives_the_numbers_of_the_same_built_in_problem(graph):
    keys = {"algorithms": ["ucb-n-lykouris", "ts-n", "exp3-ix"], "arms": 12, "epsilons": 0.2}
    ours = compared(lambda rng, arms: Instance(rng.random(arms), graph), **keys)
    usual = graphbandits.compare(distributions="uniform", graphs=graph, **keys, **SMALL)
    assert list(ours.runs["regret"]) == list(usual.runs["regret"])
    columns = ["algorithm", "bound", "t", "value"]
    pd.testing.assert_frame_equal(ours.bounds[columns], usual.bounds[columns])
    assert list(ours.quantities["gamma"]) == list(usual.quantities["gamma"])


def test_every_form_of_a_graph_is_the_same_graph():
    ring = nx.cycle_graph(10)
    dense = nx.to_numpy_array(ring)
    forms = [ring, dense, dense > 0, dense.tolist(), csr_array(dense), "cycle_graph"]
    runs = [compared(lambda g=g: Instance(TEN_ARMS, g)).runs["regret"] for g in forms]
    keys = {"algorithms": "ucb-n", "distributions": {"means": TEN_ARMS}, **SMALL}
    for graphs in [*forms, [dense], [csr_array(dense)], {"graph": dense, "name": "ring"}]:
        runs.append(graphbandits.compare(graphs=graphs, **keys).runs["regret"])
    assert all(each.equals(runs[0]) for each in runs)
    assert not compared(lambda: Instance(TEN_ARMS)).runs["regret"].equals(runs[0])


def test_parameters_are_swept_and_each_seed_is_fresh():
    calls = []

    def planted(rng, seed, arms, gap=0.1):
        calls.append(seed)
        means = np.full(arms, 0.5)
        means[rng.integers(arms)] += gap * len(calls)
        return Instance(means + seed / 100 + np.random.random() / 1000)

    family = {"problem": problem(planted), "gap": [0.1, 0.3]}
    keys = {"algorithms": ["ucb-n", "ts-n"], "problems": family, "arms": 5, **SMALL}
    study = graphbandits.compare(**keys)
    assert list(study.table["gap"]) == [0.1, 0.3] * 2
    assert study.runs.equals(graphbandits.compare(cores=1, **keys).runs)
    means = graphbandits.instance(study, seed=2, gap=0.3).means
    assert (means.min(), np.ptp(means)) == pytest.approx((0.5205, 0.3), abs=5e-4)
    assert study.plot("sweep").axes[0].get_xlabel() == "gap"


@pytest.mark.parametrize("against", ["best-arm", "each-round"])
@pytest.mark.parametrize("rewards", ["table", "bernoulli", "gaussian", "correlated", "beta"])
def test_regret_with_changing_means(against, rewards):
    """Each arm's means have digits of their own, by which the pulls are recognised."""
    means = np.random.default_rng(0).uniform(0.1, 0.9, (100, 4))
    keys = {"algorithms": Cycle, "horizon": 100, "seeds": 1}
    shown = compared(lambda: Instance(means, rewards=means, against=against), **keys).runs
    pulls = (means == shown["own"].to_numpy()[:, None]).argmax(axis=1)
    given = means if rewards == "table" else rewards
    runs = compared(lambda: Instance(means, rewards=given, against=against), **keys).runs
    earned, totals = means[np.arange(100), pulls], means.cumsum(axis=0)
    if against == "best-arm":
        expected = totals.max(axis=1) - earned.cumsum()
        best = [(pulls[: t + 1] == totals[t].argmax()).sum() for t in range(100)]
    else:
        expected = (means.max(axis=1) - earned).cumsum()
        best = (pulls == means.argmax(axis=1)).cumsum()
    assert list(runs["regret"]) == pytest.approx(list(expected))
    assert list(runs["best_share"] * runs["t"]) == pytest.approx(list(best))
    assert runs["total"].iloc[-1] == pytest.approx(earned.sum(), abs=18)


def switching(horizon):
    means = np.where(np.arange(horizon)[:, None] < horizon // 2, [1.0, 0], [0, 1.0])
    return Instance(means, "complete", against="best-arm")


class Follower:
    def __init__(self, arms):
        self.arm = 0

    def select(self):
        return self.arm

    def update(self, observed, rewards):
        self.arm = rewards.argmax()


def test_negative_regret_is_not_cut_off():
    @graphbandits.bound(kind="lower")
    def not_negative(instance, t):
        return 0 * t

    study = compared(switching, Follower, seeds=12, bounds=not_negative)
    (row,) = study.table.to_dict("records")
    assert -99 <= row["ci_low"] < row["mean"] < row["ci_high"] <= -98
    assert study.plot().axes[0].get_ylim()[0] < row["ci_low"]
    (ax,) = study.plot("bounds").axes
    assert ax.get_ylim()[0] < row["mean"] and 0 in [line.get_ydata()[-1] for line in ax.lines]
    verdicts = study.verdicts.set_index("bound")
    assert verdicts.loc["not-negative", "verdict"] == "fails"
    assert verdicts.loc["trivial", ["value", "random_play"]].tolist() == [100, 0]


def test_a_true_bound_does_not_fail_on_an_unlucky_table():
    """Greedy play's expected regret is T/8, though some tables lead it astray for good."""

    def deceptive(rng, horizon):
        table = np.tile([1.0, 0.5], (horizon, 1))
        table[:, 0] = -100 if rng.random() < 0.25 else 1
        return Instance([1.0, 0.5], rewards=table)

    bound = graphbandits.bound(lambda instance, t: t / 5)
    study = compared(deceptive, seeds=40, horizon=2000, bounds=bound)
    (row,) = study.verdicts.query("bound != 'trivial'").to_dict("records")
    assert row["exceeded"] > 3 and row["verdict"] != "fails" and row["runs"] == 40


def test_a_bound_is_left_out_on_the_instances_that_break_its_assumptions():
    def sometimes_directed(seed):
        return Instance([0.9, 0.1], np.array([[0, 1], [seed != 1, 0]]))

    verdicts = compared(sometimes_directed, "ucb-n-lykouris").verdicts.set_index("bound")
    assert verdicts.loc[["lykouris-4.1", "trivial"], "instances"].tolist() == [2, 3]
    corrupted = compared(lambda: Instance([0.9, 0.1], rewards=np.zeros((200, 2))), "ucb-n-lykouris")
    assert set(corrupted.verdicts["bound"]) == {"trivial"}


def test_arms_that_tie_but_for_rounding_are_both_best():
    means = np.where(np.arange(200)[:, None] < 100, [0.9, 0.1], [0.1, 0.9])
    study = compared(lambda: Instance(means, against="best-arm"))
    assert study.table["best_share"].item() == 1 and set(study.quantities["w"]) == {0}


def test_a_parameter_may_set_the_number_of_arms():
    def cliques(rng, count=2, gap=0.1):
        return Instance(
            0.5 + gap * (np.arange(4 * count) == 0), {"name": "cliques", "count": count}
        )

    family = {"problem": problem(cliques), "count": [2, 4, 8], "gap": [0.1, 0.2]}
    study = graphbandits.compare(algorithms="ucb-n", problems=family, **SMALL)
    for ax in (study.plot("sweep").axes[0], study.plot(x="alpha").axes[0]):
        assert [list(line.get_xdata()) for line in ax.lines] == [[2, 4, 8]] * 2
        assert ["gap = 0.1" in line.get_label() for line in ax.lines] == [True, False]


def test_what_a_bound_is_told():
    def ring(arms=7, epsilon=0.2, gap=0.1):
        means = np.full((200, arms + 1), gap)
        return Instance(means, "cycle_graph", against="each-round", self_loops=False)

    found = graphbandits.instance(compared(ring, "exp3-g"), seed=1, gap=0.1)
    assert (found.arms, found.epsilon, found.against, found.delta) == (8, 0.2, "each-round", 4)
    assert found.parameters == {"gap": 0.1}


def test_simulate_takes_an_instance():
    one = graphbandits.simulate(Follower, switching(10), horizon=10, pulls=True)
    assert list(one["arm"][1:]) == [0] * 5 + [1] * 4


def with_nan(seed):
    table = np.zeros((200, 2))
    table[7, 1] = np.nan if seed == 2 else 0
    return Instance([0.5, 0.4], rewards=table)


@pytest.mark.parametrize(
    ("function", "keys", "message"),
    [
        (lambda: [0.5], {}, "returned a list"),
        (lambda: Instance([0.5, 2]), {}, r"need means in \[0, 1\]"),
        (lambda: Instance([0.5, np.inf]), {}, r"means\[1\] is inf"),
        (with_nan, {}, r"seed 2: rewards\[7, 1\] is nan"),
        (lambda arms: Instance([0.5] * 3), {"arms": 2}, r"shape \(3,\). Give \(2,\)"),
        (lambda seed: Instance([0.5] * (2 + seed)), {}, "2 arms for seed 0, but 3 for seed 1"),
        (lambda: Instance([0.5] * 2, rewards=np.ones((2, 200))), {}, r"Give \(200, 2\)"),
        (lambda: Instance(np.ones((200, 2))), {}, "say which regret"),
        (lambda: Instance(np.ones((200, 2)), against="best"), {}, "no kind of regret"),
        (lambda: Instance([0.5], rewards=np.broadcast_to(0, (10**6,) * 2)), {}, "the limit is"),
        (lambda: Instance([0.5] * 2, np.ones((3, 3))), {}, "3 nodes, but there are 2"),
        (lambda: Instance([0.5] * 2, "similarity"), {}, "needs ε"),
        (lambda arms: Instance([0.5]), {}, "Add `arms"),
        (lambda gap: Instance([0.5]), {}, "needs a value for `gap`"),
        (lambda: 1 / 0, {}, r"test_own_problems.py, line \d+: ZeroDivisionError"),
        (lambda: Instance(np.random.default_rng().random(2)), {}, "does not repeat"),
        (lambda: Instance([0.5]), {"graphs": "star"}, "`graphs` does not go with `problems`"),
        (
            lambda seed: Instance([0.5], rewards=np.full((200, 1), seed)),
            {"algorithms": "exp3-g"},
            r"exp3-g needs rewards in \[0, 1\]",
        ),
        (
            lambda: Instance([0.5], rewards=np.full((200, 1), -3)),
            {"algorithms": "ts-n"},
            "or are Gaussian",
        ),
    ],
)
def test_what_is_refused(function, keys, message):
    with pytest.raises(UserError, match=message):
        compared(function, **keys)
