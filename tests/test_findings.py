"""What the page and claims.md say of the papers is computed from the runs."""

import re
from dataclasses import replace

import pytest
from support import compute, study_of, write_config

import graphbandits
from graphbandits.config import study
from graphbandits.papers.qi2024.flaws import first_pulls_dropped
from graphbandits.reporting.agreement import Comparison
from graphbandits.reporting.findings import Findings, Section
from graphbandits.results.experiment import StoredResults
from graphbandits.results.intervals import Interval
from graphbandits.theory.evidence import load_outcomes
from graphbandits.theory.paper import Paper

THREE = [{"algorithms": "ucb-n", "horizon": [1e4, 1e5], "seeds": 8}]
CHANGES = {
    "three-arms": {"panels": THREE},
    "wide-means": {"seeds": 3},
    "wide-arrivals": {},
    "lemma-a3": {"seeds": 2},
    "large-gaps": {"seeds": 2},
    "noisy-similarity": {"graphs": "similarity", "horizon": 300, "seeds": 2},
}


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The papers' quicker experiments, at their own settings but for the last."""
    folder, papers = tmp_path_factory.mktemp("papers"), study._papers

    def only_some(layers):
        return [
            (
                place,
                {"experiments": {n: e for n, e in paper["experiments"].items() if n in CHANGES}},
            )
            for place, paper in papers(layers)
        ]

    config = write_config(folder, {"papers": "all", "experiments": CHANGES})
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(study, "_papers", only_some)
        compute(config)
        names = [experiment.name for experiment in study_of(config).experiments]
    return {name: StoredResults(folder / "results" / name) for name in names}


pytestmark = [pytest.mark.long, pytest.mark.xdist_group("findings")]


def test_each_failure_has_one_cause_with_a_table(stored):
    qi = Findings.of(list(stored.values())).sections[0]
    assert [shown.flaw.id for shown in qi.flaws] == ["lower-bound", "lemma", "first-pulls"]
    assert all(shown.table.rows for shown in qi.flaws) and not qi.other_failures
    assert [len(shown.failed) for shown in qi.flaws] == [1, 1, 6]
    assert "grow by 46.7" in qi.flaws[0].text and "order in T is not refuted" in qi.flaws[2].text


def test_theorem_4_2_fails_in_the_rows_of_its_own_experiment_alone(stored):
    def verdicts(name):
        return set(stored[name].verdicts.query("bound == 'qi-4.2'")["verdict"])

    assert (verdicts("three-arms"), verdicts("wide-means")) == ({"fails"}, {"not testable"})


def test_the_second_papers_bounds_get_a_test_that_random_play_would_fail(stored):
    rows = stored["large-gaps"].verdicts.query("bound.str.startswith('lykouris')")
    assert set(rows["bound"]) == {"lykouris-3.3", "lykouris-4.1", "lykouris-4.2"}
    assert set(rows["verdict"]) == {"holds"} and (2 * rows["value"] < rows["random_play"]).all()
    claims = graphbandits.load(stored["large-gaps"].manifest.folder, "claims")
    assert set(claims["id"] + " " + claims["verdict"]) == {"lykouris-3.2 holds"}


def test_the_sentence_on_the_papers_own_laws_counts_the_runs(stored):
    outcomes = load_outcomes(stored.values())
    assert (
        "Of 6 runs with the paper's own laws of the means, none"
        in first_pulls_dropped(outcomes).text
    )
    usual = next(
        each for each in outcomes if "qi-4.6" in each.verdicts and each.has(distribution="uniform")
    )
    usual.verdicts["qi-4.6"]["exceeded"] = 2
    assert re.search("of the means, at least 2 went above", first_pulls_dropped(outcomes).text)


def test_the_headline_depends_on_the_curves():
    close = Comparison("", 9, Interval(100, 90, 110), Interval(105, 95, 115), "")
    apart = replace(close, ours=Interval(150, 140, 160))
    assert Section("", [], curves=[close] * 4).headline == "The published figures reproduce."
    few = Section("", [], paper=Paper("", published_curves=26), curves=[close])
    assert "only 1 of the 26" in few.headline
    mixed = Section("", [], curves=[close, apart, apart])
    assert (
        "do not" in mixed.headline
        and "1 of 3 curves" in mixed.agreement
        and "50.0%" in mixed.agreement
    )
