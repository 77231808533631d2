"""A user's compiled code gives what the same code gives in Python, or is refused."""

import math
from math import log, sqrt

import numba
import numpy as np
import pytest
from support import TEN_ARMS

import graphbandits
from graphbandits import UserError
from graphbandits.errors import SAID
from graphbandits.verbs import algorithm, compiled, horizon, index, pull


@compiled
def inverse(n):
    return n**-1


def pulls(player, **options):
    options = {"graph": "empty", "horizon": 2000, "pulls": True} | options
    return graphbandits.simulate(player, TEN_ARMS, **options)["arm"].tolist()


def with_bonus(expression):
    scope = {"log": log, "sqrt": sqrt, "math": math, "np": np, "inverse": inverse}
    scope["__name__"] = __name__
    exec(f"def mine(mean, n, t, horizon, power=-1):\n    return mean + {expression}", scope)
    return index(scope["mine"])


def needed_python():
    return any("plain Python takes over" in notice for notice in SAID)


@pytest.mark.parametrize(
    ("with_integers", "with_floats", "stays_compiled"),
    [
        ("n**-1", "1 / n", True),
        ("pow(n, -1)", "1 / n", True),
        ("inverse(n)", "1 / n", True),
        ("sqrt(np.log(horizon**8) / n)", "sqrt(8 * log(horizon) / n)", True),
        ("sqrt(np.log(t * t * t * t * t * t * t) / n)", "sqrt(7 * log(t) / n)", False),
        ("n**power", "1 / n", False),
        ("sqrt(log(horizon**8) / n)", "sqrt(8 * log(horizon) / n)", True),
        ("sqrt(log(1 + 2 * t**8) / n)", "sqrt(log(1 + 2 * float(t) ** 8) / n)", True),
        ("sqrt(log(t * t * t * t * t * t * t) / n)", "sqrt(7 * log(t) / n)", False),
        ("sqrt(log(horizon**100) / n) / 9", "sqrt(100 * log(horizon) / n) / 9", False),
        ("sqrt(log(horizon << 70) / n)", "sqrt(log(horizon * 2.0**70) / n)", False),
        ("sqrt(log(int(horizon * 1e20)) / n)", "sqrt(log(horizon * 1e20) / n)", False),
    ],
)
def test_an_index_pulls_as_it_would_with_floats(with_integers, with_floats, stays_compiled):
    SAID.clear()
    assert pulls(with_bonus(with_integers)) == pulls(with_bonus(with_floats), debug=True)
    assert needed_python() != stays_compiled


@pytest.mark.parametrize(
    "expression", ["int(4 * (t + 1) ** -1 > 1)", "3**t % 7 % 2", "int((t + 1) * 2**60 > 0)"]
)
def test_an_algorithm_pulls_what_python_computes(expression):
    scope = {"pull": pull, "horizon": horizon, "__name__": __name__}
    loop = f"    for t in range(horizon(bandit)):\n        pull(bandit, {expression})"
    exec(f"def mine(bandit):\n{loop}", scope)
    found = graphbandits.simulate(
        algorithm(scope["mine"]), [0, 1], graph="empty", horizon=60, pulls=True
    )["arm"]
    expected = np.array([eval(expression, {"t": t}) for t in range(60)])
    assert found.tolist() in (expected.tolist(), (1 - expected).tolist())  # labels are shuffled


def test_an_overflow_that_comes_long_after_the_trial():
    @algorithm
    def mine(bandit):
        for t in range(horizon(bandit)):
            pull(bandit, int(t * t * t * t < 0))

    regret = graphbandits.simulate(mine, [0, 1], graph="empty", horizon=60_000)["regret"]
    assert regret.iloc[-1] in (0, 60_000)


def test_any_other_difference_from_python_is_refused():
    @algorithm
    def mine(bandit):
        for _ in range(horizon(bandit)):
            pull(bandit, int(np.power(np.arange(2, 4), -1).sum()))

    with pytest.raises(UserError, match="does not compile to what it says"):
        pulls(mine)


def test_a_vectorised_helper_is_compared_with_python_too():
    inverse = numba.vectorize(lambda n: n**-1)
    with pytest.raises(UserError, match="does not compile to what it says"):
        pulls(index(lambda mean, n: mean + inverse(n)))


def test_a_difference_can_be_accepted():
    def mine(bandit):
        for _ in range(horizon(bandit)):
            pull(bandit, int(math.log(0.0) < 0))

    with pytest.raises(UserError, match="trust_numba=True"):
        pulls(algorithm(mine))
    assert len(set(pulls(algorithm(mine, trust_numba=True)))) == 1


def test_a_parameter_that_is_written_as_a_float_stays_one():
    @algorithm
    def mine(bandit, q0=0):
        values = np.full(1, q0)
        values[0] += 0.5
        pull(bandit, int(values[0] > q0))

    def arm(q0):
        options = {"graph": "empty", "horizon": 1, "parameters": {"q0": q0}}
        return graphbandits.simulate(mine, [0, 1], **options)["regret"].item()

    assert arm(5.0) == arm(5.5) == arm("5.0") != arm(5)


@pytest.mark.parametrize(
    "choice",
    [
        "values.argsort()[-3]",
        "np.argsort(-values)[2]",
        "values.argsort(kind='mergesort')[int(np.median(weights) + np.average(weights))]",
        "np.argpartition(-values, 3)[1]",
        "np.array([weights[: 20 + arm].mean() for arm in range(30)]).argmax()",
    ],
)
def test_ties_in_sorts_and_sums_are_no_difference(choice):
    exec(
        "def mine(bandit):\n    values, weights = np.zeros(50), np.full(50, 0.1)\n"
        f"    for _ in range(horizon(bandit)):\n        arm = {choice}\n"
        "        values[arm] = pull(bandit, arm) - 0.5 * values.max()",
        scope := {"np": np, "pull": pull, "horizon": horizon, "__name__": __name__},
    )
    options = {"means": np.linspace(0, 1, 50), "graph": "empty", "horizon": 99, "pulls": True}
    mine = algorithm(scope["mine"])
    assert graphbandits.simulate(mine, **options).equals(
        graphbandits.simulate(mine, debug=True, **options)
    )
