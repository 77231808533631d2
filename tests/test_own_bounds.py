"""A user's own bound, and `graphbandits.instance`."""

import networkx as nx
import numpy as np
import pytest
from support import cells_of, compute, session_of, snakemake, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.provenance.records import Record

THEOREM = """
import graphbandits

@graphbandits.bound(algorithm="ucb-n", kind="upper")
def theorem_1(instance, t):
    return {factor} * instance.gaps.sum() * instance.alpha * t / t[-1]
"""


def test_a_bound_is_computed_on_each_instance_and_an_edit_reruns_no_simulation(tmp_path):
    theorem = tmp_path / "theorem.py"
    theorem.write_text(THEOREM.format(factor=1))
    config = write_config(
        tmp_path,
        algorithms=["ucb-n", "c-ucb"],
        epsilons=[0.1, 0.2],
        bounds=[{"file": "theorem.py"}],
    )
    folder = compute(config)
    ours = graphbandits.load(folder, "bounds").query("bound == 'theorem-1' and t == 300")
    assert list(ours.algorithm) == ["ucb-n"] * 2
    instances = [graphbandits.instance(folder, seed=seed, epsilon=0.2) for seed in range(3)]
    values = [(each.means.max() - each.means).sum() * each.alpha for each in instances]
    row = ours.query("epsilon == 0.2").iloc[0]
    assert (row.value, row["median"]) == pytest.approx((np.mean(values), np.median(values)))

    theorem.write_text(THEOREM.format(factor=0.001))
    steps = {job.step for job in waiting(session_of(config), ["simulate", "summarise", "bounds"])}
    assert steps == {"bounds"}
    verdicts = graphbandits.load(compute(config), "verdicts").query("bound == 'theorem-1'")
    assert set(verdicts.verdict) == {"fails"}


def test_what_it_takes_to_build_an_instance_is_no_read_of_the_bounds(tmp_path):
    (tmp_path / "theorem.py").write_text(THEOREM.format(factor=1))
    config = write_config(tmp_path, graphs="random", bounds="theorem.py")
    bounds = tmp_path / "results" / "e" / "bounds.parquet"
    snakemake(tmp_path, bounds, "--configfile", config)
    assert Record.of(bounds).code["theorem.py"].reads == {}


def test_a_stored_instance_is_the_one_that_was_played(tmp_path):
    """One round's regret is the gap of some arm, which no other instance has."""
    folder = compute(
        write_config(tmp_path, horizon=1, epsilons=[0.1, 0.3]), ["simulate", "summarise"]
    )
    for run in graphbandits.load(folder, "runs").itertuples():
        instance = graphbandits.instance(folder, seed=run.seed, epsilon=run.epsilon)
        assert run.regret in instance.gaps
        close = abs(instance.means[:, None] - instance.means) < run.epsilon
        assert (instance.graph.toarray() == close).all()
    with pytest.raises(UserError, match="differ in epsilon"):
        graphbandits.instance(folder, seed=0)


def test_a_bound_on_an_absent_algorithm_is_refused(tmp_path):
    (tmp_path / "theorem.py").write_text(THEOREM.format(factor=1))
    with pytest.raises(UserError, match="theorem-1 is about ucb-n, but"):
        cells_of(tmp_path, algorithms="c-ucb", bounds="theorem.py")


def test_an_instance_that_another_networkx_would_draw_differently_is_refused(tmp_path, monkeypatch):
    graph = {"networkx": "gnp_random_graph", "p": 0.3}
    folder = compute(write_config(tmp_path, graphs=graph), ["simulate", "summarise"])
    (file,) = tmp_path.glob("results/runs/*/*.parquet")
    assert graphbandits.instance(folder, seed=1).graph.nnz > 20
    monkeypatch.setattr(
        "graphbandits.problems.graphs._networkx.generate", lambda *given: nx.path_graph(20)
    )
    with pytest.raises(UserError, match=f"played with networkx=={nx.__version__}"):
        graphbandits.instance(folder, seed=1)
    monkeypatch.setattr("graphbandits.simulation.stored.version", lambda library: "9")
    with pytest.raises(UserError, match="another version"):
        graphbandits.repeat(file, seed=1)


def verdicts_on(formula, *, graph, algorithm="ucb-n-lykouris", arms=None, horizon=2000, **options):
    """On one best arm among equals."""

    def mine(instance, t):
        return formula(instance, t)

    study = graphbandits.compare(
        algorithms=[algorithm],
        distributions={"best": 0.9, "others": 0.1},
        graphs=[graph],
        arms=arms,
        horizon=horizon,
        seeds=10,
        bounds=graphbandits.bound(mine, **options),
    )
    return study.verdicts.set_index("bound").loc["mine"]


def test_gamma_is_exact_on_a_complete_bipartite_graph():
    graph = nx.complete_bipartite_graph(21, 21)
    row = verdicts_on(lambda instance, t: 20 * instance.gamma, graph=graph)
    assert (row["value"], row["verdict"]) == (40, "fails")


def test_a_bound_is_judged_at_both_limits_of_an_unknown_alpha():
    graph = nx.gnp_random_graph(150, 0.5, seed=0)
    regret = verdicts_on(lambda instance, t: 1e9, graph=graph)["regret"]
    limits = graphbandits.compare(
        algorithms="ucb-n", distributions="uniform", graphs=graph, horizon=1, seeds=1
    ).quantities.loc[0, ["alpha_at_least", "alpha"]]

    def verdict(alpha):
        """On the bound that would be tight for that α."""
        return verdicts_on(lambda i, t: regret * i.alpha / alpha, graph=graph)["verdict"]

    alphas = limits.min() / 1.5, limits.mean(), 1.5 * limits.max()
    assert list(map(verdict, alphas)) == ["holds", "inconclusive", "fails"]


def test_a_bound_is_given_the_graph_that_the_run_had():
    def by_alpha(instance, t):
        assert instance.graph.sum() == 20**2 / instance.alpha
        return 40 * instance.alpha

    alone = {"name": "ucb-n-lykouris", "side_observations": False}
    row = verdicts_on(by_alpha, graph="complete", arms=20, algorithm=alone)
    assert (row["value"], row["verdict"]) == (800, "holds")
    seldom = {"name": "complete", "edge_probability": 0.01}
    assert verdicts_on(by_alpha, graph=seldom, arms=20)["verdict"] == "inconclusive"
    row = verdicts_on(lambda i, t: i.edge_probabilities.sum(), graph=seldom, arms=20)
    assert (row["value"], row["verdict"]) == (pytest.approx(20 + 3.8), "fails")


@pytest.mark.parametrize(
    ("options", "expected"),
    [({}, "fails"), ({"asymptotic": True}, "not testable"), ({"minimax": True}, "not testable")],
)
def test_lower_bounds_that_are_not_about_this_run(options, expected):
    row = verdicts_on(lambda instance, t: t / 2, graph="empty", arms=3, kind="lower", **options)
    assert row["verdict"] == expected


def test_a_bound_with_no_value_at_one_end_of_its_range_does_not_fail():
    def only_with_edges(instance, t):
        return 40 * instance.alpha if instance.alpha < 20 else np.nan

    seldom = {"name": "complete", "edge_probability": 0.01}
    assert verdicts_on(only_with_edges, graph=seldom, arms=20)["verdict"] == "inconclusive"
    often = {"name": "complete", "edge_probability": 0.9}  # here random play meets the weak end
    assert verdicts_on(lambda i, t: 200 * i.alpha, graph=often, arms=20)["verdict"] == "holds"


def test_a_bayesian_bound_is_on_the_mean_over_instances():
    keys = {"algorithms": "ts-n", "distributions": "uniform", "graphs": "empty", "arms": 2}
    keys |= {"horizon": 1000, "seeds": 200}
    regret = graphbandits.compare(**keys).table["mean"].item()

    def verdict(multiple, bayesian):
        mine = graphbandits.bound(lambda instance, t: multiple * regret, bayesian=bayesian)
        return graphbandits.compare(**keys, bounds=mine).verdicts["verdict"].iloc[-1]

    assert [verdict(1.5, True), verdict(0.5, True), verdict(1.5, False)] == [
        "holds",
        "fails",
        "fails",
    ]


def test_a_bound_that_mixes_horizons_with_arms_is_refused_and_one_with_no_value_is_reported():
    with pytest.raises((UserError, ValueError)):  # 25 gaps would pair off with 25 horizons
        verdicts_on(lambda i, t: np.sum(t / i.gaps[i.gaps > 0]), graph="empty", arms=26)
    with pytest.raises(UserError, match="for the same horizon"):
        verdicts_on(lambda instance, t: t.sum(), graph="empty", arms=3)
    assert "NaN" in verdicts_on(lambda instance, t: np.nan, graph="empty", arms=3)["evidence"]


@pytest.mark.parametrize(("constant", "expected"), [(0, "inconclusive"), (200, "vacuous here")])
def test_a_bayesian_bound_that_near_ties_dominate_does_not_fail(constant, expected):
    def mine(instance, t):
        return constant + 0.01 * np.log(t) / instance.gaps[instance.gaps > 0].min()

    keys = {"algorithms": "ucb-n", "distributions": "uniform", "graphs": "empty", "arms": 5}
    study = graphbandits.compare(
        **keys, horizon=300, bounds=graphbandits.bound(mine, bayesian=True)
    )
    assert study.verdicts["verdict"].iloc[-1] == expected


@pytest.mark.parametrize(
    ("formula", "kind", "seeds"),
    [
        (lambda instance, t: 0.01 * instance.gaps.sum(), "upper", 50),
        (lambda instance, t: 0.01 * instance.gaps.sum(), "upper", 1000),
        (lambda instance, t: 10 * t * instance.gaps.max(), "lower", 50),
    ],
)
def test_a_far_false_bayesian_bound_fails_though_it_varies(formula, kind, seeds):
    keys = {"algorithms": "ucb-n", "distributions": "uniform", "graphs": "empty", "arms": 5}
    mine = graphbandits.bound(formula, kind=kind, bayesian=True)
    study = graphbandits.compare(**keys, horizon=300, seeds=seeds, bounds=mine)
    assert study.verdicts["verdict"].iloc[-1] == "fails"


def test_a_bayesian_lower_bound_that_rare_instances_make_true_does_not_fail():
    """Both arms are pulled, so the regret is at least the mean gap, 2e⁸(2Φ(2√2) - 1) = 5,934."""
    law = {"name": "wide", "scipy": "lognorm", "s": 4, "rewards": "gaussian"}
    keys = {
        "algorithms": "ucb-n",
        "distributions": law,
        "graphs": "empty",
        "arms": 2,
        "horizon": 10,
    }
    mine = graphbandits.bound(lambda instance, t: 5000, kind="lower", bayesian=True)
    studies = (graphbandits.compare(**keys, seed=seed, bounds=mine) for seed in range(12))
    assert "fails" not in {study.verdicts["verdict"].iloc[-1] for study in studies}


def test_a_bayesian_upper_bound_that_undrawn_instances_make_true_does_not_fail():
    """Its mean is about 50, against a regret of about 20."""
    keys = {"algorithms": "ucb-n", "distributions": "uniform", "graphs": "empty", "arms": 2}
    mine = graphbandits.bound(lambda i, t: 5 if i.gaps.max() > 0.01 else 2300, bayesian=True)
    studies = [
        graphbandits.compare(**keys, horizon=1000, seeds=20, seed=seed, bounds=mine).verdicts
        for seed in range(4)
    ]
    assert min(each["value"].iloc[-1] for each in studies) == 5  # no such instance was drawn
    assert "fails" not in {each["verdict"].iloc[-1] for each in studies}


def test_a_bound_on_one_variant_and_on_some_instances_says_so():
    def mine(instance, t):
        return 50 if instance.gaps.max() > 0.5 else np.nan

    keys = {"distributions": "uniform", "graphs": "empty", "arms": 2, "horizon": 1000, "seeds": 20}
    study = graphbandits.compare(
        algorithms={"name": "ucb-n", "delta": [0.1, 0.5]},
        bounds=graphbandits.bound(mine, algorithm="ucb-n(delta=0.1)"),
        **keys,
    )
    (row,) = study.verdicts.query("bound == 'mine'").itertuples()
    covered = (study.quantities["gap_max"] > 0.5).sum()
    assert row.delta == 0.1 and f"on {covered} of the 20 instances" in row.evidence
