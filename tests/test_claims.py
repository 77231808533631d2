"""Each claim, on made-up results that must give each verdict."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from support import ROOT, cells_of, study_of

from graphbandits.engine.starting import checkpoints
from graphbandits.papers import papers
from graphbandits.papers.qi2024.lemmas import has_independent_smallest_dominating_set
from graphbandits.theory.evidence import Outcome, growth_exponent

CLAIMS = {claim.id: claim for paper in papers() for claim in paper.claims}
FIGURE_1 = {"arms": 1e4, "horizon": 1e5}
FIGURE_2 = {"arms": 1e5, "horizon": 1e6, "epsilons": 0.01}
FIGURE_3 = {"setting": "ballooning", "arms": None, "horizon": 1e5}


@pytest.fixture
def outcome(tmp_path):
    rng = np.random.default_rng(0)

    def make(final=100, power=0.5, seeds=20, alpha=(4, 4), gamma=3, w=5, **changes):
        (cell,) = cells_of(tmp_path, seeds=seeds, **changes)
        t = checkpoints(cell.problem.horizon)
        regret = (final + rng.normal(size=(seeds, 1))) * (t / t[-1]) ** power
        columns = {"seed": range(seeds), "alpha_at_least": alpha[0], "alpha": alpha[1]}
        quantities = pd.DataFrame(columns | {"gamma": gamma, "w": w})
        return Outcome("e", cell, t, regret, {}, quantities, is_the_papers=True)

    return make


def findings(name, *outcomes):
    claim = CLAIMS[name]
    return claim.findings([replace(each, experiment=claim.experiments[0]) for each in outcomes])


def verdict(name, *outcomes):
    return min((each.verdict for each in findings(name, *outcomes)), key=lambda each: each.rank)


def test_ids_are_unique_and_every_named_experiment_exists():
    study = study_of(ROOT / "config" / "config.yaml")
    names = {experiment.name for experiment in study.experiments if experiment.papers_cells}
    ids = [claim.id for paper in papers() for claim in paper.claims]
    ids += [bound.name for paper in papers() for bound in paper.bounds]
    flaws = [flaw for paper in papers() for flaw in paper.flaws]
    assert len(set(ids)) == len(ids) and all(set(flaw.claims) <= set(ids) for flaw in flaws)
    assert all(set() < set(each.experiments) <= names for each in [*CLAIMS.values(), *flaws])


@pytest.mark.parametrize(
    ("name", "size", "better", "worse"),
    [
        ("qi-figure-1", FIGURE_1, {}, {"graphs": "random"}),
        ("control-uniform", FIGURE_1, {}, {"graphs": "shuffled"}),
        ("control-longer", FIGURE_1 | {"horizon": 1e6}, {}, {"graphs": "shuffled"}),
        ("qi-larger-epsilon", FIGURE_1, {}, {"epsilons": 0.05}),
        ("qi-figure-2", FIGURE_2, {"algorithms": "d-ucb"}, {}),
        ("qi-figure-2", FIGURE_2, {"algorithms": "c-ucb"}, {}),
    ],
)
def test_comparisons(outcome, name, size, better, worse):
    def judged(regret, **changes):
        first = outcome(regret, **size | better | changes)
        return verdict(name, first, outcome(100, **size | worse | changes))

    assert [judged(regret) for regret in (50, 150, 100)] == ["holds", "fails", "inconclusive"]
    assert judged(50, seeds=1) == "inconclusive"


def test_a_claim_is_judged_only_in_its_experiments_and_at_their_own_settings(outcome):
    both = outcome(**FIGURE_2), outcome(algorithms="d-ucb", **FIGURE_2)
    assert findings("qi-figure-2", *both) and not CLAIMS["qi-figure-2"].findings(list(both))
    assert not findings("qi-figure-2", *(replace(each, is_the_papers=False) for each in both))


def test_comparisons_are_paired_by_seed(outcome):
    usual = outcome(**FIGURE_2)
    ahead = replace(outcome(algorithms="d-ucb", **FIGURE_2), regret=usual.regret - 0.01)
    assert verdict("qi-figure-2", usual, ahead) == "holds"


@pytest.mark.parametrize(
    ("name", "changes", "if_linear", "if_not"),
    [
        ("qi-figure-3-linear", {"algorithms": "d-ucb"}, "holds", "fails"),
        (
            "qi-figure-3-sublinear",
            {"algorithms": "d-ucb", "distributions": "normal"},
            "fails",
            "holds",
        ),
        ("qi-figure-3-sublinear", {"algorithms": "c-ucb"}, "fails", "holds"),
        ("qi-4.7-ballooning", {"horizon": 2e4}, "holds", "fails"),
    ],
)
def test_growth(outcome, name, changes, if_linear, if_not):
    changes = FIGURE_3 | changes
    assert verdict(name, outcome(power=1, **changes)) == if_linear
    assert verdict(name, outcome(power=0.5, **changes)) == if_not
    assert verdict(name, outcome(power=1, seeds=2, **changes)) == "inconclusive"


@pytest.mark.parametrize(("double", "expected"), [(150, "holds"), (300, "fails"), (30, "fails")])
def test_similar_performance(outcome, double, expected):
    normal = FIGURE_3 | {"distributions": "normal"}
    both = outcome(double, algorithms="d-ucb", **normal), outcome(algorithms="c-ucb", **normal)
    assert verdict("qi-figure-3-similar", *both) == expected


@pytest.mark.parametrize("name", ["d-ucb", "c-ucb"])
def test_they_fail_only_where_ucb_n_does_not(outcome, name):
    def judged(theirs, ucb_n):
        size = {"graphs": "shuffled", "horizon": 1e5}
        both = outcome(power=theirs, algorithms=name, **size), outcome(power=ucb_n, **size)
        return verdict("qi-4.7-dissimilar", *both)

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
    assert verdict("qi-same-alpha", *both) == expected


@pytest.mark.parametrize(("gamma", "expected"), [(2, "holds"), (1, "fails"), (5, "fails")])
def test_proposition_4_1(outcome, gamma, expected):
    assert verdict("qi-4.1-alpha", outcome(gamma=gamma, **FIGURE_1)) == expected


@pytest.mark.parametrize(("alpha", "expected"), [(273, "holds"), (274, "fails")])
def test_lemma_a3(outcome, alpha, expected):
    """Its limit is 5·ln(10⁵)/ln(1/0.81) = 273.2."""
    assert verdict("qi-a.3", outcome(alpha=(alpha, alpha), **FIGURE_3)) == expected


def test_the_limits_on_m_and_b(outcome):
    assert verdict("qi-limits-on-m", outcome(distributions="normal", **FIGURE_3)) == "holds"
    (found,) = findings("qi-limits-on-b", outcome(**FIGURE_3))
    assert found.text == "B is 5,000, against a limit of 4,500."  # εT/2, and (1 - ε)εT/2


@pytest.mark.parametrize(
    ("members", "expected"),
    [([1, 4], True), ([0, 2, 4], False), ([1, 2, 4], False), ([1], False)],
)
def test_the_check_of_a_smallest_independent_dominating_set(monkeypatch, members, expected):
    """On a path of six arms: the right set, a larger one, a dependent one and one too small."""
    monkeypatch.setattr(
        "graphbandits.papers.qi2024.lemmas.sliced_dominating_set", lambda g: members
    )
    assert has_independent_smallest_dominating_set(np.arange(6.0), 1.5) == expected


@pytest.mark.parametrize(("w", "expected"), [(2, "holds"), (0.01, "fails"), (1e3, "vacuous here")])
def test_lemma_3_2(outcome, w, expected):
    made = outcome(w=w, distributions={"means": [0.9, 0.4]}, arms=None, graphs="empty")
    assert verdict("lykouris-3.2", made) == expected


@pytest.mark.parametrize(("slope", "expected"), [(5, "holds"), (-5, "fails")])
def test_the_second_papers_trends(outcome, slope, expected):
    usual = {"algorithms": "ts-n", "distributions": {"best": 0.7, "others": 0.4}, "horizon": 2e4}
    cliques = [
        outcome(100 + slope * n, graphs={"name": "cliques", "count": n}, alpha=(n, n), **usual)
        for n in (1, 4, 8)
    ]
    assert verdict("lykouris-alpha", *cliques) == expected
    stars = [outcome(100 + slope * n, arms=n, graphs="star", **usual) for n in (3, 9)]
    assert verdict("lykouris-star", *stars) == expected
