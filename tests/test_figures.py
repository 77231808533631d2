"""What figures show, read back from Matplotlib."""

import io
import re

import numpy as np
import pytest
from support import compute, write_config

import graphbandits
from graphbandits.figures.bounds import bounds_figure
from graphbandits.figures.layout import save
from graphbandits.figures.regret import regret_figure
from graphbandits.figures.style import line_styles
from graphbandits.figures.sweep import sweep_figure
from graphbandits.results.manifest import Manifest

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


def drawn(make, folder, **changes):
    folder = compute(write_config(folder, **changes))
    frames = ["summary", "bounds"] if make is bounds_figure else ["summary"]
    figure = make(Manifest.read(folder), *(graphbandits.load(folder, f) for f in frames))
    figure.savefig(io.BytesIO())
    return figure, folder


def legend(axes):
    return [" ".join(text.get_text().split()) for text in axes.get_legend().get_texts()]


def test_curves_are_the_summary_and_the_legend_is_clear_of_them(tmp_path):
    figure, folder = drawn(
        regret_figure, tmp_path, algorithms=["ucb-n", "c-ucb"], epsilons=[0.1, 0.2]
    )
    (axes,) = figure.axes
    rows = graphbandits.load(folder).query("algorithm == 'c-ucb' and epsilon == 0.1")
    line = axes.get_lines()[legend(axes).index("c-ucb, ε = 0.1")]
    assert list(line.get_ydata()) == list(rows["mean"])
    assert all(len(band.get_paths()) == 1 for band in axes.collections)
    box = axes.get_legend().get_window_extent()
    assert 0 <= box.y0 < box.y1 < axes.xaxis.label.get_window_extent().y0
    save(figure, tmp_path / "f")
    pdf = (tmp_path / "f.pdf").read_bytes()
    assert b"/FontFile2" in pdf and b"/Type3" not in pdf


def test_one_seed_has_no_band_and_names_stay_text(tmp_path):
    distribution = {"name": r"$\frac$ _x", "means": [0.1, 0.5]}
    figure, _ = drawn(regret_figure, tmp_path, seeds=1, arms=None, distributions=distribution)
    assert not any(band.get_paths() for band in figure.axes[0].collections)
    assert r"\$\frac\$ _x" in figure.axes[0].get_title().replace("\xa0", " ")


def test_curves_differ_in_grey_and_an_algorithm_keeps_its_look():
    names = ["ucb-n", "ucb-n(delta=0.1)", "c-ucb", "mine", "yours"]
    curves = [{"algorithm": name, "epsilon": epsilon} for name in names for epsilon in (0.1, 0.2)]
    styles = line_styles(curves)
    assert (
        len({(s["marker"], s["linestyle"], s["markerfacecolor"] == "white") for s in styles}) == 10
    )
    alone = line_styles([curves[4]])[0]
    assert (alone["color"], alone["marker"]) == (styles[4]["color"], styles[4]["marker"])


def test_a_near_tie_leaves_the_programme_without_a_value(tmp_path):
    changes = {"arms": None, "graphs": "empty", "distributions": {"means": [0.1 + 0.2, 0.3, 0.1]}}
    assert "too near a tie" in legend(drawn(bounds_figure, tmp_path, **changes)[0].axes[0])[-1]


def test_a_sweep_shows_the_algorithms_without_its_parameter_as_levels(tmp_path):
    algorithms = [{"name": "ucb-n", "delta": [0.1, 0.5]}, "ucb-n", "ts-n"]
    figure, folder = drawn(sweep_figure, tmp_path, algorithms=algorithms)
    assert legend(figure.axes[0]) == ["ucb-n", "ucb-n(default)", "ts-n"]
    level = graphbandits.load(folder, "table")["mean"].iloc[-1]
    assert figure.axes[0].get_lines()[2].get_xydata().tolist() == [[0.1, level], [0.5, level]]


def test_each_swept_parameter_gets_a_panel(tmp_path):
    figure, folder = drawn(
        sweep_figure, tmp_path, arms=[30, 10], algorithms={"name": "ucb-n", "delta": [0.1, 0.5]}
    )
    assert [axes.get_xlabel() for axes in figure.axes] == ["Arms K", "delta (algorithm)"]
    rows = graphbandits.load(folder, "table").query("delta == 0.1").sort_values("arms")
    assert (
        figure.axes[0].get_lines()[0].get_xydata().tolist()
        == rows[["arms", "mean"]].to_numpy().tolist()
    )


@pytest.mark.parametrize(
    ("changes", "expected"),
    [
        ({"distributions": {"means": [0.9, 0.9, 0.5]}}, "qi-4.5.*∞.*two means tie"),
        ({"distributions": {"means": [0.9, 0.9 - 1e-7, 0.5]}}, r"qi-4.5.*e15, off the scale"),
        ({"distributions": {"means": [0.9]}}, "qi-4.2.*no value: .*complete"),
        ({"distributions": {"means": [0.9, 0.5]}}, r"qi-4.2.*false as stated"),
        (
            {"distributions": {"means": [0.9, 0.5]}, "epsilons": 0},
            "qi-4.3.*no value: it needs ε > 0",
        ),
        ({"distributions": {"means": [0.9, 0.5]}, "horizon": 1}, "K ≤ T"),
        ({"setting": "ballooning"}, r"qi-5.4.*: -[\d,]+, negative \(unproved"),
        ({"setting": "ballooning", "horizon": [1, 50], "epsilons": 2}, "qi-5.2"),
        (
            {"setting": "ballooning", "horizon": 2, "distributions": {"means": [0.9, 0.5]}},
            "known law",
        ),
    ],
)
def test_every_bound_is_named_with_a_value_or_a_reason(tmp_path, changes, expected):
    figure, folder = drawn(
        bounds_figure, tmp_path, algorithms=["d-ucb", "c-ucb"], arms=None, **changes
    )
    labels, bounds = legend(figure.axes[0]), graphbandits.load(folder, "bounds")
    assert any(re.search(expected, label) for label in labels), labels
    assert all(any(label.startswith(name) for label in labels) for name in bounds["bound"].unique())
    assert not any(re.search(r"\b(nan|inf)\b", label) for label in labels)
    assert bounds["note"][bounds["value"].isna()].str.contains("no value").all()
    assert np.isfinite(figure.axes[0].get_ylim()).all()
