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
