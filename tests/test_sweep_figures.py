"""Final regret against a swept number or a measured quantity."""

import pytest
from drawing import drawn, legend
from support import SMALL, session_of, write_config

import graphbandits
from graphbandits import UserError

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

CLIQUES = {"name": "cliques", "count": [2, 5]}


TWO_GAPS = [{"name": str(mean), "means": [0.9] + [mean] * 9} for mean in (0.8, 0.5)]


def test_a_sweep_has_a_panel_for_each_number_and_levels_for_those_without_it(tmp_path):
    algorithms = [{"name": "ucb-n", "delta": [0.1, 0.5]}, "ucb-n", "ts-n"]
    figure, folder = drawn(tmp_path, "sweep", algorithms=algorithms, arms=[30, 10])
    assert [axes.get_xlabel() for axes in figure.axes] == ["Arms K", "δ (algorithm)"]
    assert {"UCB-N (default)", "TS-N"} <= {
        line.get_label().split(", ")[0] for line in figure.axes[1].get_lines()
    }
    rows = graphbandits.load(folder, "table").query("delta == 0.1").sort_values("arms")
    assert (figure.axes[0].get_lines()[0].get_xydata() == rows[["arms", "mean"]].to_numpy()).all()


def test_final_regret_against_a_measured_quantity(tmp_path):
    graphs = ["empty", "complete", {"name": "cliques", "count": [2, 5]}]
    figure, folder = drawn(tmp_path, "sweep", graphs=graphs, figure={"x": "alpha"})
    ((line,),) = (axes.get_lines() for axes in figure.axes)
    finals = graphbandits.load(folder, "table")["mean"][[1, 2, 3, 0]]
    assert line.get_xydata().T.tolist() == [[1, 2, 5, 20], list(finals)]
    assert "e/sweep.pdf" in {job.outputs[0] for job in session_of(tmp_path / "study.yaml").jobs}


def test_a_line_against_alpha_follows_what_moves_it():
    graphs = {"name": "cliques", "count": [2, 5]}
    figure = graphbandits.compare(**SMALL | {"graphs": graphs, "arms": [10, 20]}).plot(x="alpha")
    assert legend(figure) == ["K = 10", "K = 20"]
    assert [list(line.get_xdata()) for line in figure.axes[0].get_lines()] == [[2, 5], [2, 5]]
    changing = graphbandits.compare(
        **SMALL | {"graphs": {"name": "complete", "edge_probability": 0.5}}
    )
    (bar,) = changing.plot(x="alpha").axes[0].collections[-1].get_segments()
    assert list(bar[:, 0]) == [1, 20]


@pytest.mark.parametrize(
    ("changes", "x", "lines"),
    [
        ({"graphs": CLIQUES, "distributions": TWO_GAPS, "arms": 10}, "gap_min", [[0.1, 0.4]] * 2),
        ({"graphs": CLIQUES, "distributions": TWO_GAPS, "arms": 10}, "alpha", [[2, 5]] * 2),
        ({"graphs": [CLIQUES, "empty"], "arms": [10, 20]}, "alpha", [[2, 5, 10], [2, 5, 20]]),
        ({"graphs": [CLIQUES, "similarity"], "epsilons": [0, 2]}, "alpha", [[1, 20], [2, 5]]),
        ({"graphs": ["star", "cycle_graph"], "arms": 10}, "gamma", [[1, 4]]),
    ],
)
def test_a_line_against_a_quantity_joins_problems_that_differ_in_one_way(changes, x, lines):
    figure = graphbandits.compare(**SMALL | changes).plot(x=x)
    assert [line.get_xdata().round(9).tolist() for line in figure.axes[0].get_lines()] == lines
    assert len(set(legend(figure))) == len(lines)


def test_a_quantity_with_no_value_is_refused_before_any_run_or_left_out(tmp_path):
    changing = {"name": "complete", "edge_probability": 0.5}
    with pytest.raises(UserError, match="w has no one value"):
        session_of(write_config(tmp_path, graphs=changing, figure={"x": "w"}))
    laws = [*TWO_GAPS, {"name": "tie", "means": [0.5] * 10}]
    figure = graphbandits.compare(**SMALL | {"distributions": laws, "arms": 10}).plot(x="gap_min")
    assert len(figure.axes[0].get_lines()[0].get_xdata()) == 2
    assert "left out" in " ".join(figure.get_suptitle().split())
