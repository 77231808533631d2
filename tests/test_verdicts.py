"""Bounds are judged instance by instance, and each statement has one verdict."""

import numpy as np
import pytest
from support import SMALL, compute, perform, session_of, waiting, write_config

import graphbandits
from graphbandits.reporting.findings import Findings
from graphbandits.results.experiment import StoredResults
from graphbandits.theory.verdicts import judge

NOISE = np.linspace(-1, 1, 20)


@pytest.mark.parametrize(
    ("kind", "values", "expected_regret", "expected"),
    [
        ("upper", [200, 150, np.inf], 100, "holds"),
        ("upper", [2000, 1000, np.inf], 100, "vacuous here"),
        ("upper", [50, 1e9, 1e9], 100, "fails"),  # the mean of these bounds is far above the regret
        ("upper", [50, 1e9, 1e9], 40, "holds"),  # that one run was unlucky
        ("upper", [50, 1e9, 1e9], 50, "inconclusive"),
        ("upper", [np.nan, 150, np.nan], 100, "holds"),
        ("lower", [-5, 0, -9], 100, "vacuous here"),
        ("lower", [-5, 10, 20], 100, "holds"),
        ("lower", [-5, 10, 200], 100, "fails"),
    ],
)
def test_rules(kind, values, expected_regret, expected):
    numbers = np.array(values, float), np.full(3, 1000), np.full(3, 100.0)
    assert judge(kind, *numbers, lambda seed: expected_regret + NOISE).verdict == expected


@pytest.mark.parametrize(
    ("value", "expected"), [(100.9, "holds"), (99.1, "fails"), (100, "inconclusive")]
)
def test_runs_on_one_fixed_instance_are_its_repeats(value, expected):
    assert (
        judge("upper", np.full(20, value), np.full(20, 999), 100 + NOISE, None).verdict == expected
    )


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
    assert tuple(verdicts.loc["qi-4.6", ["verdict", "runs"]]) == ("fails", 20)

    claims = (tmp_path / "results" / "claims.md").read_text(encoding="utf-8")
    rows = [
        line for line in claims.partition("## Evidence")[0].splitlines() if line.startswith("| ")
    ]
    judged = [row.split(" | ")[:2] for row in rows if "Verdict" not in row]
    assert judged == [
        ["| not testable", "Theorem 4.2"],
        ["| **fails**", "Theorem 4.6"],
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
