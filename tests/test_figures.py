"""What figures show, read back from Matplotlib."""

import os
import re
import subprocess
import sys

import numpy as np
import pytest
from drawing import TWO_BY_TWO, drawn, legend, names_on
from matplotlib.figure import Figure
from matplotlib.text import Text
from support import ROOT, SMALL, compute, session_of, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.figures.looks import assign_looks
from graphbandits.figures.pages import Drawing
from graphbandits.figures.saving import save
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import StoredResults

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "error::UserWarning")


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


def test_algorithms_drawn_in_turn_into_one_axes_differ():
    study, ax = graphbandits.compare(**SMALL | TWO_BY_TWO), Figure().subplots()
    for name in ("ucb-n", "c-ucb"):
        study.plot(ax=ax, algorithms=name)
    assert len({line.get_color() for line in ax.get_lines()}) == 4
