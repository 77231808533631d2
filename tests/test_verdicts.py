"""Bounds are judged instance by instance, and each statement has one verdict."""

from collections import Counter
from itertools import cycle

import numpy as np
import pytest
from support import SMALL, compute, perform, session_of, waiting, write_config

import graphbandits
from graphbandits.reporting.findings import Findings
from graphbandits.results.experiment import StoredResults
from graphbandits.theory.verdicts import Case, judge


class Drawn:
    """Further runs from a known law."""

    def __init__(self, draw, seconds_a_run=0.01):
        self.regret = lambda seed, repeat: draw(seed)
        self.affordable = lambda seconds: int(seconds / seconds_a_run)


def verdict(kind, values, stored, draw, differ=True, worst=2000):
    size = len(stored)
    values = np.resize(np.array(values, float), size)
    limits = np.full(size, float(worst)), np.full(size, worst / 2)
    return judge(
        Case(kind == "lower", values, np.array(stored), *limits), Drawn(draw), differ
    ).verdict


@pytest.mark.parametrize(
    ("kind", "values", "expected_regret", "expected"),
    [
        ("upper", [200, 150, np.inf], 100, "holds"),
        ("upper", [2000, 1000, np.inf], 100, "vacuous here"),  # random play has 1,000
        ("upper", [50, 1e9, 1e9], 100, "fails"),  # the mean of these bounds is far above the regret
        ("upper", [50, 1e9, 1e9], 40, "holds"),  # that one run was unlucky
        ("upper", [50, 1e9, 1e9], 50, "inconclusive"),
        ("upper", [np.nan, 150, np.nan], 100, "holds"),
        ("upper", [0, -1, 0], 100, "fails"),
        ("lower", [-5, 0, -9], 100, "vacuous here"),
        ("lower", [-5, 10, 20], 100, "holds"),
        ("lower", [-5, 10, 200], 100, "fails"),
        ("lower", [-5, 10, 101], 100, "inconclusive"),  # one stuck run in 2,000 would make it true
    ],
)
def test_rules(kind, values, expected_regret, expected):
    noise = cycle([-0.5, 0.5])
    assert (
        verdict(kind, values, [100.0] * 3, lambda seed: expected_regret + next(noise)) == expected
    )


def test_a_bound_that_random_play_meets_can_still_fail():
    assert verdict("upper", [1200], [1900.0] * 5, lambda seed: 1900) == "fails"


@pytest.mark.long
@pytest.mark.parametrize("differ", [False, True])
def test_runs_that_seldom_get_stuck_fool_no_verdict(differ):
    """One run in 40 has a regret of 90,000, so the expected regret is 2,260."""
    rng = np.random.default_rng(0)

    def draw(seed):
        return 90_000.0 if rng.random() < 0.025 else 10.0

    def counted(kind, value):
        studies = ([draw(seed) for seed in range(20)] for _ in range(40))
        return Counter(verdict(kind, [value], runs, draw, differ, 90_000) for runs in studies)

    assert counted("upper", 115) == {"fails": 40}
    assert counted("lower", 2000)["fails"] == counted("upper", 2500)["fails"] == 0
    assert counted("lower", 100)["holds"] >= 36


def test_a_mean_of_bounds_does_not_hide_a_violation(tmp_path):
    means = {"scipy": "norm", "scale": 10, "rewards": "gaussian"}
    config = write_config(
        tmp_path, distributions=means, epsilons=1, arms=200, horizon=1e4, seeds=50
    )
    folder = compute(config, ["simulate", "summarise", "bounds", "figures", "page"])
    row = graphbandits.load(folder, "bounds").query("bound == 'qi-4.6' and t == horizon").iloc[0]
    regret = graphbandits.load(folder, "table")["mean"].item()
    assert row["median"] < regret < row["value"] and row["exceeded"] > 0.5
    verdicts = graphbandits.load(folder, "verdicts").set_index("bound")
    assert verdicts.loc["qi-4.6", "verdict"] == "fails"
    assert (
        f"instance of seed {verdicts.loc['qi-4.6', 'seed']}" in verdicts.loc["qi-4.6", "evidence"]
    )

    claims = (tmp_path / "results" / "claims.md").read_text(encoding="utf-8")
    rows = [
        line for line in claims.partition("## Evidence")[0].splitlines() if line.startswith("| ")
    ]
    judged = [row.split(" | ")[:2] for row in rows if "Verdict" not in row]
    assert judged == [
        ["| not testable", "Theorem 4.2"],
        ["| **fails**", "Theorem 4.6"],
        ["| not testable", "Remark 4.7"],
        ["| not testable", "Side-observation bound"],
    ]


@pytest.mark.parametrize(
    ("law", "proved"),
    [("uniform", True), ("normal", True), ({"scipy": "cauchy", "rewards": "gaussian"}, False)],
)
def test_bounds_are_called_unproved_only_where_lemma_a3_may_fail(tmp_path, law, proved):
    changes = {"setting": "ballooning", "arms": None, "algorithms": "c-ucb", "horizon": 1000}
    bounds = graphbandits.load(
        compute(write_config(tmp_path, distributions=law, **changes)), "bounds"
    )
    assert bounds.query("bound == 'qi-5.5'")["note"].str.contains("unproved").all() != proved


def test_no_verdict_comes_from_an_algorithm_that_was_edited_after_its_runs(tmp_path):
    code = "class Mine:\n    select = lambda self: 0\n    update = lambda *given: None\n"
    (tmp_path / "mine.py").write_text(code)
    (tmp_path / "zero.py").write_text(
        "import graphbandits\n@graphbandits.bound(algorithm='Mine', kind='upper')\n"
        "def zero(instance, t): return 0 * t"
    )
    config = write_config(tmp_path, algorithms="mine.py", bounds="zero.py")
    compute(config, ["simulate"])
    session = session_of(config)
    (job,) = waiting(session, ["bounds"])
    (tmp_path / "mine.py").write_text(code.replace(": 0", ": 1"))
    with pytest.raises(graphbandits.UserError, match=r"mine\.py has changed"):
        perform(job, session)


def test_a_shared_cell_counts_with_its_most_seeds(tmp_path):
    experiments = {"many": SMALL | {"seeds": 5}, "few": SMALL | {"seeds": 2}}
    compute(write_config(tmp_path, {"experiments": experiments}))
    stored = [StoredResults(tmp_path / "results" / name) for name in experiments]
    assert "made 5 runs" in Findings.of(stored).what_was_run


@pytest.mark.parametrize("setting", ["stationary", {"name": "ballooning", "every": 7, "batch": 2}])
def test_random_play_against_a_sum_over_the_rounds(tmp_path, setting):
    arms = 20 if setting == "stationary" else None
    folder = compute(write_config(tmp_path, setting=setting, arms=arms, horizon=31, seeds=1))
    means = graphbandits.instance(folder, seed=0).means
    present = [means[: arms or 2 * -(-t // 7)] for t in range(1, 32)]
    expected = sum(each.max() - each.mean() for each in present)
    assert graphbandits.load(folder, "verdicts")["random_play"][0] == pytest.approx(expected)
