"""Intervals, paired comparisons and the LaTeX table."""

import shutil
import subprocess

import numpy as np
import pytest
from scipy import stats
from support import compute, write_config

import graphbandits
from graphbandits.results.comparisons import as_good_as_the_best
from graphbandits.results.intervals import mean_interval, student_interval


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
    assert as_good_as_the_best([behind(0.03), best, behind(0.02)]) == [False, True, False]
    assert as_good_as_the_best([behind(0.03), best, behind(0.04)]) == [True, True, True]
    assert as_good_as_the_best([best, best.copy(), best + 1]) == [True, True, False]


def test_paired_differences_cover_whatever_varies(tmp_path):
    folder = compute(write_config(tmp_path, graphs=["similarity", "star"], epsilons=[0.1, 0.2]))
    rows = graphbandits.load(folder, "differences").set_index("differs_in")
    final = graphbandits.load(folder, "table")["mean"]
    assert rows.loc["epsilon", "difference"] == pytest.approx(final[1] - final[0])
    assert rows.loc["graph", "difference"] == pytest.approx(final[2] - final[0])


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    folder = tmp_path_factory.mktemp("table")
    names = ["50% of $a_b$ & {c} #1 \\x", 'é, "q" λ-Δ, and a name that goes on and on and on']
    changes = {
        "algorithms": [
            {"name": "ucb-n", "label": r"[KL]-UCB$_\alpha$ (ours), with a long name"},
            "ts-n",
        ],
        "distributions": [{"name": name, "means": [0.1, 0.5, 0.9]} for name in names],
        "epsilons": [0.1, 0.2, 0.3, 0.5],
    }
    config = write_config(folder, arms=None, seeds=10, **changes)
    return compute(config, ["simulate", "summarise"]) / "table.tex"


def test_a_row_for_each_algorithm_with_the_best_in_bold(table):
    text = table.read_text(encoding="utf-8")
    best = [line for line in text.splitlines() if line.startswith("TS-N")]
    assert sum(line.count(r"\textbf") for line in best) == text.count(r"\textbf") == 8
    assert "Holm" in text and r"UCB$_\alpha$" in text and r"$\lambda$-$\Delta$" in text
    assert r"50\% of \$a\_b\$ \& \{c\} \#1 \textbackslash{}x" in text


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="LaTeX is not installed")
def test_it_compiles_and_fits_the_page(table, tmp_path):
    shutil.copy(table, tmp_path)
    document = (
        r"\documentclass{article}\usepackage{booktabs}\begin{document}\input{table}\end{document}"
    )
    (tmp_path / "main.tex").write_text(document)
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "main"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert done.returncode == 0 and "Overfull" not in done.stdout, done.stdout
