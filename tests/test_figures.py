"""What figures show, read back from Matplotlib."""

import io
import os
import re
import subprocess
import sys
from itertools import pairwise

import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure
from matplotlib.text import Text
from support import ROOT, SMALL, compute, session_of, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.figures.bounds import bound_looks
from graphbandits.figures.looks import assign_looks
from graphbandits.figures.pages import Drawing
from graphbandits.figures.saving import save
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import StoredResults

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")

TWO_BY_TWO = {"algorithms": ["ucb-n", "c-ucb"], "epsilons": [0.1, 0.2]}


def drawn(folder, which="regret", top=None, **changes):
    folder = compute(write_config(folder, top, **changes))
    made = graphbandits.plot(folder, which)
    made.savefig(io.BytesIO(), format="raw", dpi=made.dpi)
    return made, folder


def legend(figure):
    return [
        " ".join(text.get_text().split()) for each in figure.legends for text in each.get_texts()
    ]


def test_lines_are_the_summary_under_the_papers_names(tmp_path):
    figure, folder = drawn(tmp_path, distributions=["uniform", "half-triangle"], **TWO_BY_TWO)
    assert legend(figure) == [f"{a}, ε = {e}" for a in ("UCB-N", "C-UCB") for e in (0.1, 0.2)]
    assert [axes.get_title() for axes in figure.axes] == [
        "(a) uniform means",
        "(b) half-triangle means",
    ]
    assert "K = 20, T = 300, 3 seeds" in figure.get_suptitle()
    wanted = "algorithm == 'c-ucb' and epsilon == 0.1 and distribution == 'uniform'"
    line = figure.axes[0].get_lines()[2]
    assert list(line.get_ydata()) == list(graphbandits.load(folder).query(wanted)["mean"])
    assert all(b.get_paths()[0].vertices[:, 1].min() >= 0 for b in figure.axes[0].collections)
    looks = {(e.get_marker(), str(e._unscaled_dash_pattern)) for e in figure.axes[0].get_lines()}
    assert len(looks) == 4  # so they differ in grey too


def test_options(tmp_path):
    (tmp_path / "mine.mplstyle").write_text("axes.facecolor: yellow\nsavefig.bbox: tight\n")
    own = {
        "width": 3.25,
        "font": "serif",
        "yscale": "log",
        "highlight": "c-ucb",
        "band": "quantiles",
    }
    figure, folder = drawn(
        tmp_path, top={"figure": {"style": "mine.mplstyle"}}, figure=own, **TWO_BY_TWO
    )
    (axes,) = figure.axes
    save([figure], tmp_path / "f.pdf", tmp_path / "f.png", tmp_path / "f.zip")
    pdf = (tmp_path / "f.pdf").read_bytes()
    assert b"/MediaBox [ 0 0 234 " in pdf and b"STIXGeneral" in pdf and b"/Type3" not in pdf
    assert (axes.get_yscale(), axes.get_facecolor()) == ("log", (1, 1, 0, 1))
    assert [line.get_linewidth() > 2 for line in axes.get_lines()] == [False, False, True, True]
    texts = [text for text in figure.findobj(Text) if text.get_text() and text.get_visible()]
    assert min(text.get_fontsize() for text in texts) >= 7
    figure.savefig(tmp_path / "f.png", dpi=figure.dpi)  # places are in pixels of the last drawing
    for artist in [*figure.legends, figure._suptitle, axes.yaxis.label]:
        assert 0 <= artist.get_window_extent().x0 < artist.get_window_extent().x1 <= figure.bbox.x1
    runs = graphbandits.load(folder, "runs").query("algorithm == 'ucb-n' and epsilon == 0.1")
    top = axes.collections[0].get_paths()[0].vertices[:, 1].max()
    assert top == pytest.approx(runs.query("t == 300")["regret"].quantile(0.9))
    share = graphbandits.plot(folder, metric="best_share", yscale=None).axes[0].get_lines()[0]
    assert share.get_ydata()[-1] == pytest.approx(runs.query("t == 300")["best_share"].mean())


def test_labels_are_typeset_names_stay_text_and_neither_reruns_a_simulation(tmp_path):
    changes = {"arms": None, "distributions": {"name": r"$\frac$ _x", "means": [0.1, 0.5]}}
    compute(
        write_config(tmp_path, algorithms=[{"name": "ucb-n", "delta": 0.1}, "c-ucb"], **changes)
    )
    label = r"KL-UCB$_\alpha$ (ours)"
    changes["algorithms"] = [{"name": "ucb-n", "delta": 0.1, "label": label}, "c-ucb"]
    config = write_config(tmp_path, {"figure": {"width": 5}}, **changes)
    assert waiting(session_of(config), ["simulate", "bounds"]) == []
    figure, folder = drawn(tmp_path, **changes)
    assert legend(figure) == [label, "C-UCB"] and r"\$\frac\$ _x" in figure.get_suptitle()
    assert graphbandits.load(folder, "table")["algorithm"][0] == "ucb-n(delta=0.1)"


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"algorithms": {"name": "ucb-n", "label": r"$\nosuch$"}}, "label: .* cannot be typeset"),
        ({"graphs": {"name": "star", "label": "5$"}}, "not closed"),
        ({"algorithms": ["c-ucb", {"name": "ucb-n", "label": "C-UCB"}]}, "its own `label`"),
        ({"figure": {"highlight": "ucbn"}}, "Did you mean 'ucb-n'"),
        ({"figure": {"algorithms": ["ts-n"]}}, "no algorithm 'ts-n'"),
        ({"figure": {"bounds": ["qi-4.3"]}}, "no bound 'qi-4.3'"),
        ({"figure": {"font": "No Such Font"}}, "no installed font"),
    ],
)
def test_what_cannot_be_drawn_is_refused_before_any_job(tmp_path, changes, message):
    with pytest.raises(UserError, match=message):
        session_of(write_config(tmp_path, **changes))


def test_characters_with_no_font_are_named(tmp_path, monkeypatch):
    monkeypatch.setattr("matplotlib.font_manager.findSystemFonts", list)
    config = write_config(tmp_path, graphs={"name": "star", "label": "星"})
    assert "No installed font has the characters" in session_of(config).opening_words()[0]


def test_an_algorithm_keeps_its_look_across_a_study(tmp_path):
    lists = {"a": ["ts-n", "ucb-ne"], "b": ["ucb-maxn", "ucb-ne"]}
    experiments = {name: SMALL | {"algorithms": names} for name, names in lists.items()}
    results = compute(write_config(tmp_path, {"experiments": experiments})).parent
    lines = [
        line for name in lists for line in graphbandits.plot(results / name).axes[0].get_lines()
    ]
    looks = [(line.get_color(), line.get_marker()) for line in lines]
    assert looks[1] == looks[3] and len(set(looks)) == 3
    many = assign_looks([list("abcdefgh"), list("hijklmno")])
    assert len({many[n] for n in "abcdefgh"}) == len({many[n] for n in "hijklmno"}) == 8


def test_many_panels_fill_pages(tmp_path):
    folder = compute(
        write_config(tmp_path, horizon=list(range(5, 19)), seeds=1), ["simulate", "summarise"]
    )
    pages = list(Drawing(StoredResults(folder), "regret", FigureOptions()).pages())
    assert [len(page.axes) for page in pages] == [12, 2] and pages[0].get_figheight() < 10
    assert not any(band.get_paths() for band in pages[0].axes[0].collections)  # one seed has none


def test_a_sweep_has_a_panel_for_each_number_and_levels_for_those_without_it(tmp_path):
    algorithms = [{"name": "ucb-n", "delta": [0.1, 0.5]}, "ucb-n", "ts-n"]
    figure, folder = drawn(tmp_path, "sweep", algorithms=algorithms, arms=[30, 10])
    assert [axes.get_xlabel() for axes in figure.axes] == ["Arms K", "δ (algorithm)"]
    assert {"UCB-N (default)", "TS-N"} <= {
        line.get_label().split(", ")[0] for line in figure.axes[1].get_lines()
    }
    rows = graphbandits.load(folder, "table").query("delta == 0.1").sort_values("arms")
    assert (figure.axes[0].get_lines()[0].get_xydata() == rows[["arms", "mean"]].to_numpy()).all()


def names_on(axes):
    """The names at the ends of the lines, none of which may cover another."""
    boxes = sorted((Text.get_window_extent(text) for text in axes.texts), key=lambda box: box.y0)
    assert all(lower.y1 <= upper.y0 for lower, upper in pairwise(boxes))
    assert all(box.x1 <= axes.figure.bbox.x1 for box in boxes)
    return [" ".join(text.get_text().split()) for text in axes.texts]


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


def test_one_algorithms_curves_get_distinct_colours_and_both_panels_the_same_ticks(tmp_path):
    changes = {"graphs": ["similarity", "random"], "epsilons": [0.1, 0.2], "arms": 2000}
    figure, _ = drawn(tmp_path, distributions=["normal", "uniform"], horizon=2e4, **changes)
    for axes in figure.axes:
        assert len({line.get_color() for line in axes.get_lines()}) == 4 == len(legend(figure))
        ticks = [label.get_text() for label in axes.get_yticklabels()]
        assert ticks == [f"{tick:,.0f}" for tick in axes.get_yticks()]


def test_more_than_eight_curves_are_named_on_their_lines(tmp_path):
    figure, _ = drawn(
        tmp_path, algorithms={"name": "ucb-n", "delta": np.linspace(0.1, 1, 10).tolist()}
    )
    (axes,) = figure.axes
    assert not figure.legends and len(set(names_on(axes))) == 10
    assert len({line.get_color() for line in axes.get_lines()}) == 10


def test_a_heading_states_only_what_holds_in_every_panel(tmp_path):
    panels = [{"title": "Mine $5"}, {"graphs": {"name": "random", "p": 0.5}}]
    figure, folder = drawn(tmp_path, panels=panels)
    assert "ε" not in figure.get_suptitle() and "K = 20" in figure.get_suptitle()
    assert figure.axes[0].get_title() == r"Mine \$5"
    assert graphbandits.plot(folder, title="Ours").get_suptitle() == "Ours"
    bare = graphbandits.plot(folder, title=False, height=2, width=5)
    assert (bare.get_suptitle(), *bare.get_size_inches()) == ("", 5, 2)


def test_a_panel_in_the_users_own_axes(tmp_path):
    whole, folder = drawn(tmp_path, distributions=["uniform", "normal"], **TWO_BY_TWO)
    mine, other = Figure().subplots(1, 2)
    with pytest.raises(UserError, match=r"2 panels\. Give `panel`"):
        graphbandits.plot(folder, ax=mine)
    assert graphbandits.plot(folder, ax=mine, panel=2, algorithms=["c-ucb"]) is mine.figure
    assert not other.get_lines() and len(mine.get_legend().get_texts()) == 2
    for ours, theirs in zip(mine.get_lines(), whole.axes[1].get_lines()[2:], strict=True):
        assert (ours.get_xydata() == theirs.get_xydata()).all()
    first, second = (line.get_color() for line in mine.get_lines())
    assert first == graphbandits.palette(folder)["c-ucb"]
    assert second not in graphbandits.palette(folder).values()
    assert all("C-UCB" in text.get_text() for text in mine.get_legend().get_texts())


def test_final_regret_against_a_measured_quantity(tmp_path):
    graphs = ["empty", "complete", {"name": "cliques", "count": [2, 5]}]
    figure, folder = drawn(tmp_path, "sweep", graphs=graphs, figure={"x": "alpha"})
    ((line,),) = (axes.get_lines() for axes in figure.axes)
    finals = graphbandits.load(folder, "table")["mean"][[1, 2, 3, 0]]
    assert line.get_xydata().T.tolist() == [[1, 2, 5, 20], list(finals)]
    assert "e/sweep.pdf" in {job.outputs[0] for job in session_of(tmp_path / "study.yaml").jobs}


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


def test_a_variant_keeps_its_colour_and_the_heading_counts_all_seeds():
    algorithms = [{"name": "ucb-n", "delta": [0.1, 0.01]}, "d-ucb"]
    panels = [{"horizon": 200, "seeds": 5}, {"horizon": 400, "seeds": 2}]
    study = graphbandits.compare(**SMALL | {"algorithms": algorithms, "panels": panels})
    (line,) = study.plot(algorithms="ucb-n(delta=0.01)", panel=1).axes[0].get_lines()
    assert line.get_color() == graphbandits.palette(study)["ucb-n(delta=0.01)"]
    assert "2 to 5 seeds" in study.plot("bounds").get_suptitle()


def test_a_small_height_makes_more_pages_or_is_refused():
    study = graphbandits.compare(**SMALL | TWO_BY_TWO)
    page = study.plot("bounds", height=2, title=False, page=2)
    assert [axes.get_title()[4:9] for axes in page.axes] == ["UCB-N", "C-UCB"]
    assert all(axes.bbox.height > 0.8 * page.dpi for axes in page.axes)
    with pytest.raises(UserError, match="leave no room"):
        study.plot(height=1)


def test_what_the_users_axes_showed_stays_in_view():
    left, right = Figure().subplots(1, 2, sharey=True)
    high, low = (graphbandits.compare(**SMALL | {"horizon": horizon}) for horizon in (3000, 10))
    high.plot(ax=left)
    low.plot(ax=right)
    low.plot(ax=left)
    assert left.get_ylim()[1] > high.table["mean"].item() and left.get_xlim()[1] == 3000
    assert len(left.get_legend().get_texts()) == 2


def test_the_recipes_in_the_docs_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    compute(write_config(tmp_path, name="my-study", **TWO_BY_TWO))
    guide = (ROOT / "docs" / "figures.md").read_text(encoding="utf-8")
    script = "\n".join(re.findall("```python\n(.*?)```", guide, re.DOTALL))
    subprocess.run(
        [sys.executable, "-c", script], check=True, env=os.environ | {"MPLBACKEND": "agg"}
    )
    assert {file.name for file in tmp_path.glob("*.pdf")} == {"both.pdf", "boxes.pdf"}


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


CLIQUES = {"name": "cliques", "count": [2, 5]}
TWO_GAPS = [{"name": str(mean), "means": [0.9] + [mean] * 9} for mean in (0.8, 0.5)]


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


def test_algorithms_drawn_in_turn_into_one_axes_differ():
    study, ax = graphbandits.compare(**SMALL | TWO_BY_TWO), Figure().subplots()
    for name in ("ucb-n", "c-ucb"):
        study.plot(ax=ax, algorithms=name)
    assert len({line.get_color() for line in ax.get_lines()}) == 4


def test_a_bound_along_a_quantity_is_named_by_what_its_whole_line_has():
    mine = graphbandits.bound(lambda instance, t: 10 * instance.alpha, label="B")
    keys = {"graphs": ["cycle_graph", {"name": "cliques", "count": 8}, "empty"], "arms": [10, 20]}
    figure = graphbandits.compare(**SMALL | keys, bounds=mine).plot(x="alpha", bounds="<lambda>")
    names = names_on(figure.axes[0])
    assert [name.rpartition(", ")[2] for name in names] == ["K = 10", "K = 20"]
    assert all(("cycle" in name) == ("empty" in name) for name in names)
