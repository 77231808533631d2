"""The workflow itself, through Snakemake, in a folder with a space and an accent in its name."""

import os
import re
import shutil
import signal
import subprocess
import time
import zipfile

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from support import ROOT, command, compute, snakemake, write_config

import graphbandits
from graphbandits.digests import PACKAGE

pytestmark = pytest.mark.xdist_group("workflow")

NAME = "mon étude"
SETTINGS = {
    "name": NAME,
    "question": "Is $5 <b>or</b> $6 `$(more)`?",
    "algorithms": ["ucb-n", "c-ucb"],
    "distributions": {"name": "../$x_1$ 50% 'é'", "means": [0.1, 0.5, 0.55, 0.9]},
    "arms": None,
    "epsilons": [0.1, 0.5],
}
TOP = {"results": "my résultats", "layering": {"edges": [["a", "b"]], "pulls": ["a", "b"]}}


def run(folder, *arguments, **options):
    return snakemake(folder, *arguments, "--configfile", "study.yaml", **options)


def planned(folder, **options):
    """The number of jobs of each rule that a run would start."""
    counts = dict(re.findall(r"^(\w+) +(\d+)$", run(folder, "-n", **options), re.MULTILINE))
    return {rule: int(count) for rule, count in counts.items() if rule not in ("all", "total")}


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished") / "Zoë's folder"
    folder.mkdir()
    write_config(folder, TOP, **SETTINGS)
    run(folder)
    return folder


@pytest.fixture
def moved(finished, tmp_path):
    """A copy, without Snakemake's memory of it."""
    return shutil.copytree(
        finished, tmp_path / "moved", ignore=shutil.ignore_patterns(".snakemake")
    )


def test_it_makes_every_output_and_no_other(finished):
    assert {path.name for path in finished.iterdir()} == {
        "study.yaml",
        ".snakemake",
        TOP["results"],
    }
    results = finished / TOP["results"]
    top = ".plan runs logs claims.md overview.ipynb layering.pdf layering.png"
    assert {path.name for path in results.iterdir()} == {NAME, *top.split()}
    figures = {
        f"{stem}.{suffix}" for stem in ("regret", "sweep", "bounds") for suffix in ("pdf", "png")
    }
    others = "manifest.json table.csv table.tex notebook.ipynb"
    others += " summary.parquet bounds.parquet quantities.parquet"
    assert {path.name for path in (results / NAME).iterdir()} == {*figures, *others.split()}


def test_jobs_give_the_numbers_of_a_single_process(finished, tmp_path):
    alone = graphbandits.load(compute(write_config(tmp_path, seeds_per_job=1, **SETTINGS)), "runs")
    pd.testing.assert_frame_equal(
        graphbandits.load(finished / TOP["results"] / NAME, "runs"), alone, check_exact=True
    )


def test_a_second_run_does_nothing(finished, moved):
    assert "Nothing to be done" in run(finished)
    assert "Nothing to be done" in run(moved)


def test_going_back_to_an_earlier_config_is_never_stale(moved):
    table = f"{TOP['results']}/{NAME}/table.csv"
    before = (moved / table).read_text()
    write_config(moved, TOP, **SETTINGS | {"epsilons": 0.1, "seeds": 2})
    run(moved, table)
    assert list(pd.read_csv(moved / table)["seeds"]) == [2, 2]
    assert not (moved / table).with_name("sweep.png").exists()
    shutil.rmtree(moved / ".snakemake")
    write_config(moved, TOP, **SETTINGS)
    assert "Simulating" not in run(moved, table)
    assert (moved / table).read_text() == before


def test_a_run_from_another_folder_is_noticed(tmp_path):
    top, table = {"results": str(tmp_path / "results")}, tmp_path / "results" / "e" / "table.csv"
    for name, seeds in [("a", 3), ("b", 2), ("a", 3)]:
        (tmp_path / name).mkdir(exist_ok=True)
        write_config(tmp_path / name, top, seeds=seeds)
        run(tmp_path / name, table)
        assert list(pd.read_csv(table)["seeds"]) == [seeds]


def test_a_dry_run_makes_nothing_out_of_date(moved):
    write_config(moved, TOP, **SETTINGS | {"horizon": 9})
    assert planned(moved)["simulate_small"] == 4
    write_config(moved, TOP, **SETTINGS)
    assert planned(moved) == {}


def test_a_failed_job_shows_its_cause(tmp_path):
    code = "from graphbandits.verbs import *\n@algorithm\ndef mine(bandit):\n    pull(bandit, 99)\n"
    (tmp_path / "mine.py").write_text(code)
    write_config(tmp_path, algorithms="mine.py")
    output = run(tmp_path, succeeds=False)
    assert "mine.py, line 4" in output and "there is no arm 99" in output


@pytest.mark.parametrize(
    ("file", "rules", "simulations"),
    [
        ("figures/regret.py", "draw layering notebook", 0),
        ("theory/bounds.py", "bounds claims draw notebook overview", 0),
        ("algorithms/double_ucb.py", "summarise bounds claims draw notebook overview", 2),
        ("engine/rewards.py", "summarise bounds claims draw notebook overview", 4),
    ],
)
def test_edited_code_reruns_what_it_affects(moved, tmp_path, file, rules, simulations):
    copy = shutil.copytree(PACKAGE, tmp_path / "source" / "graphbandits")
    with (copy / file).open("a") as source:
        source.write("# edited\n")
    jobs = planned(moved, env={"PYTHONPATH": str(copy.parent)})
    assert jobs.pop("simulate_small", 0) == simulations
    assert set(jobs) == set(rules.split())


def test_notebooks_hold_outputs_and_no_paths_and_run_after_a_move(finished, moved):
    for name in ("overview.ipynb", f"{NAME}/notebook.ipynb"):
        path = moved / TOP["results"] / name
        text = path.read_text(encoding="utf-8")
        assert str(finished.parent) not in text and str(ROOT) not in text and "<b>" not in text
        notebook = nbformat.reads(text, 4)
        assert all(cell.outputs for cell in notebook.cells if cell.cell_type == "code")
        NotebookClient(notebook).execute(cwd=str(path.parent))


def test_an_edited_notebook_is_kept(moved):
    path = moved / TOP["results"] / "overview.ipynb"
    path.write_text(path.read_text().replace("import pandas as pd", "import pandas as pd  # mine"))
    run(moved, "--forcerun", "overview")
    (copy,) = path.parent.rglob("*-edited-*.ipynb")
    assert "# mine" in copy.read_text() and "# mine" not in path.read_text()


def test_the_report(finished, tmp_path):
    run(finished, "--report", tmp_path / "report.zip")
    names = {name.rsplit("/")[-1] for name in zipfile.ZipFile(tmp_path / "report.zip").namelist()}
    assert {"regret.png", "sweep.png", "bounds.png", "table.csv", "claims.md"} <= names


def test_a_bad_config_stops_before_any_job(tmp_path):
    write_config(tmp_path, algorithms="ucbn")
    output = run(tmp_path, succeeds=False)
    assert "Did you mean 'ucb-n'" in output and "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
def test_an_interrupted_run_carries_on(tmp_path, how):
    config, table = (
        write_config(tmp_path, seeds=4, seeds_per_job=1),
        tmp_path / "results" / "e" / "table.csv",
    )
    process = subprocess.Popen(
        command(table, "--configfile", config), cwd=tmp_path, start_new_session=True
    )
    while len(list(tmp_path.glob("results/logs/runs/*/*.log"))) < 3:  # so one job has finished
        assert process.poll() is None
        time.sleep(0.02)
    os.killpg(process.pid, how)
    process.wait()
    before = {path: path.stat().st_mtime_ns for path in tmp_path.glob("results/runs/*/*.parquet")}
    assert not table.exists()

    run(tmp_path, table)
    assert any(path.stat().st_mtime_ns == written for path, written in before.items())
    assert list(pd.read_csv(table)["seeds"]) == [4]
