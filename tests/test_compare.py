"""`graphbandits.compare` gives the workflow's numbers."""

import pandas as pd
import pytest
from matplotlib.figure import Figure
from support import SMALL, compute, write_config

import graphbandits

GREEDY = """
from graphbandits.verbs import index

@index
def greedy(mean, n, c=1.0):
    return mean + c / n
"""


def test_it_gives_exactly_the_workflows_numbers(tmp_path):
    (tmp_path / "greedy.py").write_text(GREEDY)
    exec(GREEDY, scope := {"__name__": __name__})
    keys = {"graphs": ["similarity", {"name": "random", "directed": True}], "seed": 4}
    mine = {"file": "greedy.py", "c": [1, 2]}
    folder = compute(write_config(tmp_path, algorithms=["ts-n", mine], **keys))
    mine = {"algorithm": scope["greedy"], "c": [1, 2]}
    study = graphbandits.compare(**SMALL | keys | {"algorithms": ["ts-n", mine]}, cores=2)
    for name in ("runs", "summary", "table", "bounds"):
        ours, stored = (
            frame.drop(columns="seconds", errors="ignore")
            for frame in (getattr(study, name), graphbandits.load(folder, name))
        )
        pd.testing.assert_frame_equal(ours, stored, check_exact=True)
    assert isinstance(study.plot(), Figure)


def test_another_seed_gives_fresh_instances():
    first, other = (graphbandits.compare(**SMALL, seed=seed, cores=1).runs for seed in (0, 1))
    assert not set(first.query("t == 300").regret) & set(other.query("t == 300").regret)


def test_a_misspelt_key_is_named():
    with pytest.raises(graphbandits.UserError, match="horizons"):
        graphbandits.compare(**SMALL, horizons=5)


def test_a_table_that_the_user_has_sorted_does_not_change_the_figure():
    study = graphbandits.compare(**SMALL | {"algorithms": ["ucb-n", "ts-n"]}, cores=1)

    def curves():
        return [line.get_ydata().tolist() for line in study.plot().axes[0].lines]

    before = curves()
    study.summary.loc[:] = study.summary.sort_values("mean").to_numpy()
    assert curves() == before
