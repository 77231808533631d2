"""Bounds against values computed separately, in exact fractions and by quadrature."""

import numpy as np
import pytest
from support import TEN_ARMS, cells_of, compute, write_config

import graphbandits
from graphbandits.papers import all_bounds
from graphbandits.problems.instance import Seed
from graphbandits.theory.facts import Facts
from graphbandits.theory.general_bounds import log_coefficient

SPACED = [0.9, 0.85, 0.78, 0.72, 0.6, 0.55, 0.41, 0.3, 0.22, 0.05]
BOUNDS = {bound.name: bound for bound in all_bounds()}
T = np.array([1e4])


def facts_of(folder, **changes):
    (cell,) = cells_of(folder, arms=None, horizon=10_000, **changes)
    return Facts(cell.problem, Seed(0, 0), T)


def values(facts, names):
    return {name: BOUNDS[name].formula(facts, T, 1 / T)[0] for name in names}


@pytest.mark.parametrize(
    ("means", "expected"),
    [
        (
            SPACED,
            {
                "qi-4.2": 506.055594,
                "qi-4.3": 62871.518929,
                "qi-eq6": 121325.665797,
                "qi-4.4": 19708.4344,
                "qi-4.5": 16649.021932,
                "qi-4.6": 61613.679461,
                "lykouris-3.3": 307551.16006,
                "lykouris-4.1": 76889.290015,
                "lykouris-4.2": 23376.863889,
                "lykouris-5.4": 3581.203394,
                "lykouris-5.5": 2522.355592,
                "trivial": 8500,
            },
        ),
        (
            TEN_ARMS,
            {
                "qi-4.2": 992.776098,
                "qi-4.3": 170898.942419,
                "qi-eq6": 296157.828565,
                "qi-4.4": 19178.156563,
                "qi-4.5": 80341.205921,
                "qi-4.6": 148764.621926,
                "lykouris-3.3": 570959.099019,
                "lykouris-4.1": 142741.274755,
                "lykouris-4.2": 19087.496445,
            },
        ),
    ],
)
def test_stationary_values(tmp_path, means, expected):
    assert values(facts_of(tmp_path, distributions={"means": means}), expected) == pytest.approx(
        expected, rel=1e-8
    )


@pytest.mark.parametrize(
    ("rewards", "coefficient"), [("gaussian", 6.925001), ("bernoulli", 4.004169)]
)
def test_the_linear_programme(tmp_path, rewards, coefficient):
    facts = facts_of(tmp_path, distributions={"means": SPACED}, rewards=rewards)
    assert log_coefficient(facts.instance) == pytest.approx(coefficient, rel=1e-6)


@pytest.mark.parametrize(
    ("law", "spread", "log_b", "upper", "lower"),
    [
        ("normal", 8, 158.735383, 48556535.0, -303404.17),
        ("uniform", 1, 43.708691, 1806665.99, -83531.64),
        ("half-triangle", 1, 32.511858, 1309197.71, -62140.39),
    ],
)
def test_ballooning_values(tmp_path, law, spread, log_b, upper, lower):
    facts = facts_of(tmp_path, setting="ballooning", distributions=law)
    assert facts.spread[0] == np.ptp(facts.means)
    assert facts.closest[0] == np.diff(np.sort(facts.means)).min()
    facts.spread, facts.closest = np.array([spread]), np.array([0.01])
    expected = {
        "qi-5.2": upper,
        "qi-5.3": np.log(1e4) * np.sqrt(1e4 * np.exp(0.2 * np.sqrt(2 * np.log(1e4)))),
        "qi-5.4": lower,
        "qi-5.5": 4000 * log_b * spread * 9.556914
        + 2 * spread
        + 9.6e4 * np.log(np.e * 1e4) ** 2
        + 0.4,
    }
    assert values(facts, expected) == pytest.approx(expected, rel=1e-7)


@pytest.mark.parametrize(
    ("changes", "names"),
    [
        ({}, "qi-4.2 qi-4.6 qi-4.7 side-observation-lp"),
        ({"algorithms": "d-ucb"}, "qi-4.2 qi-4.3 qi-eq6 qi-4.4"),
        ({"algorithms": "d-ucb", "graphs": "shuffled"}, ""),
        ({"algorithms": {"name": "c-ucb", "delta": 0.1}}, ""),
        ({"algorithms": {"name": "ucb-n-lykouris", "delta": 0.1}}, "lykouris-4.1"),
        ({"algorithms": "aae", "graphs": "star", "rewards": "beta"}, "lykouris-3.3"),
        (
            {"algorithms": "ts-n", "graphs": "star", "distributions": "normal"},
            "side-observation-lp",
        ),
        ({"setting": "ballooning", "arms": None}, ""),
        ({"setting": "ballooning", "arms": None, "algorithms": "d-ucb"}, "qi-5.2 qi-5.4"),
        ({"setting": "ballooning", "arms": None, "algorithms": "c-ucb"}, "qi-5.5"),
    ],
)
def test_where_bounds_apply(tmp_path, changes, names):
    (cell,) = cells_of(tmp_path, **changes)
    assert {name for name, bound in BOUNDS.items() if bound.applies(cell)} == {
        "trivial",
        *names.split(),
    }


def test_bounds_are_averaged_over_the_simulated_instances(tmp_path):
    folder = compute(write_config(tmp_path, arms=2, horizon=2, graphs="empty", seeds=7))
    gaps = graphbandits.load(folder, "runs").query("t == 2")["regret"]  # each arm is pulled once
    trivial = graphbandits.load(folder, "bounds").query("bound == 'trivial' and t == 2")["value"]
    assert trivial.item() == pytest.approx(2 * gaps.mean())
    assert list(graphbandits.load(folder, "quantities")["gap_max"]) == pytest.approx(list(gaps))
