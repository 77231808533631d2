"""The workflow itself, through Snakemake, in a folder with a space and an accent in its name."""

import json
import pickle
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pandas as pd
import pytest
from nbclient import NotebookClient
from support import ROOT, compute, perform, session_of, snakemake, waiting, write_config

import graphbandits
from graphbandits.provenance.code import files_of

pytestmark = pytest.mark.xdist_group("workflow")

NAME = "mon étude"
SETTINGS = {
    "name": NAME,
    "question": "Is $5 <b>or</b> $6 `$(more)` ![x](attachment:x.png)?",
    "algorithms": ["ucb-n", "c-ucb"],
    "distributions": {"name": "../$x_1$ 50% 'é'", "means": [0.1, 0.5, 0.55, 0.9]},
    "arms": None,
    "epsilons": [0.1, 0.5],
    "graphs": "random",
}
TOP = {"results": "my résultats", "layering": {"edges": [["a", "b"]], "pulls": ["a", "b"]}}
LIST_USES = """
import pickle, sys
opened = []
sys.addaudithook(lambda event, given: event == "open" and opened.append(str(given[0])))
pickle.load(sys.stdin.buffer)()
print(*(f"\\nopened {file}" for file in opened), sep="")
modules = [module for name, module in sys.modules.items() if "graphbandits" in name]
print(*(f"\\nimported {module.__file__}" for module in modules), sep="")
"""


def run(folder, *arguments, **options):
    return snakemake(folder, *arguments, "--configfile", "study.yaml", **options)


@pytest.fixture(scope="module")
def finished(tmp_path_factory):
    folder = tmp_path_factory.mktemp("finished") / "Zoë's folder"
    folder.mkdir()
    write_config(folder, TOP, **SETTINGS)
    kernel = folder.parent / "jupyter" / "kernels" / "python3" / "kernel.json"
    kernel.parent.mkdir(parents=True)
    kernel.write_text(json.dumps({"argv": ["false"], "display_name": "", "language": "python"}))
    # None of these may reach the notebooks.
    run(folder, env={"MPLBACKEND": "pdf", "COLUMNS": "30", "JUPYTER_PATH": str(kernel.parents[2])})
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
    top = (
        ".plan .provenance runs logs index.html claims.md overview.ipynb layering.pdf layering.png"
    )
    assert {path.name for path in results.iterdir()} == {
        NAME,
        ".report-page.html",
        ".layering-pages.zip",
        *top.split(),
    }
    figures = {
        f"{stem}.{suffix}" for stem in ("regret", "sweep", "bounds") for suffix in ("pdf", "png")
    }
    others = (
        ".provenance manifest.json table.csv table.tex table.html verdicts.parquet notebook.ipynb"
    )
    others += " summary.parquet bounds.parquet quantities.parquet numbers.tex"
    others += " .regret-pages.zip .sweep-pages.zip .bounds-pages.zip"
    assert {path.name for path in (results / NAME).iterdir()} == {*figures, *others.split()}


def test_each_step_uses_only_its_inputs_and_the_code_that_its_digest_covers(moved, monkeypatch):
    monkeypatch.chdir(moved)
    session, printed = session_of(moved / "study.yaml"), []
    results = session.results.absolute()

    def run_alone(call):
        done = subprocess.check_output([sys.executable, "-c", LIST_USES], input=pickle.dumps(call))
        printed.append(done.decode())

    for job in reversed({job.step: job for job in session.jobs if job.step != "simulate"}.values()):
        perform(job, session, run_alone)
        imported = set(map(Path, re.findall("^imported (.*)", printed[-1], re.MULTILINE)))
        # A built-in algorithm's own file is in the digest of each of its cells.
        others = {file for file in imported if file.parent.name != "algorithms"}
        assert others and others <= set(files_of(job.step)), job.step
        # A notebook's cells run in its own folder.
        starts = moved, results / job.outputs[0] / ".."
        opened = re.findall("^opened (.*)", printed[-1], re.MULTILINE)
        read = {(start / file).resolve() for file in opened for start in starts}
        outputs = {results / file for each in session.jobs for file in each.outputs}
        assert set() < read & outputs <= {results / file for file in job.inputs + job.outputs}, (
            job.step
        )


def test_jobs_give_the_numbers_of_a_single_process(finished, tmp_path):
    alone = graphbandits.load(compute(write_config(tmp_path, seeds_per_job=1, **SETTINGS)), "runs")
    pd.testing.assert_frame_equal(
        graphbandits.load(finished / TOP["results"] / NAME, "runs"), alone, check_exact=True
    )


def test_a_second_run_does_nothing_even_after_a_move(moved):
    assert "Nothing to be done" in run(moved)


def test_a_dry_run_makes_nothing_out_of_date(moved):
    before = {path: path.read_bytes() for path in moved.rglob("*.*") if path.is_file()}
    write_config(moved, TOP, **SETTINGS | {"horizon": 9})
    assert re.search(r"^simulate +1$", run(moved, "-n"), re.MULTILINE)
    write_config(moved, TOP, **SETTINGS)
    assert all(path.read_bytes() == content for path, content in before.items())


def shown(notebook):
    """For each cell that is run, its table or whether it has a picture."""
    cells = [c for c in notebook.cells if c.cell_type == "code" and not c.metadata.get("tags")]
    outputs = [cell.outputs[-1].data for cell in cells]
    return [each.get("text/html") or bool(each["image/png"]) for each in outputs]


def test_notebooks_hold_what_jupyter_would_show_and_no_paths(finished, moved):
    for name in ("overview.ipynb", f"{NAME}/notebook.ipynb"):
        path = moved / TOP["results"] / name
        text = path.read_text(encoding="utf-8")
        assert str(finished.parent) not in text and str(ROOT) not in text and "<b>" not in text
        notebook = nbformat.reads(text, 4)
        nbformat.validate(notebook)
        ours = shown(notebook)
        client = NotebookClient(notebook, skip_cells_with_tag="no tag")
        assert ours == shown(client.execute(cwd=str(path.parent)))
    assert "image/png" in notebook.cells[-1].outputs[-1].data  # the small rerun works too
    assert sum('"image/png"' in json.dumps(c.get("outputs")) for c in nbformat.reads(text, 4).cells)


def edit(notebook):
    text = notebook.read_text(encoding="utf-8")
    return text.replace("import pandas as pd", "import pandas as pd  # mine")


def test_an_edited_notebook_is_left_alone_until_it_is_out_of_date(moved, monkeypatch):
    monkeypatch.chdir(moved)
    config, path = moved / "study.yaml", moved / TOP["results"] / NAME / "notebook.ipynb"
    edited = edit(path)
    path.write_text(edited, encoding="utf-8")
    assert waiting(session_of(config)) == []

    write_config(moved, TOP, **SETTINGS | {"seeds": 2})
    compute(config, steps=None)  # Snakemake is not there to keep it, as if it was saved mid-run
    (copy,) = path.parent.glob("notebook-edited-*.ipynb")
    assert "# mine" in copy.read_text() and "# mine" not in path.read_text()

    path.write_text(edited, encoding="utf-8")  # an old tab saves over the new notebook
    assert [job.step for job in waiting(session_of(config))] == ["notebooks"]
    copy.unlink()
    run(moved, "--delete-all-output")
    assert not path.exists() and "# mine" in copy.read_text()


def test_the_report(finished, tmp_path):
    run(finished, "--report", tmp_path / "report.zip")
    names = {name.rsplit("/")[-1] for name in zipfile.ZipFile(tmp_path / "report.zip").namelist()}
    assert {"regret.png", "sweep.png", "bounds.png", "table.html", ".report-page.html"} <= names
