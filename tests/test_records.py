"""An algorithm's own numbers by round."""

import numpy as np
import pytest
from support import SMALL, compute, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.verbs import algorithm, horizon, pull, record

CLASS = """
class Counter:
    records = ["active"]
    def __init__(self, arms, step=1):
        self.active, self.step = 0, step
    def select(self):
        return 0
    def update(self, observed, rewards):
        self.active -= self.step
"""


@algorithm(records=["square", "late"])
def recording(bandit):
    for t in range(1, horizon(bandit) + 1):
        pull(bandit, 0)
        record(bandit, "square", t * t)
        if t % 1000 == 3:
            record(bandit, "late", t > 3)


@pytest.mark.parametrize("debug", [False, True])
def test_a_round_stores_the_last_value_that_was_set(debug):
    run = graphbandits.simulate(recording, [0.5], graph="empty", horizon=5000, debug=debug)
    t = run["t"].to_numpy()
    np.testing.assert_array_equal(run["square"], t**2)
    np.testing.assert_array_equal(run["late"], np.where(t < 3, np.nan, t >= 1003))


def test_records_are_stored_summarised_and_drawn(tmp_path):
    (tmp_path / "mine.py").write_text(CLASS)
    algorithms = ["ucb-n", {"file": "mine.py", "step": [1, 2]}]
    folder = compute(write_config(tmp_path, algorithms=algorithms, figure={"metric": "active"}))
    for table in (graphbandits.load(folder, what) for what in ("runs", "summary")):
        np.testing.assert_array_equal(table["active"], -table["t"] * table["step"])
    for figure in ("regret", "sweep", "spread"):
        (ax,) = graphbandits.plot(folder, figure).axes
        assert ax.get_ylabel().endswith("active") and ax.get_ylim()[0] <= -600
    assert [line.get_ydata()[-1] for line in graphbandits.plot(folder).axes[0].lines] == [
        -300,
        -600,
    ]


def test_a_record_with_no_value_leaves_the_other_curves():
    class Never:
        records, square = ["square"], np.nan
        select, update = lambda self: 0, lambda *given: None

    study = graphbandits.compare(**SMALL | {"algorithms": [Never, recording], "progress": False})
    assert [line.get_ydata()[-1] for line in study.plot(metric="square").axes[0].lines] == [300**2]


def test_what_is_refused():
    @algorithm
    def undeclared(bandit):
        record(bandit, "size", 1)

    class Sets:
        records, active = ["active"], {1}
        select, update = lambda self: 0, lambda *given: None

    for mine, message in [(undeclared, "not in its list `records`"), (Sets, "such as its length")]:
        with pytest.raises(UserError, match=message):
            graphbandits.simulate(mine, [0.5], graph="empty", horizon=5)
    with pytest.raises(UserError, match="a column 'regret' already"):
        algorithm(records=["regret"])
    with pytest.raises(UserError, match="no metric or record 'active'"):
        graphbandits.compare(**SMALL, figure={"metric": "active"})
