"""An algorithm that is a plain Python class, and the exact rewards that it and the verbs get."""

import json

import numpy as np
import pytest
from lockstep import assert_same_pulls, make_graph
from support import TEN_ARMS, cells_of, compute

import graphbandits
from graphbandits import UserError
from graphbandits.authoring.files import as_algorithm
from graphbandits.problems.instance import Instance
from graphbandits.problems.rewards import reward_model
from graphbandits.problems.settings import BALLOONING, STATIONARY

OPTIONS = {"epsilon": 0.1, "horizon": 200}


class Ucb:
    def __init__(self, arms, c=2.0):
        self.n, self.total, self.c, self.t, self.size = np.zeros(arms), np.zeros(arms), c, 0, 0

    def arrive(self, arm):
        self.size = arm + 1

    def select(self):
        self.t += 1
        n, total = self.n[: self.size or None], self.total[: self.size or None]
        return (
            (total / n + np.sqrt(self.c * np.log(self.t) / n)).argmax() if n.all() else n.argmin()
        )

    def update(self, observed, rewards):
        assert (np.diff(observed) > 0).all()
        self.n[observed] += 1
        self.total[observed] += rewards


@pytest.mark.parametrize("rewards", ["bernoulli", "gaussian", "beta", "correlated"])
@pytest.mark.parametrize("edge_probability", [1.0, 0.4])
@pytest.mark.parametrize("setting", [STATIONARY, BALLOONING])
def test_a_class_is_told_exactly_what_was_observed(setting, edge_probability, rewards):
    means = np.random.default_rng(0).random(120 if setting.ballooning else 15)
    graph, adjacency = make_graph("similarity", means, 0.2, None)
    instance = Instance(means, graph, reward_model(rewards), setting, edge_probability)
    assert_same_pulls("ucb-n-caron", instance, adjacency, 120, engine=as_algorithm(Ucb))


def test_side_rewards_are_whole_and_have_their_arms_means():
    seen = []

    class Watcher:
        def select(self):
            return 0

        def update(self, observed, rewards):
            seen.append(rewards)

    graphbandits.simulate(Watcher, [0.2, 0.7], graph="complete", horizon=10_000)
    assert set(np.unique(seen)) == {0, 1}
    assert sorted(np.mean(seen, axis=0)) == pytest.approx([0.2, 0.7], abs=0.02)


def test_a_class_may_ask_for_the_graph_the_horizon_and_a_generator():
    given = {}

    class Asker(Ucb):
        def __init__(self, arms, horizon, graph, rng, word="a"):
            super().__init__(arms)
            given.update(horizon=horizon, edges=graph.sum(), draw=rng.random(), word=word)

    graphbandits.simulate(Asker, TEN_ARMS, graph="star", horizon=7, parameters={"word": "b"})
    assert 0 < given.pop("draw") < 1
    assert given == {"horizon": 7, "edges": 10 + 2 * 9, "word": "b"}
    with pytest.raises(UserError, match=r"Asker.*`graph`"):
        graphbandits.simulate(Asker, TEN_ARMS, hidden_graph=True, **OPTIONS)


def test_its_own_error_keeps_its_traceback():
    class Broken(Ucb):
        def update(self, observed, rewards):
            raise KeyError("mine")

    with pytest.raises(KeyError) as caught:
        graphbandits.simulate(Broken, TEN_ARMS, **OPTIONS)
    assert caught.traceback[-1].name == "update"


@pytest.mark.parametrize("arm", [-1, 10, 0.0, None])
def test_select_must_return_an_arm(arm):
    wrong = type("Wrong", (Ucb,), {"select": lambda self: arm})
    with pytest.raises(UserError, match=f"returned {arm} in round 1"):
        graphbandits.simulate(wrong, TEN_ARMS, **OPTIONS)


def test_a_class_that_cannot_be_told_of_arrivals_is_refused(tmp_path):
    (tmp_path / "old.py").write_text("class Old:\n    select = update = print\n")
    with pytest.raises(UserError, match="no method `arrive"):
        cells_of(tmp_path, algorithms="old.py", setting="ballooning", arms=None)


@pytest.mark.parametrize(
    ("default", "typed", "expected"),
    [
        ("", "5.0", 5.0),
        ("", "5", 5),
        ("", "1e3", 1000.0),
        ("", "'5'", "5"),
        ("", "yes", True),
        ("", "[[1.0, 2]]", [1.0, 2]),
        ("=0", "5.0", 5.0),
        ("=0.5", "5.0", 5.0),
        ("=0.5", "5", 5.0),
        ("=10", "1e3", 1000),
        ("='a'", "007", "007"),
    ],
)
def test_a_parameter_arrives_as_it_was_written(tmp_path, default, typed, expected):
    (tmp_path / "mine.py").write_text(
        f"class Mine:\n    def __init__(self, arms, q0{default}):\n"
        f"        assert repr(q0) == {json.dumps(repr(expected))}, repr(q0)\n"
        "    select = update = lambda *given: 0"
    )
    (tmp_path / "study.yaml").write_text(
        f"results: {tmp_path}/results\nexperiments:\n  e: {{algorithms: [{{file: mine.py, "
        f"q0: {typed}}}], distributions: uniform, graphs: empty, arms: 2, horizon: 3, seeds: 1}}"
    )
    assert len(graphbandits.load(compute(tmp_path / "study.yaml"), "table")) == 1
    options = {"graph": "empty", "horizon": 3, "parameters": {"q0": expected}}
    assert len(graphbandits.simulate(tmp_path / "mine.py", [0, 1], **options)) == 3


def test_a_call_of_exit_is_blamed_on_its_line(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import sys\nclass Mine:\n    update = print\n    def select(self):\n        sys.exit()"
    )
    with pytest.raises(UserError, match=r"mine\.py, line 5: this calls sys\.exit\(\)"):
        graphbandits.simulate(tmp_path / "mine.py", TEN_ARMS, **OPTIONS)
