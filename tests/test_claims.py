"""Each claim, on made-up results that must give each verdict."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import cells_of

from graphbandits.papers import papers
from graphbandits.simulation.runner import checkpoints
from graphbandits.theory.bound_claims import claim_of
from graphbandits.theory.evidence import Outcome, growth_exponent
from graphbandits.theory.verdicts import Verdict

CLAIMS = [c for paper in papers() for c in (*paper.claims, *map(claim_of, paper.bounds))]
FIGURE_1 = {"arms": 1e4, "horizon": 1e5}
FIGURE_2 = {"arms": 1e5, "horizon": 1e6, "epsilons": 0.01}
FIGURE_3 = {"setting": "ballooning", "arms": None, "horizon": 1e5}


@pytest.fixture
def outcome(tmp_path):
    rng = np.random.default_rng(0)

    def make(final=100, power=0.5, seeds=20, alpha=(4, 4), gamma=3, experiment="e", **changes):
        (cell,) = cells_of(tmp_path, seeds=seeds, **changes)
        t = checkpoints(cell.problem.horizon)
        regret = (final + rng.normal(size=(seeds, 1))) * (t / t[-1]) ** power
        columns = {
            "seed": range(seeds),
            "alpha_at_least": alpha[0],
            "alpha": alpha[1],
            "gamma": gamma,
        }
        return Outcome(experiment, cell, t, regret, [], pd.DataFrame(columns))

    return make


def findings(words, *outcomes):
    (claim,) = [claim for claim in CLAIMS if words in claim.statement]
    return claim, claim.examine(list(outcomes))


def verdict(words, *outcomes):
    _, found = findings(words, *outcomes)
    return min((each.verdict for each in found), key=list(Verdict).index, default=None)


@pytest.mark.parametrize(
    ("words", "size", "better", "worse"),
    [
        ("against a random graph", FIGURE_1, {}, {"graphs": "random"}),
        ("by the paper's horizon", FIGURE_1, {}, {"graphs": "shuffled"}),
        ("ten times that horizon", FIGURE_1 | {"horizon": 1e6}, {}, {"graphs": "shuffled"}),
        ("falls as ε grows", FIGURE_1, {}, {"epsilons": 0.05}),
        ("less regret than UCB-N", FIGURE_2, {"algorithms": "d-ucb"}, {}),
        ("less regret than UCB-N", FIGURE_2, {"algorithms": "c-ucb"}, {}),
    ],
)
def test_comparisons(outcome, words, size, better, worse):
    def judged(regret, **changes):
        first = outcome(regret, **size | better | changes)
        return verdict(words, first, outcome(100, **size | worse | changes))

    assert [judged(regret) for regret in (50, 150, 100)] == ["holds", "fails", "inconclusive"]
    assert judged(50, seeds=1) == "inconclusive"
    for elsewhere in ({"arms": 20}, {"horizon": 1000}, {"rewards": "beta"}):
        assert judged(150, **elsewhere) is None


def test_evidence_names_the_experiment_that_has_both_sides(outcome):
    first = outcome(50, experiment="figure1", **FIGURE_1)
    shuffled = outcome(experiment="control", graphs="shuffled", **FIGURE_1)
    _, found = findings(
        "by the paper's horizon", first, replace(first, experiment="control"), shuffled
    )
    assert [finding.experiment for finding in found] == ["control"]


def test_comparisons_are_paired_by_seed(outcome):
    usual = outcome(**FIGURE_2)
    ahead = replace(outcome(algorithms="d-ucb", **FIGURE_2), regret=usual.regret - 0.01)
    assert verdict("less regret than UCB-N", usual, ahead) == "holds"


@pytest.mark.parametrize(
    ("words", "changes", "if_linear", "if_not"),
    [
        ("D-UCB's regret is linear", {"algorithms": "d-ucb"}, "holds", "fails"),
        ("is sublinear", {"algorithms": "d-ucb", "distributions": "normal"}, "fails", "holds"),
        ("is sublinear", {"algorithms": "c-ucb"}, "fails", "holds"),
        ("UCB-N's regret is linear", {"horizon": 2e4}, "holds", "fails"),
    ],
)
def test_growth(outcome, words, changes, if_linear, if_not):
    changes = FIGURE_3 | changes
    assert verdict(words, outcome(power=1, **changes)) == if_linear
    assert verdict(words, outcome(power=0.5, **changes)) == if_not
    assert verdict(words, outcome(power=1, seeds=2, **changes)) == "inconclusive"
    assert verdict(words, outcome(power=1, **changes | {"horizon": 1000})) is None


@pytest.mark.parametrize(("double", "expected"), [(150, "holds"), (300, "fails"), (30, "fails")])
def test_similar_performance(outcome, double, expected):
    normal = FIGURE_3 | {"distributions": "normal"}
    both = outcome(double, algorithms="d-ucb", **normal), outcome(algorithms="c-ucb", **normal)
    assert verdict("perform similarly", *both) == expected


@pytest.mark.parametrize("name", ["d-ucb", "c-ucb"])
def test_they_fail_only_where_ucb_n_does_not(outcome, name):
    def judged(theirs, ucb_n):
        size = {"graphs": "shuffled", "horizon": 1e5}
        both = outcome(power=theirs, algorithms=name, **size), outcome(power=ucb_n, **size)
        return verdict("may have linear", *both)

    assert judged(1, 0.5) == "holds"
    assert judged(1, 1) == judged(0.5, 0.5) == "inconclusive"


def test_the_exponent_ignores_a_first_cost(outcome):
    made = outcome(power=0.7, horizon=10**5)
    exponent = growth_exponent(replace(made, regret=made.regret + 1000))
    assert exponent.value == pytest.approx(0.7, abs=0.01)


@pytest.mark.parametrize(
    ("alpha", "expected"), [((4, 7), "holds"), ((9, 12), "fails"), ((4, 12), "inconclusive")]
)
def test_same_independence_number(outcome, alpha, expected):
    both = outcome(**FIGURE_1), outcome(graphs="random", alpha=alpha, **FIGURE_1)
    assert verdict("roughly the same", *both) == expected


@pytest.mark.parametrize(("gamma", "expected"), [(2, "holds"), (1, "fails"), (5, "fails")])
def test_proposition_4_1(outcome, gamma, expected):
    assert verdict("γ ≤ α", outcome(gamma=gamma, **FIGURE_1)) == expected


@pytest.mark.parametrize(("alpha", "expected"), [(273, "holds"), (274, "fails")])
def test_lemma_a3(outcome, alpha, expected):
    """Its limit is 5·ln(10⁵)/ln(1/0.81) = 273.2."""
    assert verdict("from any law", outcome(alpha=(alpha, alpha), **FIGURE_3)) == expected


def test_the_limits_on_m_and_b(outcome):
    assert verdict("number M", outcome(distributions="normal", **FIGURE_3)) == "holds"
    _, (found,) = findings("number B", outcome(**FIGURE_3))
    assert found.text == "B is 5,000, against a limit of 4,500"  # εT/2, and (1 - ε)εT/2


@pytest.mark.parametrize(("slope", "expected"), [(60, "holds"), (8, "fails")])
def test_three_arms(outcome, slope, expected):
    means = {"arms": None, "distributions": {"means": [0.55, 0.5, 0.3], "rewards": "gaussian"}}
    outcomes = [outcome(slope * np.log(t), horizon=t, **means) for t in (1e4, 1e5, 1e6)]
    _, (found,) = findings("Any consistent", *outcomes)
    assert found.verdict == expected and "claimed 46.7, of which C1/ε alone is 6.73" in found.text


@pytest.mark.parametrize(("slope", "expected"), [(5, "holds"), (-5, "fails")])
def test_the_second_papers_trends(outcome, slope, expected):
    usual = {"algorithms": "ts-n", "distributions": {"best": 0.7, "others": 0.4}, "horizon": 2e4}
    cliques = [
        outcome(100 + slope * n, graphs={"name": "cliques", "count": n}, alpha=(n, n), **usual)
        for n in (1, 4, 8)
    ]
    assert verdict("grows with α", *cliques) == expected
    stars = [outcome(100 + slope * n, arms=n, graphs="star", **usual) for n in (3, 9)]
    assert verdict("On a star", *stars) == expected
