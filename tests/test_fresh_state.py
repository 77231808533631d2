"""Every run of a user's algorithm starts from the same state, and each algorithm is itself."""

import importlib
import logging
import sys

import numba
import numpy as np
import pytest
from support import compute, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.errors import SAID
from graphbandits.verbs import algorithm, index, pull

TWO_ARMS = {"distributions": {"means": [0, 1]}, "graphs": "empty", "horizon": 9, "seeds": 6}
# It finds the best arm in its first two rounds, and then keeps to it only if it is the first run.
REMEMBERS = """
import functools, random
from random import random as draw
import numpy as np
import helper
{setup}
class Mine:
    runs = []
    def __init__(self, arms, seen=[]):
        self.is_first, self.t, self.best = {is_first}, -1, 0
    def select(self):
        self.t += 1
        return self.t if self.t < 2 else self.best if self.is_first else 1 - self.best
    def update(self, observed, rewards):
        self.best = observed[0] if rewards[0] else self.best
"""
PLACES = {
    "class": ("", "self.runs.append(1) or len(self.runs) == 1"),
    "module": ("COUNT = iter(range(10**9))", "next(COUNT) == 0"),
    "helper": ("", "helper.RUNS.append(1) or len(helper.RUNS) == 1"),
    "helper's function": ("", "helper.count() == 1"),
    "default": ("", "seen.append(1) or len(seen) == 1"),
    "cache": ("@functools.cache\ndef once(): return [1]", "bool(once() and once().pop())"),
    "generator": (
        "RNG = np.random.default_rng(0)",
        "RNG.random() == np.random.default_rng(0).random()",
    ),
}
HELPER = "RUNS = []\ndef count():\n    RUNS.append(1)\n    return len(RUNS)"


def final_regret(runs):
    return runs[runs["t"] == runs["t"].max()]["regret"].tolist()


@pytest.fixture
def imported(tmp_path, monkeypatch):
    """Imports a module of the test's folder, as a user's script would."""
    monkeypatch.syspath_prepend(tmp_path)
    yield importlib.import_module
    for name in ("mine", "helper"):
        sys.modules.pop(name, None)


@pytest.mark.parametrize("place", PLACES)
def test_state_does_not_outlive_a_run(tmp_path, imported, place):
    setup, is_first = PLACES[place]
    (tmp_path / "helper.py").write_text(HELPER)
    (tmp_path / "mine.py").write_text(REMEMBERS.format(setup=setup, is_first=is_first))
    config = write_config(tmp_path, algorithms="mine.py", arms=None, seeds_per_job=4, **TWO_ARMS)
    stored = graphbandits.load(compute(config, ["simulate", "summarise"]), "runs")
    assert final_regret(stored) == [1] * 6
    for given in (tmp_path / "mine.py", imported("mine").Mine):
        assert final_regret(graphbandits.compare(algorithms=given, **TWO_ARMS).runs) == [1] * 6
        for seed in range(3):
            run = graphbandits.simulate(given, [0, 1], graph="empty", horizon=9, seed=seed)
            assert final_regret(run) == [1]


def test_state_that_shows_only_after_the_trial_does_not_reach_the_next_call(monkeypatch):
    monkeypatch.setattr("graphbandits.simulation.single.leaves_state", lambda attempt: False)
    started = []

    class Mine:
        def __init__(self, arms):
            started.append(arms)
            self.arm = len(started) % 2

        select = update = lambda self, *given: self.arm

    runs = [graphbandits.simulate(Mine, [0, 1], graph="empty", horizon=9) for _ in range(4)]
    assert all(run.equals(runs[0]) for run in runs) and len(started) == 4


def test_a_parameter_that_a_run_changes_is_copied():
    class Mine:
        def __init__(self, arms, count):
            count += 1
            self.arm = count[0] % 2

        select = update = lambda self, *given: self.arm

    options = {"graph": "empty", "horizon": 9, "parameters": {"count": (count := np.array([0]))}}
    first, second = (graphbandits.simulate(Mine, [0, 1], **options) for _ in range(2))
    assert first.equals(second) and count[0] == 0


@pytest.mark.parametrize("place", ["generator", "class"])
def test_a_generator_that_restarts_with_each_run_is_named(tmp_path, capsys, place):
    setup, is_first = PLACES[place]
    (tmp_path / "helper.py").touch()
    (tmp_path / "mine.py").write_text(REMEMBERS.format(setup=setup, is_first=is_first))
    SAID.clear()
    graphbandits.compare(algorithms=tmp_path / "mine.py", **TWO_ARMS)
    assert ("all seeds get the same draws" in capsys.readouterr().err) == (place == "generator")


def test_logging_that_a_file_sets_up_ends_with_its_run(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import logging\nlogging.root.setLevel('INFO')\nlog = logging.getLogger('ours')\n"
        "log.addHandler(logging.FileHandler(__file__ + '.log'))\n"
        "class Mine:\n    __init__ = lambda self: log.info('begun')\n"
        "    select = update = lambda *given: 0"
    )
    graphbandits.compare(algorithms=tmp_path / "mine.py", **TWO_ARMS)
    assert (tmp_path / "mine.py.log").read_text() == "begun\n" * 6
    assert logging.root.level == logging.WARNING


def test_prepare_starts_afresh_too():
    calls = []

    @algorithm(prepare=lambda graph: calls.append(1) or len(calls))
    def mine(bandit, calls):
        for _ in range(9 if calls == 1 else 0):
            pull(bandit, 0)

    assert len(final_regret(graphbandits.compare(algorithms=mine, **TWO_ARMS).runs)) == 6


def test_a_copy_draws_from_the_generators_that_each_run_seeds(tmp_path, imported):
    (tmp_path / "mine.py").write_text(
        "from random import random\nfrom numpy.random import rand\nclass Mine:\n"
        "    select = lambda self: int(random() < 0.5) ^ int(rand() < 0.5)\n"
        "    update = lambda *given: None"
    )
    keys = TWO_ARMS | {"horizon": 200}
    by_file, by_class = (
        final_regret(graphbandits.compare(algorithms=given, **keys).runs)
        for given in (tmp_path / "mine.py", imported("mine").Mine)
    )
    assert by_file == by_class and len(set(by_class)) > 2


def test_what_cannot_be_copied_is_named():
    held = (number for number in range(9))

    class Mine:
        select = update = lambda *given: next(held, 0) * 0

    with pytest.raises(UserError, match=r"cannot be copied.*generator"):
        graphbandits.compare(algorithms=Mine, **TWO_ARMS)
    with pytest.raises(UserError, match="cannot be copied"):
        graphbandits.simulate(Mine, [0, 1], graph="empty", horizon=9)


FACTORIES = """
from graphbandits.verbs import index

def make_index(sign):
    @index
    def made(mean, n):
        return sign * mean
    return made

def make_class(sign):
    class Made:
        best, t = 0, -1
        def select(self):
            self.t += 1
            return self.t if self.t < 2 else self.best if self.sign > 0 else 1 - self.best
        def update(self, observed, rewards):
            self.best = observed[0] if rewards[0] else self.best
    Made.sign = sign
    return Made

best, worst = make_index(1), make_index(-1)
Best, Worst = make_class(1), make_class(-1)
Heir = type(Best.__name__, (Best,), {"sign": -1})
"""
EXPECTED = {"best": 1, "worst": 8, "Best": 1, "Worst": 8, "Heir": 8}


def test_algorithms_that_share_a_name_stay_apart(tmp_path, imported):
    (tmp_path / "mine.py").write_text(FACTORIES)
    entries = [
        {"file": "mine.py", "class" if name.istitle() else "name": name} for name in EXPECTED
    ]
    config = write_config(tmp_path, algorithms=entries, arms=None, **TWO_ARMS)
    stored = graphbandits.load(compute(config, ["simulate", "summarise"]), "table")
    entries = [{"algorithm": getattr(imported("mine"), name), "name": name} for name in EXPECTED]
    compared = graphbandits.compare(algorithms=entries, **TWO_ARMS).table
    for table in (stored, compared):
        assert dict(zip(table["algorithm"], table["mean"], strict=True)) == EXPECTED


def test_two_algorithms_with_one_name_are_not_taken_for_one(tmp_path, imported):
    (tmp_path / "mine.py").write_text(FACTORIES)
    mine = imported("mine")
    with pytest.raises(UserError, match="name"):
        graphbandits.compare(algorithms=[mine.Best, mine.Worst], **TWO_ARMS)


def test_the_helper_beside_a_file_wins_over_the_callers_own(tmp_path, imported):
    (tmp_path / "helper.py").write_text("SIGN = -1")
    (tmp_path / "study").mkdir()
    (tmp_path / "study" / "helper.py").write_text("SIGN = 1")
    file = tmp_path / "study" / "mine.py"
    file.write_text(
        "from graphbandits.verbs import index\nfrom helper import SIGN\n"
        "@index\ndef mine(mean, n):\n    return SIGN * mean"
    )
    callers = imported("helper")
    assert final_regret(graphbandits.simulate(file, [0, 1], graph="empty", horizon=9)) == [1]
    assert sys.modules["helper"] is callers


def test_a_vectorised_helper_that_is_defined_again():
    exec("def mine(mean, n):\n    return signed(mean)", scope := {"__name__": __name__})
    mine, regrets = index(scope["mine"]), []
    for text in ("lambda x: x", "lambda x: -x"):
        scope["signed"] = numba.vectorize(["f8(f8)"])(eval(text))
        regrets += final_regret(graphbandits.simulate(mine, [0, 1], graph="empty", horizon=9))
    assert regrets == [1, 8]


def test_a_bound_has_the_values_that_it_had_when_compare_was_called():
    factor = np.array([2.0])

    @graphbandits.bound(kind="upper")
    def mine(instance, t):
        return factor * t

    study = graphbandits.compare(algorithms="ucb-n", bounds=mine, **TWO_ARMS)
    factor[0] = 5
    assert study.bounds.query("bound == 'mine' and t == 9")["value"].item() == 18
