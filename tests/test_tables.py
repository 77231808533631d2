"""Intervals and paired comparisons."""

import numpy as np
import pytest
from scipy import stats
from support import compute, write_config

import graphbandits
from graphbandits.results.comparisons import as_good_as_the_best
from graphbandits.results.intervals import mean_interval, student_interval
from graphbandits.verbs import index


def test_the_interval_is_the_plain_bootstrap_t():
    sample = np.random.default_rng(1).exponential(size=30)
    draws = np.random.default_rng(0).multinomial(30, [1 / 30] * 30, 999)
    resamples = np.array([np.repeat(sample, times) for times in draws])
    t = (resamples.mean(axis=1) - sample.mean()) / stats.sem(resamples, axis=1)
    expected = sample.mean() - np.sort(t)[[974, 24]] * stats.sem(sample)
    assert mean_interval(sample)[1:] == pytest.approx(tuple(expected))


def test_it_covers_a_skewed_mean_more_often_than_students():
    samples = np.random.default_rng(0).lognormal(size=(10, 3000))
    ends = [interval(samples)[1:] for interval in (student_interval, mean_interval)]
    student, bootstrap = (np.mean((low < np.e**0.5) & (np.e**0.5 < high)) for low, high in ends)
    assert student < 0.86 and bootstrap > 0.9


def test_students_serves_where_resampling_cannot():
    for sample in (np.arange(5.0), np.r_[np.zeros(9), 1]):
        assert mean_interval(sample)[1:] == pytest.approx(
            stats.ttest_1samp(sample, 0).confidence_interval()
        )
    assert mean_interval(np.ones(20)) == (1, 1, 1)


def test_holms_correction():
    """The p-values are set by shifting one zero-mean sample."""
    noise = np.random.default_rng(0).normal(size=30)
    noise -= noise.mean()

    def behind(p):
        return noise + stats.t.isf(p / 2, 29) * stats.sem(noise)

    best = np.zeros(30)
    assert as_good_as_the_best([behind(0.04), best]) == [False, True]
    # Three algorithms make three pairs. The two that are behind are equal.
    assert as_good_as_the_best([behind(0.015), best, behind(0.015)]) == [False, True, False]
    assert as_good_as_the_best([behind(0.02), best, behind(0.02)]) == [True, True, True]
    assert as_good_as_the_best([best, best.copy(), best + 1]) == [True, True, False]


def test_paired_differences_cover_whatever_varies(tmp_path):
    folder = compute(write_config(tmp_path, graphs=["similarity", "star"], epsilons=[0.1, 0.2]))
    rows = graphbandits.load(folder, "differences").set_index("differs_in")
    final = graphbandits.load(folder, "table")["mean"]
    assert rows.loc["epsilon", "difference"] == pytest.approx(final[1] - final[0])
    assert rows.loc["graph", "difference"] == pytest.approx(final[2] - final[0])


def test_equal_algorithms_all_keep_their_bold_95_times_in_100():
    tables = np.random.default_rng(0).normal(size=(400, 10, 20))
    assert np.mean([not all(as_good_as_the_best(list(table))) for table in tables]) <= 0.06


def test_no_interval_passes_the_regret_that_is_possible():
    @index
    def greedy(mean, n):
        return mean + 9 * (n < 3)

    study = graphbandits.compare(
        algorithms=[greedy, "ts-n"],
        distributions={"means": [0.7, 0.4]},
        graphs="empty",
        horizon=10_000,
        seeds=10,
        seed=0,
    )
    assert mean_interval(study.runs.query("t == 10000")["regret"].to_numpy()[:10])[2] > 6000
    summary = study.summary
    assert (summary["ci_high"] <= 0.3 * summary["t"] + 1e-9).all() and summary["ci_low"].min() == 0
    assert study.differences["ci_low"].item() >= -3000


def test_a_swept_parameter_has_its_column_in_every_table(tmp_path):
    graphs = {"networkx": "random_regular_graph", "d": [2, 4]}
    changes = {"algorithms": {"name": "ucb-n", "delta": [0.1, 0.5]}, "graphs": graphs}
    folder = compute(write_config(tmp_path, **changes))
    for what in ("differences", "verdicts", "bounds"):
        assert set(graphbandits.load(folder, what)["delta"]) == {0.1, 0.5}
    quantities = graphbandits.load(folder, "quantities")  # which has a `d` of its own
    assert list(quantities["graph_d"]) == [2] * 3 + [4] * 3 and "delta" not in quantities
