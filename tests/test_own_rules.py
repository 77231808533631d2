"""The rules run what they say, and a user's Snakefile can add to them."""

import json
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
from support import ROOT, SMALL, compute, snakemake, write_config

GUIDE = (ROOT / "docs" / "own-rules.md").read_text(encoding="utf-8")
STUDY, PAPER, INCLUDING, AS_MODULE = re.findall(r"```\w+\n(.*?)```", GUIDE, re.DOTALL)
COPY = """
rule all:
    default_target: True
    input: "copy.csv", "results/e/copy.csv"

rule copy:
    input: "results/e/table.csv"
    output: "{where}copy.csv"
    wildcard_constraints: where=".*"
    run: __import__("shutil").copyfile(input[0], output[0])
"""


def own(folder, *arguments, **options):
    """With plain Snakemake, and so with none of our profile's defaults."""
    return snakemake(folder, *arguments, snakefile=folder / "Snakefile", **options)


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="it needs LaTeX")
def test_the_guides_paper_follows_its_study(tmp_path):
    for name, text in {"study.yaml": STUDY, "paper.tex": PAPER, "Snakefile": INCLUDING}.items():
        (tmp_path / name).write_text(text)
    command = [sys.executable, "-c", "from graphbandits.cli import main; main()"]
    command += re.search("`graphbandits (run --snakefile.*?)`", GUIDE)[1].split()

    def paper_after_a_run():
        subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
        return (tmp_path / "paper.pdf").stat().st_mtime_ns

    first = paper_after_a_run()
    assert paper_after_a_run() == first
    (tmp_path / "study.yaml").write_text(STUDY.replace("seeds: 10", "seeds: 9"))
    assert paper_after_a_run() > first
    assert "results/mine/regret.pdf" in (tmp_path / "paper.log").read_text()


@pytest.mark.long
@pytest.mark.parametrize("start", [INCLUDING, AS_MODULE], ids=["include", "module"])
def test_a_users_rule_reruns_when_its_input_is_remade_and_only_then(tmp_path, start):
    (tmp_path / "Snakefile").write_text(start.partition("rule paper")[0] + COPY)
    for seeds in (3, 2):
        write_config(
            tmp_path, {"results": "results", "my_title": "x"}, seeds=seeds, epsilons=[0.1, 0.2]
        )
        own(tmp_path)
        for copy in ("copy.csv", "results/e/copy.csv"):
            assert set(pd.read_csv(tmp_path / copy)["seeds"]) == {seeds}
        assert "Nothing to be done" in own(tmp_path)
    assert not list(tmp_path.glob("results/**/*-edited-*"))


@pytest.mark.parametrize(
    ("config", "shown"),
    [
        ('config["a"]', "Summarising one"),
        (repr({"experiments": {"literal": SMALL}}), "Summarising literal"),
        ('config["b"]', "There is no key 'seeds'"),
    ],
)
def test_a_module_takes_the_config_that_it_is_given(tmp_path, config, shown):
    studies = {"a": {"experiments": {"one": SMALL}}}
    (tmp_path / "study.yaml").write_text(json.dumps(studies | {"b": studies["a"] | {"seeds": 9}}))
    (tmp_path / "Snakefile").write_text(
        AS_MODULE.replace("        config\n", f"        {config}\n")
    )
    assert shown in own(tmp_path, "-n", "bandits_study", succeeds="no key" not in shown)


def test_paths_start_from_the_folder_of_a_declared_config(tmp_path):
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "means.txt").write_text("0.2\n0.6\n")
    write_config(tmp_path / "sub", distributions={"file": "means.txt"}, arms=None)
    (tmp_path / "Snakefile").write_text(AS_MODULE.replace("study.yaml", "sub/study.yaml"))
    assert "Read means.txt: 2 means" in own(tmp_path, "-n", "bandits_study")


def copy_of_the_workflow(folder):
    shutil.copy(ROOT / "Snakefile", folder)
    for name in ("workflow", "profiles"):
        shutil.copytree(ROOT / name, folder / name)


@pytest.mark.parametrize(("rule", "is_made_already"), [("simulate", False), ("summarise", True)])
def test_an_edited_rule_is_what_runs(tmp_path, rule, is_made_already):
    copy_of_the_workflow(tmp_path)
    config, file = write_config(tmp_path), tmp_path / "workflow" / "rules" / f"{rule}.smk"
    if is_made_already:
        compute(config)
    file.write_text(re.sub(r"run:\n +forked.*", 'shell:\n        "exit 1"', file.read_text()))
    output = own(tmp_path, tmp_path / "results/e/table.csv", "--configfile", config, succeeds=False)
    assert f"Error in rule {rule}" in output and not (tmp_path / "results/e/table.csv").exists()


def test_the_guides_picture_shows_the_rules(tmp_path):
    write_config(tmp_path, {"layering": {"edges": [["a", "b"]], "pulls": ["a"]}})
    graph = snakemake(tmp_path, "--configfile", "study.yaml", "--rulegraph")
    picture = (ROOT / "docs" / "rules.svg").read_text()
    assert set(re.findall(r'label = "(\w+)"', graph)) == set(re.findall(r">(\w+)</text>", picture))
    assert graph.count(" -> ") == picture.count('class="edge"')


def test_a_snakemake_that_works_differently_is_refused_at_once(tmp_path):
    change = "from snakemake.dag import DAG\nDAG.update_needrun = lambda dag: None\n"
    (tmp_path / "Snakefile").write_text(change + INCLUDING)
    write_config(tmp_path)
    assert "Install snakemake==" in own(tmp_path, "-n", succeeds=False)
