"""How bounds are drawn and named."""

import numpy as np
import pandas as pd
import pytest
from drawing import drawn, names_on
from support import SMALL

import graphbandits
from graphbandits.figures.bounds import bound_looks

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def test_each_algorithm_has_a_panel_with_its_own_bounds_named_on_their_lines(tmp_path):
    figure, folder = drawn(tmp_path, "bounds", algorithms=["d-ucb", "c-ucb"], seeds=5, horizon=1e4)
    double, conservative = figure.axes
    assert not figure.legends and names_on(conservative) == ["C-UCB", "Trivial bound"]
    lines = {line.get_label(): line for line in double.get_lines()}
    assert names_on(double) == list(lines) and not any("4.2" in name for name in lines)
    assert "Qi et al., Theorem 4.5" in " ".join(figure.get_suptitle().split())  # off the scale
    stored = graphbandits.load(folder, "bounds").query("bound == 'qi-4.4'")["drawn"]
    assert list(lines["Qi et al., Corollary 4.4"].get_ydata()) == list(stored)
    for which in ("bounds", "regret"):
        asked = graphbandits.plot(folder, which, bounds=["qi-4.2"]).axes[0]
        assert names_on(asked)[-1] == "Qi et al., Theorem 4.2 (lower, false)"


def test_bounds_in_one_panel_differ_in_colour_however_many_the_figure_has():
    panels = ["abcd", "aefg", "ahij", "bkl"]
    looks = bound_looks([pd.DataFrame({"name": list(p), "bound": list(p)}) for p in panels])
    assert [len({looks[name].colour for name in panel}) for panel in panels] == [4, 4, 4, 3]


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"distributions": {"means": [0.9, 0.9, 0.5]}}, "two means tie"),
        ({"distributions": {"means": [0.9]}}, "no value: .*complete"),
        ({"distributions": {"means": [0.9, 0.5]}, "epsilons": 0}, "no value: it needs ε > 0"),
        ({"distributions": {"means": [0.9, 0.5]}, "horizon": 1}, "K ≤ T"),
        ({"setting": "ballooning", "horizon": [1, 50], "epsilons": 2}, "own Δmax"),
        (
            {"setting": "ballooning", "horizon": 2, "distributions": {"means": [0.9, 0.5]}},
            "known law",
        ),
        (
            {
                "graphs": "empty",
                "algorithms": "ucb-n",
                "distributions": {"means": [0.1 + 0.2, 0.3]},
            },
            "tie",
        ),
    ],
)
def test_awkward_bounds_have_a_note_and_a_figure(tmp_path, changes, expected):
    figure, folder = drawn(
        tmp_path, "bounds", **{"algorithms": ["d-ucb", "c-ucb"], "arms": None} | changes
    )
    bounds = graphbandits.load(folder, "bounds")
    assert bounds["note"].str.contains(expected).any()
    assert bounds["note"][bounds["value"].isna()].str.contains("no value").all()
    assert np.isfinite(figure.axes[0].get_ylim()).all()


def test_a_bound_over_the_regret_says_whose_it_is_and_goes_with_its_algorithm():
    study = graphbandits.compare(**SMALL | {"algorithms": ["ucb-n", "d-ucb"]})
    assert names_on(study.plot(bounds="qi-4.3").axes[0]) == ["Qi et al., Theorem 4.3, for D-UCB"]
    assert len(study.plot(bounds="qi-4.3", algorithms="ucb-n").axes[0].get_lines()) == 1


def test_a_bayesian_bound_is_drawn_at_its_mean():
    mine = graphbandits.bound(lambda instance, t: 1 / instance.gaps.max(), bayesian=True, label="B")
    study = graphbandits.compare(**SMALL | {"arms": 2, "seeds": 9, "bounds": mine})
    lines = {line.get_label(): line for line in study.plot("bounds").axes[0].get_lines()}
    mean = (1 / study.quantities["gap_max"]).mean()
    assert lines["B (Bayesian)"].get_ydata()[-1] == pytest.approx(mean)


@pytest.mark.parametrize("kind", ["upper", "lower"])
@pytest.mark.parametrize("applies_from", [0, 0.5])
def test_a_true_bound_is_drawn_on_its_side_of_the_mean_regret(kind, applies_from):
    """Two rounds pull each arm once, so each instance's regret is its gap."""

    def exact(instance, t):
        return instance.gaps.max() if instance.gaps.max() > applies_from else np.nan

    keys = {"graphs": "empty", "arms": 2, "horizon": 2, "seeds": 40}
    study = graphbandits.compare(**SMALL | keys, bounds=graphbandits.bound(exact, kind=kind))
    line = study.plot(bounds="exact").axes[0].get_lines()[-1]
    above = line.get_ydata()[-1] - study.table["mean"].item()
    assert (above if kind == "upper" else -above) > -1e-9


def test_a_bound_along_a_quantity_is_named_by_what_its_whole_line_has():
    mine = graphbandits.bound(lambda instance, t: 10 * instance.alpha, label="B")
    keys = {"graphs": ["cycle_graph", {"name": "cliques", "count": 8}, "empty"], "arms": [10, 20]}
    figure = graphbandits.compare(**SMALL | keys, bounds=mine).plot(x="alpha", bounds="<lambda>")
    names = names_on(figure.axes[0])
    assert [name.rpartition(", ")[2] for name in names] == ["K = 10", "K = 20"]
    assert all(("cycle" in name) == ("empty" in name) for name in names)
