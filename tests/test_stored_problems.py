"""A user's problem in the workflow, and the store that `compare` shares with it."""

import shutil
import subprocess
import sys
import zipfile

import numpy as np
import pandas as pd
import pytest
from support import command, compute, follow_tutorial, session_of, snakemake, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.workflow.archive import write_archive

FAMILY = """
from pathlib import Path
import numpy as np, pyarrow.parquet, graphbandits

HERE = Path(__file__).parent

@graphbandits.problem
def family(rng, seed, arms, horizon, gap=0.1):
    means = np.full(arms, float((HERE / "level.txt").read_text()))
    means[rng.integers(arms)] += gap
    unseen = pyarrow.parquet.read_table(f"{HERE}/unseen.parquet").to_pylist()[seed]
    table = rng.normal(means + unseen["shift"], 1, (horizon, arms))
    graph = {"name": "random", "p": 0.3, "edge_probability": unseen["chance"]}
    return graphbandits.Instance(means, graph, table)
"""
OWN = {"distributions": None, "epsilons": None, "arms": 6}


def shift(folder, *values, chance=0.9):
    pd.DataFrame({"shift": values, "chance": chance}).to_parquet(folder / "unseen.parquet")


@pytest.fixture
def config(tmp_path):
    (tmp_path / "family.py").write_text(FAMILY)
    (tmp_path / "level.txt").write_text("0.5")
    shift(tmp_path, 0.0, 0, 0, 0, 0)
    problems = {"file": "family.py", "gap": [0.1, 0.2]}
    return write_config(tmp_path, problems=problems, algorithms=["ucb-n", "aae"], **OWN)


def simulations(config):
    return len(waiting(session_of(config), ["simulate"]))


@pytest.mark.parametrize(
    ("edit", "redone"),
    [
        (lambda folder: (folder / "family.py").write_text(f"# A comment.\n{FAMILY}"), 0),
        (lambda folder: (folder / "family.py").write_text(FAMILY.replace("+=", "-=")), 4),
        (lambda folder: (folder / "level.txt").write_text("0.4"), 4),
        (lambda folder: shift(folder, 0.0, 0, 0.5, 0, 0), 4),  # which Python does not see it read
        (lambda folder: shift(folder, 0.0, 0, 0, chance=[0.9, 0.9, 0.5]), 4),
        (lambda folder: next(folder.glob("results/runs/instances/*")).write_bytes(b"?"), 2),
    ],
)
def test_what_is_redone(config, edit, redone, monkeypatch):
    monkeypatch.setattr("graphbandits.simulation.trial.INSTANCE_SECONDS", 0)
    compute(config)
    edit(config.parent)
    assert simulations(config) == redone
    compute(config)
    assert simulations(config) == 0


def test_a_bad_instance_of_any_seed_is_refused_before_any_job(config):
    shift(config.parent, 0, 0, np.inf)
    with pytest.raises(UserError, match=r"seed 2: rewards\[0, 0\] is inf"):
        compute(config)
    assert not list(config.parent.glob("results/runs/*"))


def test_moved_results_need_no_code(config, tmp_path_factory, monkeypatch):
    folder = compute(config)
    monkeypatch.chdir(config.parent)
    assert graphbandits.rerun(folder, progress=False).runs.equals(graphbandits.load(folder, "runs"))
    played = graphbandits.compare(
        algorithms="aae", problems={"file": "family.py", "gap": 0.2}, arms=6, horizon=300, seeds=3
    )
    expected = graphbandits.instance(played, seed=2)
    moved = shutil.move(folder.parent, tmp_path_factory.mktemp("moved"))
    (config.parent / "family.py").unlink()
    found = graphbandits.instance(f"{moved}/e", seed=2, gap=0.2)
    assert list(found.means) == list(expected.means) and (found.graph != expected.graph).nnz == 0
    assert graphbandits.load(f"{moved}/e", "quantities")["alpha"].iloc[-1] == found.alpha


def run_files(folder):
    return {file: file.stat().st_mtime_ns for file in folder.glob("results/runs/*/seeds-*")}


def test_compare_shares_the_workflows_runs(config, monkeypatch):
    monkeypatch.chdir(config.parent)
    keys = {"algorithms": ["ucb-n", "aae"], "arms": 6, "horizon": 300, "progress": False}
    keys["problems"] = {"file": "family.py", "gap": [0.1, 0.2]}
    graphbandits.compare(results="results", seeds=3, **keys)
    before = run_files(config.parent)
    assert simulations(config) == 0
    more = graphbandits.compare(results="results", seeds=5, **keys)
    after = run_files(config.parent)
    assert before.items() <= after.items() and len(after) == 2 * len(before) == 8
    fresh = graphbandits.compare(seeds=5, **keys)
    assert more.runs.equals(fresh.runs) and more.quantities.equals(fresh.quantities)


SCRIPT = """
import sys, pathlib, numpy as np, graphbandits
from graphbandits.verbs import index
{blank_lines}
LEVEL, NAMES = {level}, {{"a", "b", "c"}}

class Late:
    def __init__(self, arms):
        import helper
        self.t, self.last = helper.START, int(pathlib.Path("arm.txt").read_text())
    def select(self):
        self.t += len(NAMES) // 3
        return self.last
    def update(self, observed, rewards): pass

@index
def greedy(mean, n): return mean + LEVEL / n

@graphbandits.problem
def family(rng): return graphbandits.Instance(rng.random(4))

keys = dict(algorithms=[Late, greedy, "ts-n"], problems=family, horizon=50, seeds=2, progress=False)
stored = graphbandits.compare(results="results", **keys)
assert stored.runs.equals(graphbandits.compare(**keys).runs)
"""


@pytest.mark.long
def test_code_that_python_hands_over_is_known_again_tomorrow(tmp_path):
    def made(level, arm, blank_lines=""):
        before = run_files(tmp_path)
        (tmp_path / "arm.txt").write_text(arm)
        script = SCRIPT.format(level=level, blank_lines=blank_lines)
        subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
        new = run_files(tmp_path).items() - before.items()
        return sorted(file.parent.name.partition("_")[0] for file, _ in new)

    (tmp_path / "helper.py").write_text("START = 0")
    assert made(1, "0") == ["greedy", "late", "ts-n"]
    assert made(1, "0", "\n\n") == []
    assert made(2, "0") == ["greedy"]
    assert made(2, "1") == ["late"]
    (tmp_path / "helper.py").write_text("START = 10")
    assert made(2, "1") == ["late"]


@pytest.mark.long
def test_the_archive_holds_the_problem_and_its_instances(config):
    snakemake(config.parent, "--configfile", config)
    write_archive([config])
    names = zipfile.ZipFile(config.with_suffix(".zip")).namelist()
    assert {"study/family.py", "study/level.txt"} <= set(names)
    assert sum("/runs/instances/" in name for name in names) == 6


def test_a_job_ends_although_it_has_had_networkx_measured_in_a_worker(tmp_path):
    code = (
        "import graphbandits as g\nring = g.problem(lambda: g.Instance([0.5] * 4, 'cycle_graph'))"
    )
    (tmp_path / "ring.py").write_text(code)
    config = write_config(tmp_path, problems="ring.py", **OWN | {"arms": None})
    target = tmp_path / "results" / "e" / "table.csv"
    subprocess.run(command(target, "--configfile", config), cwd=tmp_path, check=True, timeout=100)
    assert graphbandits.instance(target.parent, seed=0).alpha == 2


def test_the_tutorial(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    folder, names = follow_tutorial("own-problem.md", tmp_path)
    assert set(graphbandits.load(folder, "table")["gap"]) == {0.05, 0.1, 0.2}
    assert np.ptp(names["instance"].means) == pytest.approx(0.1)
    assert len(names["study"].table) == 2
