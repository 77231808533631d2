"""An `@index` pulls the arms that a scan of all arms would, by its quick path or its slow one."""

import math
import signal
import threading
from dataclasses import replace
from math import log, sqrt
from unittest.mock import patch

import numpy as np
import plain
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lockstep import assert_same_pulls, make_graph
from scipy.stats import ks_2samp
from support import BERNOULLI

import graphbandits
from graphbandits import algorithms
from graphbandits.authoring.briefing import Briefing
from graphbandits.authoring.trends import Unproved, directions
from graphbandits.engine import verbs
from graphbandits.engine.rewards import variance
from graphbandits.engine.starting import Log, start
from graphbandits.errors import SAID, UserError
from graphbandits.problems.adjacency import cliques, from_pairs
from graphbandits.problems.graphs._gnp import random_graph
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.rewards import reward_model
from graphbandits.problems.settings import BALLOONING, STATIONARY
from graphbandits.problems.traits import Traits
from graphbandits.simulation.runner import run
from graphbandits.verbs import index

RANGES = {"mean": ("mean", 0, 1), "n": ("n", 1, 1000), "t": ("t", 1, 1000)}


def moss(mean, n, arms, horizon):
    return mean + sqrt(max(log(horizon / (arms * n)), 0) / n)


def falling_with_t(mean, n, t):
    return mean + 3 / sqrt(n * t)


def ucb_v(mean, n, t):
    return mean + sqrt(2 * abs(mean * (1 - mean)) * log(t) / n) + 3 * log(t) / n


def wavering(mean, n, t):
    return mean + (mean - 0.3) * log(t) / n


def rare_spike(mean, n, t):
    """Monotone at nearly every point, so that no sample of points would give it away."""
    return mean + sqrt(2 * log(t) / n) + (5.0 if n == 37 and t > 500 else 0.0)


def steps(mean, n):
    """A loop of comparisons that is no search."""
    bonus = 0.0
    for k in range(10):
        if n > 90 + k:
            bonus = 0.5 if k == 0 else 0.0
    return mean + 1 / n + bonus


def coarse(mean, n):
    return math.floor(4 * mean) + 1 / min(n, 30)


def warming_up(mean, n):
    return math.inf if n < 5 else mean + 1 / n


def overflowing(mean, n):
    return mean + 1e308 / n * 4.5


def assert_exact(formula, kind="similarity", rewards="bernoulli", setting=STATIONARY, table=None):
    rng, horizon = np.random.default_rng(0), 400 if setting.ballooning else 1500
    means = rng.random(horizon if setting.ballooning else 20)
    graph, adjacency = make_graph(kind, means, 0.1, rng)
    instance = Instance(means, graph, reward_model(rewards), setting)
    names = formula.function.__code__.co_varnames[2 : formula.function.__code__.co_argcount]

    def by_hand(averages, counts, t, arms, variance, degree):
        known = {"t": t, "arms": arms, "horizon": horizon, "variance": variance, "degree": degree}
        columns = np.broadcast_arrays(averages, counts, *(known[name] for name in names))
        return np.array(list(map(formula.function, *(column.tolist() for column in columns))))

    assert_same_pulls(
        "by-wider-index", instance, adjacency, horizon, table, engine=formula, formula=by_hand
    )


@pytest.fixture(params=["scan", "ceilings"])
def either_way(request, monkeypatch):
    """Each way of playing an index, for the formulas that allow both."""
    scans = request.param == "scan"
    monkeypatch.setattr("graphbandits.authoring.index._is_quicker_to_scan", lambda *_: scans)


def why_slow(formula):
    return formula.why_slow(Briefing({}, 20, 1500, STATIONARY, Traits(BERNOULLI)))


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (moss, ""),
        (falling_with_t, ""),
        (coarse, ""),
        (ucb_v, ""),
        (wavering, "may both rise and fall with t"),
        (rare_spike, "branch that depends on n"),
        (steps, "branch that depends on n"),
    ],
)
def test_each_path_is_exact_in_each_setting(function, reason, either_way):
    formula = index(function)
    assert reason in why_slow(formula) if reason else not why_slow(formula)
    for rewards in ("bernoulli", "gaussian", "beta", "correlated"):
        assert_exact(formula, rewards=rewards)
        assert_exact(formula, rewards=rewards, setting=BALLOONING)
    streaks = np.cumsum(np.random.default_rng(1).random((20, 1500)) < 0.02, axis=1) % 2
    assert_exact(formula, "random", table=streaks.astype(float))


def test_unobserved_arms_come_before_an_infinite_index(either_way):
    assert not why_slow(index(overflowing))
    for formula in map(index, (warming_up, overflowing)):
        assert_exact(formula, "random")
        assert_exact(formula, setting=BALLOONING)


def test_what_a_formula_does_past_the_horizon_changes_nothing(monkeypatch):
    @index
    def turning(mean, n, horizon):
        return mean + abs(1 - n / horizon)

    monkeypatch.setattr("graphbandits.authoring.index._is_quicker_to_scan", lambda *_: False)
    rewards = {"name": "gaussian", "sigma": 1e-9}
    played = graphbandits.simulate(
        turning, [0.97, *[0] * 99], graph="empty", horizon=10**6, rewards=rewards
    )
    # The best arm leads for 970,000 rounds, and the 100 arms then share the other 30,000.
    assert played.regret.iloc[-1] == pytest.approx(0.97 * 99 * 300, rel=1e-3)


@pytest.mark.parametrize("delay", [0.05, 0.1, 0.15])
def test_ctrl_c_stops_a_run_with_debug(delay):
    options = {"graph": "empty", "debug": True}
    graphbandits.simulate(index(ucb_v), [0.3, 0.6], horizon=9, **options)
    with pytest.raises(KeyboardInterrupt):
        threading.Timer(delay, signal.raise_signal, [signal.SIGINT]).start()
        graphbandits.simulate(index(ucb_v), [0.3, 0.6], horizon=10**7, **options)


EXPRESSIONS = st.recursive(
    st.sampled_from(["mean", "(1 - mean)", "n", "(1 / n)", "t", "log(t)", "0.5", "3"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                *["({} + {})", "({} - {})", "({} * {})", "({} / (1 + abs({})))", "({}) ** 2"],
                *["min({}, {})", "max({}, {})", "sqrt(abs({}))", "log(1 + abs({}))"],
                "({0} if {1} < 2 else 1.0)",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


def function_of(expression):
    scope = {"log": log, "sqrt": sqrt, "__name__": __name__}
    exec(f"def formula(mean, n, t):\n    return 1.0 * {expression}", scope)
    return scope["formula"]


@settings(max_examples=600)
@given(EXPRESSIONS)
def test_a_formula_that_is_called_monotone_is(expression):
    formula, rng = function_of(expression), np.random.default_rng(0)
    try:
        way = directions(formula, {}, RANGES)
    except Unproved:
        return
    for _ in range(60):
        means = np.sort(rng.uniform(-0.2, 1.2, 2).clip(0, 1))
        n, t = np.sort(np.round(1000 ** rng.random((2, 2))))
        means, n = (means, n) if way.rises_with_mean else (means[[0, 0]], n[[0, 0]])
        t = t if way.rises_with_t else t[::-1]
        low, high = formula(means[0], n[1], t[0]), formula(means[1], n[0], t[1])
        assert low <= high + 1e-9 * abs(high)


@settings(max_examples=30)
@given(EXPRESSIONS)
def test_random_formulas(expression):
    with patch("graphbandits.authoring.index._is_quicker_to_scan", lambda *_: False):
        assert_exact(index(function_of(f"mean + sqrt(abs({expression}) / n) / 4")))


@pytest.mark.parametrize("name", ["ucb-n-caron", "ucb-ne", "ucb-maxn"])
@pytest.mark.parametrize(
    ("arms", "horizon", "p"), [(700, 6000, 0.004), (200, 5000, 0.02), (5, 30_000, 0)]
)
def test_crowds_of_tied_arms_and_long_leads(name, arms, horizon, p, either_way):
    rng = np.random.default_rng(arms)
    graph, means = random_graph(arms, p, rng), rng.random(arms).round(1)
    engine = replace(algorithms.named(name))  # it has not yet chosen its way
    instance = Instance(means, graph, BERNOULLI)
    assert_same_pulls(name, instance, graph.matrix().toarray(), horizon, engine=engine)


@pytest.mark.parametrize("name", ["ucb-n-caron", "ucb-n", "ucb-ne"])
@pytest.mark.parametrize("arms", [6, 60])
def test_gaussian_rewards_whose_means_leap(name, arms, either_way):
    rng = np.random.default_rng(0)
    means = np.tile(np.linspace(0, 1, arms), (2000, 1))
    means[1800:, 0] += 30
    graph = from_pairs(arms, np.array([[0, arms - 1], [0, arms - 2]]))
    instance = Instance(
        means.mean(axis=0),
        graph,
        reward_model("gaussian"),
        means_by_round=means,
        against="each-round",
    )
    table, seed = instance.rewards_by_round(Seed(0, 0)), Seed(0, 0)
    ours = run(replace(algorithms.named(name)), {}, instance, 2000, seed).pulls
    nodes = np.argsort(instance.labels(seed))
    near = [np.flatnonzero(row) for row in graph.matrix().toarray()[nodes][:, nodes]]
    bandit = plain.Bandit(
        arms, near.__getitem__, lambda seen, _, t: table[t, nodes[seen]], 2000, rng=rng
    )
    assert list(ours) == list(nodes[plain.play(name, bandit)]) and ours[-1] == 0


def ucb_tuned(mean, n, t, variance):
    return mean + sqrt(log(t) / n * min(0.25, variance + sqrt(2 * log(t) / n)))


def by_degree(mean, n, t, degree):
    return mean + sqrt(2 * log(degree**0.25 * t) / n)


@pytest.mark.parametrize("function", [ucb_tuned, by_degree])
@pytest.mark.parametrize("setting", [STATIONARY, BALLOONING])
@pytest.mark.parametrize("rewards", ["bernoulli", "gaussian", "correlated"])
def test_the_variance_and_the_degree(function, setting, rewards, either_way):
    assert not why_slow(index(function))
    assert_exact(index(function), rewards=rewards, setting=setting)


def test_with_a_default_they_are_parameters():
    formula = index(lambda mean, n, variance=1.0, degree=2: mean + degree * sqrt(variance / n))
    assert formula.defaults == {"variance": 1.0, "degree": 2} and not formula.asks_about_graph
    with pytest.raises(UserError, match="through its argument `degree`"):
        graphbandits.simulate(index(by_degree), [0.5], epsilon=0, horizon=5, hidden_graph=True)


@pytest.mark.parametrize(
    ("rewards", "mean"), [("gaussian", 1e7), ("bernoulli", 0.3), ("beta", 0.3)]
)
def test_rewards_that_are_drawn_at_once_have_the_right_variance(rewards, mean):
    """Arm 1 is observed five times, and its rewards are drawn only when that is over."""
    instance, found = Instance(np.full(2, mean), cliques(2, 1), reward_model(rewards)), []
    for seed in range(1500):
        log, empty = Log.blank(5, False, ()), np.empty(0, int)
        bandit = start(instance, np.arange(2), Seed(0, seed), log, None, True, empty)
        for _ in range(5):
            verbs.pull(bandit, 0)
        verbs.mean(bandit, 1)
        found.append(variance(bandit, 1))
    draws = instance.rewards.draw_table(np.full((20_000, 5), mean), np.random.default_rng(0))
    assert ks_2samp(np.round(found, 6), draws.var(axis=1).round(6)).pvalue > 0.001


def test_the_slow_path_says_why(capsys):
    SAID.clear()
    graphbandits.simulate(index(function_of("(mean - 0.5) * t")), [0.5], epsilon=0, horizon=5)
    assert "may both rise and fall with t" in capsys.readouterr().err


def test_a_formula_that_fails_is_blamed_by_line():
    @index
    def broken(mean, n):
        return mean + 1 / (3 - n)

    with pytest.raises(UserError, match=r"test_index.py, line \d+: broken.*division by zero"):
        graphbandits.simulate(broken, [0.5], epsilon=0, horizon=9)
