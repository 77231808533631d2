"""Each claim, on made-up results that must give each verdict."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import cells_of

from graphbandits.engine.runner import checkpoints
from graphbandits.papers import all_bounds, papers
from graphbandits.reporting.claims import claims_text
from graphbandits.theory.bound_claims import claims_of
from graphbandits.theory.evidence import Outcome, growth_exponent

CLAIMS = [claim for paper in papers() for claim in paper.claims]
CLAIMS += [claim for bound in all_bounds()[1:] for claim in claims_of(bound)]
BALLOONING = {"setting": "ballooning", "arms": None}


@pytest.fixture
def curve(tmp_path):
    rng = np.random.default_rng(0)

    def make(final=100, power=0.5, seeds=20, bound=None, alpha=(4, 4), gamma=3, **changes):
        (cell,) = cells_of(tmp_path, **changes)
        t = checkpoints(cell.problem.horizon)
        regret = (final + rng.normal(size=(seeds, 1))) * (t / t[-1]) ** power
        columns = {
            "alpha_at_least": alpha[0],
            "alpha": alpha[1],
            "gamma": gamma,
            "alpha_is": "exact",
        }
        quantities = pd.DataFrame({"seed": range(seeds)} | columns)
        return Outcome("e", replace(cell, seeds=seeds), t, regret, bound or {}, quantities)

    return make


def verdict(words, *curves):
    (claim,) = [claim for claim in CLAIMS if words in claim.statement]
    return claim.judge(claim.examine(list(curves)))


@pytest.mark.parametrize(
    ("words", "better", "worse"),
    [
        ("against a random graph", {}, {"graphs": "random"}),
        ("graph shuffled", {}, {"graphs": "shuffled"}),
        ("falls as ε grows", {"epsilons": 0.2}, {}),
        ("D-UCB beats", {"algorithms": "d-ucb"}, {}),
        ("C-UCB beats", {"algorithms": "c-ucb"}, {}),
    ],
)
def test_comparisons(curve, words, better, worse):
    assert verdict(words, curve(50, **better), curve(100, **worse)) == "holds"
    assert verdict(words, curve(150, **better), curve(100, **worse)) == "fails"
    assert verdict(words, curve(100, **better), curve(100, **worse)) == "inconclusive"
    assert verdict(words, curve(50, seeds=1, **better), curve(100, **worse)) == "inconclusive"
    assert verdict(words, curve(50, arms=21, **better), curve(100, **worse)).startswith(
        "not tested"
    )


def test_comparisons_are_paired_by_seed(curve):
    usual = curve()
    ahead = replace(curve(algorithms="d-ucb"), regret=usual.regret - 0.01)
    assert verdict("D-UCB beats", usual, ahead) == "holds"


def test_one_contrary_setting_fails_a_claim(curve):
    curves = [
        curve(final, algorithms=name, arms=arms)
        for final, name, arms in [
            (9, "d-ucb", 5),
            (50, "ucb-n", 5),
            (90, "d-ucb", 6),
            (50, "ucb-n", 6),
        ]
    ]
    assert verdict("D-UCB beats", *curves) == "fails"


@pytest.mark.parametrize(
    ("words", "changes", "if_linear", "if_not"),
    [
        ("D-UCB is linear", BALLOONING | {"algorithms": "d-ucb"}, "holds", "fails"),
        (
            "D-UCB is sublinear",
            BALLOONING | {"algorithms": "d-ucb", "distributions": "normal"},
            "fails",
            "holds",
        ),
        ("C-UCB is sublinear", BALLOONING | {"algorithms": "c-ucb"}, "fails", "holds"),
        ("UCB-N is linear", BALLOONING, "holds", "fails"),
    ],
)
def test_growth(curve, words, changes, if_linear, if_not):
    assert verdict(words, curve(power=1, **changes)) == if_linear
    assert verdict(words, curve(power=0.5, **changes)) == if_not
    assert verdict(words, curve(power=1, seeds=2, **changes)) == "inconclusive"


def test_d_ucb_fails_only_where_ucb_n_does_not(curve):
    def outcome(d_ucb, ucb_n):
        curves = (
            curve(power=d_ucb, algorithms="d-ucb", graphs="shuffled"),
            curve(power=ucb_n, graphs="shuffled"),
        )
        return verdict("D-UCB can fail", *curves)

    assert outcome(1, 0.5) == "holds"
    assert outcome(1, 1) == outcome(0.5, 0.5) == "inconclusive"


def test_the_exponent_ignores_a_first_cost(curve):
    made = curve(power=0.7, horizon=10**5)
    assert growth_exponent(replace(made, regret=made.regret + 1000)).value == pytest.approx(
        0.7, abs=0.01
    )


@pytest.mark.parametrize(
    ("alpha", "expected"), [((4, 4.5), "holds"), ((8, 12), "fails"), ((4, 12), "inconclusive")]
)
def test_same_independence_number(curve, alpha, expected):
    assert verdict("about the same", curve(), curve(graphs="random", alpha=alpha)) == expected


@pytest.mark.parametrize(("gamma", "expected"), [(2, "holds"), (1, "fails"), (5, "fails")])
def test_proposition_4_1(curve, gamma, expected):
    assert verdict("γ ≤ α", curve(gamma=gamma)) == expected


@pytest.mark.parametrize(("slope", "expected"), [(60, "holds"), (8, "fails")])
def test_three_arms(curve, slope, expected):
    means = {"arms": None, "distributions": {"means": [0.55, 0.5, 0.3], "rewards": "gaussian"}}
    curves = [
        curve(slope * np.log(t), horizon=t, bound={"qi-4.2": 46.7 * np.log(t)}, **means)
        for t in (1e4, 1e5, 1e6)
    ]
    assert verdict("0.55, 0.5 and 0.3", *curves) == expected


@pytest.mark.parametrize(("slope", "expected"), [(5, "holds"), (-5, "fails")])
def test_the_second_papers_trends(curve, slope, expected):
    cliques = [
        curve(
            100 + slope * n, algorithms="ts-n", graphs={"name": "cliques", "count": n}, alpha=(n, n)
        )
        for n in (1, 4, 8)
    ]
    assert verdict("grows with the independence number", *cliques) == expected
    star = {"algorithms": "ts-n", "graphs": "star", "distributions": {"best": 0.7, "others": 0.4}}
    assert (
        verdict("On a star", *(curve(100 + slope * n, arms=n, **star) for n in (3, 9))) == expected
    )


@pytest.mark.parametrize(
    ("words", "value", "expected"),
    [
        ("below qi-4.6", 200, "holds"),
        ("below qi-4.6", np.inf, "holds"),
        ("below qi-4.6", 50, "fails"),
        ("below qi-4.6", 100, "inconclusive"),
        ("below qi-4.6", np.nan, "not tested by this config"),
        ("above qi-5.4", -5, "holds"),
        ("above qi-5.4", 200, "fails"),
        ("above side-observation-lp", 50, "inconclusive"),
        ("above side-observation-lp", 200, "inconclusive"),
        ("than lykouris-5.4", 200, "inconclusive"),
        ("qi-4.6 says more", 200, "holds"),
        ("qi-4.6 says more", 400, "fails"),
        ("qi-5.4 says more", 1, "holds"),
        ("qi-5.4 says more", -1, "fails"),
        ("qi-5.4 says more", 400, "fails"),
    ],
)
def test_bounds(curve, words, value, expected):
    name = next(word for word in words.split() if "-" in word)
    assert verdict(words, curve(bound={name: value, "trivial": 300})) == expected


def test_with_no_results_nothing_is_tested():
    assert claims_text([]).count("**not tested by this config**") == len(CLAIMS)
