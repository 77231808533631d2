"""The rules run what they say, and a user's Snakefile can add to them."""

import json
import re
import shutil
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from support import ROOT, SMALL, command, compute, snakemake, wait_until, write_config

GUIDE = (ROOT / "docs" / "own-rules.md").read_text(encoding="utf-8")
STUDY, PAPER, INCLUDING, AS_MODULE = re.findall(r"```\w+\n(.*?)```", GUIDE, re.DOTALL)
FROM_FILE = {k: v for k, v in SMALL.items() if k != "arms"} | {
    "distributions": {"file": "means.txt"}
}
ON_FILE = "experiments=" + json.dumps({"other": FROM_FILE})
PART = 'config = config["study"]'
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
    typed = [sys.executable, "-c", "from graphbandits.cli import main; main()"]
    typed += re.search("`graphbandits (run --snakefile.*?)`", GUIDE)[1].split()

    def paper_after_a_run():
        subprocess.run(typed, cwd=tmp_path, check=True, capture_output=True)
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


@pytest.mark.long
@pytest.mark.parametrize(
    "edit", ["", 'config["experiments"]["e"]["seeds"] = 5', 'del config["results"]']
)
def test_paths_start_from_the_folder_of_a_declared_config(tmp_path, edit):
    (tmp_path / "means.txt").write_text("0.2\n0.6\n0.7\n")
    (tmp_path / "sub").mkdir()
    (tmp_path / "sub" / "means.txt").write_text("0.2\n0.6\n")
    write_config(tmp_path / "sub", distributions={"file": "means.txt"}, arms=None)
    (tmp_path / "Snakefile").write_text(
        AS_MODULE.replace('study.yaml"', f'sub/study.yaml"\n{edit}')
    )
    assert "Read means.txt: 2 means" in own(tmp_path, "-n", "bandits_study")


def test_a_module_takes_no_key_that_it_is_not_given(tmp_path):
    write_config(tmp_path, {"results": "outer"})
    given = '        {"experiments": config["experiments"]}\n'
    (tmp_path / "Snakefile").write_text(AS_MODULE.replace("        config\n", given))
    assert "Summarising e" in own(tmp_path, "-n", "results/e/table.csv")


@pytest.mark.parametrize(
    "output",
    [
        '"data/{name}.txt"',
        pytest.param('"data/means.txt"', marks=pytest.mark.long),
        pytest.param('directory("data")', marks=pytest.mark.long),
    ],
)
def test_a_rule_may_not_make_what_the_study_has_read_already(tmp_path, output):
    (tmp_path / "data").mkdir()
    (tmp_path / "data" / "means.txt").write_text("0.2\n0.6\n")
    write_config(tmp_path, distributions={"file": "data/means.txt"}, arms=None)
    rule = f'\nrule prepare:\n    output: {output}\n    shell: "true"\n'
    (tmp_path / "Snakefile").write_text(AS_MODULE + rule)
    said = own(tmp_path, "-n", "bandits_study", succeeds=False)
    assert "The rule prepare can make data/means.txt" in said


@pytest.mark.long
def test_a_rule_may_not_make_what_an_algorithm_has_opened(tmp_path):
    (tmp_path / "arm.txt").write_text("1")
    (tmp_path / "mine.py").write_text(
        "from pathlib import Path\nfrom graphbandits.verbs import *\n"
        "ARM = int(Path(__file__).with_name('arm.txt').read_text())\n"
        "@algorithm\ndef mine(bandit):\n    while rounds_left(bandit):\n        pull(bandit, ARM)\n"
    )
    write_config(tmp_path, {"results": "results"}, algorithms="mine.py")
    rule = '\nrule train:\n    output: "arm.txt"\n    shell: "true"\n'
    (tmp_path / "Snakefile").write_text(AS_MODULE + rule)
    own(tmp_path, "results/e/table.csv")
    assert "The rule train can make arm.txt" in own(tmp_path, "-n", succeeds=False)


@pytest.mark.long
def test_a_rule_may_read_a_link_that_a_rule_makes_to_an_output(tmp_path):
    rules = (
        '\nrule link:\n    input: "results/e/table.csv"\n    output: "link.csv"\n'
        '    shell: "ln -s {input} {output}"\n'
        '\nrule copy:\n    input: "link.csv"\n    output: "copy.csv"\n'
        '    shell: "cp {input} {output}"\n'
    )
    (tmp_path / "Snakefile").write_text(AS_MODULE + rules)
    for seeds in (3, 2):
        write_config(tmp_path, {"results": "results"}, seeds=seeds)
        own(tmp_path, "copy.csv")
        assert set(pd.read_csv(tmp_path / "copy.csv")["seeds"]) == {seeds}


@pytest.mark.long
@pytest.mark.parametrize(
    ("rules", "options"), [("*", ["--allowed-rules", "bandits_simulate"]), ("simulate", [])]
)
def test_outputs_whose_rules_are_left_out_are_still_marked(tmp_path, rules, options):
    sweep = {"epsilons": [0.1, 0.2]}
    folder = compute(
        write_config(tmp_path, **sweep), ["simulate", "summarise", "bounds", "figures"]
    )
    write_config(tmp_path, seeds=2, **sweep)
    use = f"use rule {rules} from bandits" + " as bandits_*" * (rules == "*")
    (tmp_path / "Snakefile").write_text(re.sub("use rule.*", use, AS_MODULE))
    own(tmp_path, next(tmp_path.glob("results/runs/*/*.parquet")), *options)
    assert "table.csv" in (folder / "OUT-OF-DATE.txt").read_text()
    assert (folder / "sweep.pdf").exists()


def test_a_change_to_the_config_leaves_its_other_values_as_typed(tmp_path):
    (tmp_path / "study.yaml").write_text(STUDY.replace("horizon: 1000", "horizon: 0100"))
    edit = 'study.yaml"\nconfig["author"] = "me"\nconfig["experiments"]["mine"]["arms"] = 7'
    (tmp_path / "Snakefile").write_text(INCLUDING.replace('study.yaml"', edit))
    assert "K = 7, T = 100," in own(tmp_path, "-n", "study")


@pytest.mark.long
@pytest.mark.parametrize(
    ("lines", "options", "shown"),
    [
        ('configfile: "sub/study.yaml"\nconfig["seed"] = 3', ["--config", ON_FILE], "3 means"),
        ('configfile: "sub/study.yaml"\nconfig["experiments"][2024]["seeds"] = 7', [], "0 to 6"),
        ('configfile: "sub/other.yaml"\nconfigfile: "part.yaml"\n' + PART, [], "3 means"),
        ('configfile: "sub/part.yaml"\nconfigfile: "part.yaml"\n' + PART, [], "several folders"),
        (
            'configfile: "sub/study.yaml"\ndel config["seed"]',
            ["--config", ON_FILE],
            "several folders",
        ),
        ('configfile: "octal.yaml"\ndel config["seed"]', [], "reads 0100 as 64"),
        ('configfile: "part.yaml"\nworkdir: "empty"', [], "Move `workdir:` above"),
        ('configfile: "sub/study.yaml"\nconfig["seeds"] = 3', [], "own rules, rename it"),
    ],
)
def test_a_snakefiles_config_is_read_rightly_or_refused(tmp_path, lines, options, shown):
    study = {"seed": 1, "experiments": {2024: FROM_FILE}}
    files = {
        "means.txt": "0.2\n0.6\n0.7\n",
        "part.yaml": yaml.dump({"study": study}),
        "octal.yaml": yaml.dump(study).replace("300", "0100"),
        "sub/means.txt": "0.2\n0.6\n",
        "sub/part.yaml": yaml.dump({"study": study}),
        "sub/study.yaml": yaml.dump(study),
        "sub/other.yaml": "my_title: x",
        "Snakefile": AS_MODULE.replace('configfile: "study.yaml"', lines),
    }
    (tmp_path / "sub").mkdir()
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    is_read = shown in ("3 means", "0 to 6")
    assert shown in own(tmp_path, "-n", "bandits_study", *options, succeeds=is_read)


def test_another_spelling_of_an_output_is_refused(tmp_path):
    compute(write_config(tmp_path))
    (tmp_path / "Snakefile").write_text(AS_MODULE + COPY)
    said = own(tmp_path, "-n", "copy.csv", succeeds=False)
    assert f"Write it as {tmp_path}/results/e/table.csv" in said


@pytest.mark.parametrize("start", [INCLUDING, AS_MODULE.replace(" config\n", " {**config}\n")])
def test_a_config_below_the_include_is_refused(tmp_path, start):
    write_config(tmp_path)
    line = 'configfile: "study.yaml"\n'
    (tmp_path / "Snakefile").write_text(start.replace(line, "") + line)
    assert "above the `include:`" in own(tmp_path, "-n", "results/index.html", succeeds=False)


@pytest.mark.long
@pytest.mark.parametrize(
    "body",
    [
        "run: Path(output[0]).write_text(str(__import__('os').getpid()))",
        'shadow: "minimal"\n    shell: "echo $PPID > {output}"',
    ],
)
def test_a_users_rules_do_not_share_a_process(tmp_path, body):
    write_config(tmp_path, {"results": "results"})
    rule = '\nrule pid:\n    output: "{n}.pid"\n'
    rule += f"    {body}\n"
    (tmp_path / "Snakefile").write_text(AS_MODULE + rule)
    profile = "--workflow-profile", ROOT / "profiles" / "default"
    own(tmp_path, "1.pid", "2.pid", "results/e/table.csv", *profile)
    assert len({file.read_text() for file in tmp_path.glob("*.pid")}) == 2


@pytest.mark.long
def test_a_run_in_another_folder_ends_there(tmp_path):
    (tmp_path / "sub").mkdir()
    compute(write_config(tmp_path))
    config = write_config(tmp_path / "sub", {"results": "results"}, seeds=2)
    snakemake(tmp_path, "results/e/table.csv", "--directory", "sub", "--configfile", config)
    assert not list(tmp_path.rglob("OUT-OF-DATE.txt"))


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


@pytest.mark.long
@pytest.mark.parametrize("call", ["forked(mine.summarise, log, ", "mine.summarise("])
def test_a_rule_can_call_a_users_function(tmp_path, call):
    copy_of_the_workflow(tmp_path)
    config, file = write_config(tmp_path), tmp_path / "workflow" / "rules" / "summarise.smk"
    folder = compute(config)
    rule = file.read_text().replace("forked(steps.summarise, log, ", call)
    file.write_text("import mine\n" + rule.replace("runs=runs,", 'runs=runs, code="mine.py",'))
    for text in ("first", "second"):
        (tmp_path / "mine.py").write_text(
            "from pathlib import Path\nfrom graphbandits.workflow import steps\n"
            "def summarise(cells, **files):\n"
            "    steps.summarise(cells, **{name: Path(file) for name, file in files.items()})\n"
            f"    Path(files['csv']).write_text('{text}')\n"
        )
        own(tmp_path, folder / "regret.pdf", "--configfile", config)
        assert (folder / "table.csv").read_text() == text


@pytest.mark.long
@pytest.mark.parametrize(
    "body",
    [
        'shell: "touch begun; sleep 100; touch done"',
        'run: Path("begun").touch(); __import__("time").sleep(100); Path("done").touch()',
    ],
)
def test_sigterm_stops_a_users_rule(tmp_path, body):
    write_config(tmp_path)
    rule = f'\nrule slow:\n    output: "done"\n    {body}\n'
    (tmp_path / "Snakefile").write_text(AS_MODULE + rule)
    arguments = command("done", snakefile="Snakefile")
    with subprocess.Popen(arguments, cwd=tmp_path, stdout=subprocess.PIPE) as process:
        wait_until((tmp_path / "begun").exists, process)
        process.terminate()
        process.communicate(timeout=60)  # which waits for every process that has the pipe
    assert process.returncode != 0 and not (tmp_path / "done").exists()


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
