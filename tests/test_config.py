"""Configs as people type them, and the messages for those that are wrong."""

import inspect
import re
import tracemalloc

import networkx as nx
import pytest
from support import ROOT, SMALL, cells_of, session_of, study_of, write_config

from graphbandits import UserError
from graphbandits.config.study import read_study
from graphbandits.problems.graphs import _sizes
from graphbandits.store.blocks import run_folder

LFR = {"mu": 0.1, "average_degree": 5, "min_community": 20, "seed": 10}


def test_the_default_config_is_the_papers_grid():
    study = study_of(ROOT / "config" / "config.yaml")
    cells = {e.name: e.cells for e in study.experiments}
    figures = [cells[f"figure{n}"] for n in (1, 2, 3)]
    assert [sum(cell.seeds for cell in figure) for figure in figures] == [400, 300, 600]
    sizes = [{(cell.problem.arms, cell.problem.horizon) for cell in figure} for figure in figures]
    assert sizes == [{(10**4, 10**5)}, {(10**5, 10**6)}, {(10**5, 10**5)}]
    assert [len(e.panels) for e in study.experiments if re.fullmatch(r"figure\d", e.name)] == [
        2,
        2,
        3,
    ]


@pytest.mark.parametrize(
    "name",
    ["quick", "starter", "examples/two-cliques", "examples/social", "examples/longer-control"],
)
def test_shipped_configs_make_a_plan(name):
    assert session_of(ROOT / "config" / f"{name}.yaml").plan.simulations


def test_spellings_that_mean_the_same(tmp_path):
    typed = tmp_path / "typed.yaml"
    typed.write_text(
        "\ufeffExperiments:\r\n  e:\r\n    Algorithms: UCB_N\r\n    distributions: Uniform\r\n"
        "    epsilons: 1e-1\r\n    arms: 100_000\r\n    horizon: '1e5'\r\n    seeds: 3.0\r\n",
        encoding="utf-8",
    )
    lists = {
        "algorithms": ["ucb-n", "ucb-n"],
        "epsilons": [0.1],
        "arms": [100000],
        "horizon": 100000,
    }
    assert study_of(typed).experiments[0].panels[0].cells == cells_of(tmp_path, **lists)


def test_the_default_is_read_only_when_no_experiments_are_given(tmp_path):
    default = ROOT / "config" / "quick.yaml"
    own = read_study([write_config(tmp_path)], {"experiments": {"e": {"seeds": "7"}}}, default)
    assert [(e.name, e.cells[0].seeds) for e in own.experiments] == [("e", 7)]
    assert own.layering is None
    moved = read_study([], {"results": "elsewhere"}, default)
    assert (moved.results.name, len(moved.experiments)) == ("elsewhere", 2)


def test_a_graph_without_epsilon_runs_once(tmp_path):
    graphs = ["similarity", "star", {"name": "random", "p": 0.5}]
    assert [c.keys["epsilon"] for c in cells_of(tmp_path, graphs=graphs, epsilons=[0.1, 0.2])] == [
        0.1,
        0.2,
        None,
        None,
    ]
    assert len(cells_of(tmp_path, graphs="star", epsilons=None)) == 1


def test_swept_parameters_get_labels_and_folders_of_their_own(tmp_path):
    algorithms = ["ucb-n", {"name": "ucb-n", "delta": [0.01, "1e-5", 0.010000001]}]
    cells = cells_of(tmp_path, algorithms=algorithms)
    labels = ["ucb-n", "ucb-n(delta=0.01)", "ucb-n(delta=1e-05)", "ucb-n(delta=0.010000001)"]
    assert [cell.keys["algorithm"] for cell in cells] == labels


def test_names_stay_out_of_paths(tmp_path):
    names = ["../../up", "a b", "a_b", "A b", "50% $x$ 'é'"]
    cells = cells_of(
        tmp_path, arms=None, distributions=[{"name": n, "means": [0.5]} for n in names]
    )
    assert [cell.keys["distribution"] for cell in cells] == names
    assert len({run_folder(cell) for cell in cells}) == len(names)
    assert all(re.fullmatch(r"runs/[a-z0-9_-]+", run_folder(cell)) for cell in cells)


@pytest.mark.parametrize(
    ("graph", "arms"),
    [
        ("karate_club", 34),
        ({"networkx": "complete_bipartite_graph", "n1": 3, "n2": 4}, 7),
        ({"networkx": "bipartite.random_graph", "n": 3, "m": 4, "p": 0.5}, 7),
        ({"networkx": "complete_multipartite_graph", "subset_sizes": [[1, 2, 3]]}, 6),
        ({"networkx": "LFR_benchmark_graph", "n": 250, "tau1": 3, "tau2": 1.5} | LFR, 250),
        ({"networkx": "grid_2d_graph", "m": 3, "n": 4}, 12),
        ({"networkx": "planted_partition_graph", "l": 3, "k": 5, "p_in": 0.9, "p_out": 0.1}, 15),
    ],
)
def test_a_generator_can_set_the_number_of_arms(tmp_path, graph, arms):
    assert cells_of(tmp_path, graphs=graph, arms=None)[0].problem.arms == arms


BALLOONING = {"setting": "ballooning", "arms": None}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"horizn": 5}, "no key 'horizn'. Did you mean 'horizon'"),
        ({"panels": [{"epsilon": 5}]}, "panel 1: .*Did you mean 'epsilons'"),
        ({"algorithms": ["cucb"]}, "algorithms: .*'cucb'. Did you mean 'c-ucb'"),
        ({"algorithms": []}, "algorithms: The list is empty"),
        ({"algorithms": {"name": "ucb-n", "delta": 0}}, r"delta is 0. Give a number in \(0, 1\]"),
        ({"algorithms": {"name": "ts-n", "delta": 0.1}}, "no parameter 'delta'"),
        ({"algorithms": {"file": "gone.py"}}, "no file .*gone.py"),
        ({"epsilons": [0.1, -0.1]}, "epsilons: -0.1 .* 0 or more"),
        ({"epsilons": "0.1, 0.2"}, "square brackets"),
        ({"epsilons": None}, "needs ε"),
        ({"seeds": 0}, "seeds: 0 .* 1 or more"),
        ({"seeds": True}, "seeds: 'true'"),
        ({"horizon": 2.5}, "horizon: 2.5"),
        ({"horizon": None}, "`horizon` is missing"),
        ({"arms": None}, "needs a number of arms"),
        ({"distributions": {"means": [0.5, 0.6]}}, "arms: 20 is not used"),
        ({"distributions": {"means": [0.5, 1.2]}}, r"means in \[0, 1\].* 1.2.*rewards: gaussian"),
        ({"distributions": {"means": [0.5, "nan"]}}, "means: 'nan'"),
        ({"distributions": {"means": [0, 0.5], "rewards": "beta"}}, "strictly inside"),
        ({"distributions": {"name": "normal", "rewards": "bernoulli"}}, r"means in \[0, 1\]"),
        ({"distributions": "unifrom"}, "Did you mean 'uniform'"),
        ({"distributions": {"scipy": "beta", "a": 2}}, "It takes: a, b"),
        ({"distributions": {"scipy": "beta", "a": 2, "b": -1}}, "not valid parameters"),
        ({"distributions": {"scipy": "poisson"}}, "no continuous law"),
        ({"distributions": {"name": "=1+1", "means": [0.5]}}, "formula"),
        (
            {"arms": None, "distributions": [{"means": [0.5]}, {"means": [0.6]}]},
            "Two distributions",
        ),
        ({"graphs": "similarty"}, "Did you mean 'similarity'"),
        ({"graphs": {"networkx": "barabasi_albrt_graph"}}, "Did you mean 'barabasi_albert_graph'"),
        ({"graphs": {"networkx": "barabasi_albert_graph"}}, "Its parameters: n, m"),
        ({"algorithms": "d-ucb", "graphs": {"networkx": "gn_graph"}}, "directed"),
        ({"graphs": "karate_club"}, "34 nodes, but there are 20 arms"),
        ({"graphs": {"name": "random", "p": 2}}, "p: 2"),
        ({"graphs": {"name": "cliques", "count": 21}}, "only 20 arms"),
        (BALLOONING | {"graphs": "random"}, "random needs all its arms"),
        (BALLOONING | {"algorithms": "aae"}, "aae needs all its arms"),
        (BALLOONING | {"distributions": {"means": [0.5, 0.6]}}, "horizon: 300 is too long"),
        ({"setting": "ballooning"}, "arms: 20 is not used"),
    ],
)
def test_a_bad_experiment(tmp_path, changes, message):
    with pytest.raises(UserError, match=f"^experiment e: .*{message}"):
        cells_of(tmp_path, **changes)


@pytest.mark.parametrize(
    "name", ["runs", "Runs", "../up", "a/b", ".hidden", "{x}", "claims.md", "-rf"]
)
def test_a_name_that_cannot_be_a_folder(tmp_path, name):
    with pytest.raises(UserError, match=re.escape(f"'{name}' cannot name a folder")):
        study_of(write_config(tmp_path, name=name))


def test_names_that_differ_only_in_case(tmp_path):
    with pytest.raises(UserError, match="share a folder"):
        study_of(write_config(tmp_path, {"experiments": {"e": SMALL, "E": SMALL}}))


def test_a_repeated_key(tmp_path):
    (tmp_path / "c.yaml").write_text("experiments:\n  e:\n    seeds: 1\n    seeds: 2\n")
    with pytest.raises(UserError, match="line 4: the key 'seeds' is there twice"):
        study_of(tmp_path / "c.yaml")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"arms": 1e6, "graphs": "random"}, r"94,999,905,000 edges"),
        (
            {"arms": 1e6, "graphs": "complete", "algorithms": "ucb-lp"},
            "500,000,000,000 edges in a matrix",
        ),
        (
            {"arms": 1e6, "graphs": {"networkx": "gnp_random_graph", "p": 0.01}},
            "edges from NetworkX",
        ),
        ({"arms": 64, "graphs": "hypercube_graph"}, "n = 64, the number of arms.* limit"),
        ({"arms": None, "graphs": {"networkx": "balanced_tree", "r": 10, "h": 10}}, "limit"),
        ({"arms": None, "graphs": {"networkx": "grid_graph", "dim": [[999, 999, 999]]}}, "limit"),
        ({"arms": 40, "graphs": "mycielski_graph"}, "limit"),
        ({"arms": 1e9}, "1,000,000,000 arms"),
        ({"arms": 1e5, "epsilons": 0.01, "algorithms": "ucb-lp"}, "edges in a matrix"),
        ({"arms": None, "graphs": {"networkx": "complete_graph", "n": 1e5}}, "edges from NetworkX"),
        (
            {"graphs": {"networkx": "lollipop"} | {key: list(range(1000)) for key in "mnk"}},
            "1,000,000,000 jobs",
        ),
        ({"horizon": 1e12}, "1,000,000,000,000 rounds"),
        ({"seeds": 1e5, "seeds_per_job": 1, "epsilons": [0.1, 0.2]}, "200,000 jobs"),
    ],
)
def test_limits_refuse_before_memory_is_taken(tmp_path, changes, message):
    tracemalloc.start()
    with pytest.raises(UserError, match=message):
        session_of(write_config(tmp_path, **changes))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 100e6


@pytest.mark.parametrize(
    ("cap", "changes", "message"),
    [
        ("MOST_BYTES", {"graphs": {"networkx": "lollipop", "m": 10**5, "n": 1}}, "memory"),
        ("MOST_SECONDS", {"arms": 10**6, "graphs": {"networkx": "turan", "r": 9}}, "seconds"),
    ],
)
def test_a_generator_is_stopped_at_its_cap(tmp_path, monkeypatch, cap, changes, message):
    monkeypatch.setattr(_sizes, cap, {"MOST_BYTES": 50e6, "MOST_SECONDS": 0.5}[cap])
    with pytest.raises(UserError, match=message):
        cells_of(tmp_path, **{"arms": None} | changes)
    monkeypatch.undo()
    assert cells_of(tmp_path, arms=None, graphs={"networkx": "path_graph", "n": len(message)})


def test_no_formula_gives_many_more_edges_than_networkx_does():
    values = {"n": 8, "m": 3, "k": 4, "d": 3, "p": 1, "r": 3, "h": 4, "dim": [3, 4, 5]}
    values |= {"n1": 3, "n2": 5}
    for names, formula in _sizes._EDGES.items():
        for generator in (getattr(nx, name) for name in names):
            given = {
                k: v for k, v in values.items() if k in inspect.signature(generator).parameters
            }
            assert 0.3 <= formula(**given) / generator(**given).number_of_edges() <= 1, generator


def typed(folder, text):
    (folder / "c.yaml").write_text(text)
    return study_of(folder / "c.yaml")


@pytest.mark.parametrize(
    ("word", "edges"), [("no", 40), ("Off", 40), ("false", 40), ("null", 40), ("yes", 50)]
)
def test_yes_no_and_null_mean_what_they_say(tmp_path, word, edges):
    graph = f"{{networkx: grid_2d_graph, m: 5, n: 5, periodic: {word}}}"
    rest = "algorithms: ucb-n, distributions: uniform, horizon: 9"
    (cell,) = (
        typed(tmp_path, f"experiments: {{e: {{graphs: {graph}, {rest}}}}}").experiments[0].cells
    )
    assert cell.problem.instance(cell.seed(0)).graph.matrix().nnz == 25 + 2 * edges


@pytest.mark.parametrize("name", ["2026-12-31", "007", "no", "1e3", "0x10", "1_0"])
def test_names_stay_as_they_are_typed(tmp_path, name):
    study = typed(tmp_path, f"results: {name}\nexperiments:\n  {name}: {SMALL}")
    assert (str(study.results), study.experiments[0].name) == (name, name)


def test_anchors_work_but_cannot_multiply_without_end(tmp_path):
    study = typed(tmp_path, f"experiments:\n  a: &a {SMALL}\n  b: {{<<: *a, seeds: 7}}")
    assert [e.cells[0].seeds for e in study.experiments] == [3, 7]
    levels = [f"&l{n + 1} [{', '.join([f'*l{n}'] * 10)}]" for n in range(10)]
    with pytest.raises(UserError, match="repeated through YAML anchors"):
        typed(tmp_path, f"experiments: {{e: {{epsilons: [&l0 1, {', '.join(levels)}]}}}}")
    with pytest.raises(UserError, match="refer to itself"):
        typed(tmp_path, "experiments: &loop {e: *loop}")


def test_one_paper_can_be_run_and_its_experiments_changed(tmp_path):
    study = typed(tmp_path, "papers: qi2024\nexperiments: {figure2: {seeds: 5}}")
    seeds = {e.name: e.cells[0].seeds for e in study.experiments}
    assert (seeds["figure1"], seeds["figure2"], "star" in seeds) == (50, 5, False)


def test_each_path_starts_from_the_config_that_gives_it(tmp_path):
    def means_of(*texts):
        files = []
        for number, text in enumerate(texts):
            (folder := tmp_path / str(number)).mkdir(exist_ok=True)
            (folder / "rates.csv").write_text(f"a,b\n0.{number}1,0.{number}2\n0.9,0.9\n")
            files.append(folder / "study.yaml")
            files[-1].write_text(text)
        cell = read_study(files, {}, tmp_path / "unused.yaml").experiments[-1].cells[0]
        return cell.problem.means(cell.seed(0))[0]

    rest = "algorithms: ucb-n, epsilons: 0.1, horizon: 9"
    first = f"experiments: {{e: {{distributions: {{file: rates.csv, column: a}}, {rest}}}}}"
    for change, mean in [
        ("Horizon: 5", 0.01),
        ("distributions: {column: b}", 0.02),
        ("distributions: {file: rates.csv}", 0.11),
        ("Distributions: [{file: rates.csv, column: b}]", 0.12),
        ("panels: [{epsilons: 0.2}]", 0.01),
        ("panels: [{distributions: {file: rates.csv, column: a}}]", 0.11),
    ]:
        assert means_of(first, f"experiments: {{e: {{{change}}}}}") == mean
    mine = "{distributions: [{file: rates.csv, column: a}], arms: null, epsilons: 0.1}"
    assert means_of(f"papers: qi2024\nexperiments: {{noisy-similarity: {mine}}}") == 0.01
