"""What figures show, read back from Matplotlib."""

import io

import numpy as np
import pytest
from matplotlib.text import Text
from support import SMALL, compute, session_of, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.figures.looks import assign_looks
from graphbandits.figures.pages import figure_pages, save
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
    save([figure], tmp_path / "f.pdf", tmp_path / "f.png")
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
    lists = {"a": ["ts-n", "ucb-ne"], "b": ["bl-moss", "ucb-ne"]}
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
    pages = list(figure_pages(StoredResults(folder), "regret", {}))
    assert [len(page.axes) for page in pages] == [12, 2] and pages[0].get_figheight() < 10
    assert not any(band.get_paths() for band in pages[0].axes[0].collections)  # one seed has none


def test_a_sweep_has_a_panel_for_each_number_and_levels_for_those_without_it(tmp_path):
    algorithms = [{"name": "ucb-n", "delta": [0.1, 0.5]}, "ucb-n", "ts-n"]
    figure, folder = drawn(tmp_path, "sweep", algorithms=algorithms, arms=[30, 10])
    assert [axes.get_xlabel() for axes in figure.axes] == ["Arms K", "δ (algorithm)"]
    assert {"UCB-N (default)", "TS-N"} <= set(legend(figure))
    rows = graphbandits.load(folder, "table").query("delta == 0.1").sort_values("arms")
    assert (figure.axes[0].get_lines()[0].get_xydata() == rows[["arms", "mean"]].to_numpy()).all()


def test_the_bounds_figure_draws_medians_and_names_only_what_it_draws(tmp_path):
    figure, folder = drawn(tmp_path, "bounds", algorithms=["d-ucb", "c-ucb"], seeds=5, horizon=1e4)
    bounds = graphbandits.load(folder, "bounds")
    assert "Theorem 4.5" in set(bounds["title"]) - set(legend(figure))  # it is far off the scale
    (line,) = [line for line in figure.axes[0].get_lines() if line.get_label() == "Corollary 4.4"]
    assert list(line.get_ydata()) == list(bounds.query("bound == 'qi-4.4'")["median"])
    assert {line.get_label() for line in figure.axes[0].get_lines()} == set(legend(figure))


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
