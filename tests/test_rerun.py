"""`graphbandits.rerun`, which each notebook's last cell calls."""

import pandas as pd
import pytest
from support import ROOT, compute, study_of, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.rerunning import _resized
from graphbandits.results.sizes import small_sizes

MINE = "class Mine:\n    select = lambda self: 1\n    update = lambda *given: None\n"
STEPS = ["simulate", "summarise"]


def test_unchanged_it_gives_the_stored_runs_even_without_the_data_files(tmp_path):
    (tmp_path / "mine.py").write_text(MINE)
    (tmp_path / "means.csv").write_text("id,rate\na,0.1\nb,0.5\nc,0.6\n")
    (tmp_path / "edges.csv").write_text("source,target\na,c\nb,c\n")
    changes = {
        "algorithms": ["mine.py", {"name": "ucb-n", "delta": 0.1}],
        "distributions": {"file": "means.csv", "column": "rate", "id": "id"},
        "graphs": [{"file": "edges.csv"}, "similarity"],
    }
    folder = compute(write_config(tmp_path, {"seed": 4}, arms=None, **changes), STEPS)
    for file in tmp_path.glob("*.csv"):
        file.unlink()
    again = graphbandits.rerun(folder, progress=False)
    pd.testing.assert_frame_equal(again.runs, graphbandits.load(folder, "runs"), check_exact=True)
    with pytest.raises(UserError, match="set their number"):
        graphbandits.rerun(folder, arms=2)


def test_it_keeps_the_setting_and_takes_further_algorithms(tmp_path):
    keys = {"setting": "ballooning", "distributions": "uniform", "epsilons": 0.1}
    config = write_config(tmp_path, algorithms="c-ucb", arms=None, horizon=[200, 400], **keys)
    small = graphbandits.rerun(compute(config, STEPS), horizon=100, seeds=2, add="d-ucb")
    direct = graphbandits.compare(algorithms=["c-ucb", "d-ucb"], horizon=[50, 100], seeds=2, **keys)
    pd.testing.assert_frame_equal(small.summary, direct.summary)


def test_every_experiment_of_the_papers_has_a_small_size_that_keeps_its_problems_apart():
    for experiment in study_of(ROOT / "config" / "config.yaml").experiments:
        sizes = small_sizes(experiment.cells)
        problems = [cell.problem for cell in experiment.cells]
        small = set(_resized(experiment.cells, {}, sizes["horizon"], sizes.get("arms")).values())
        assert len(small) == len(set(problems))
        assert max(max(problem.arms, problem.horizon) for problem in small) <= 5000
