"""The `graphbandits` command."""

import sys

import pytest
from snakemake.cli import get_argument_parser
from support import write_config

from graphbandits import cli

ALGORITHM = """from graphbandits.verbs import *
@algorithm
def mine(bandit):
    while rounds_left(bandit):
        pull(bandit, {})
"""


@pytest.fixture
def graphbandits(tmp_path, monkeypatch, capfd):
    monkeypatch.chdir(tmp_path)

    def call(*arguments):
        monkeypatch.setattr(sys, "argv", ["graphbandits", *arguments])
        cli.main()
        return capfd.readouterr().out

    return call


def test_check_lists_the_runs_and_tries_own_algorithms(graphbandits, tmp_path):
    (tmp_path / "mine.py").write_text(ALGORITHM.format(0))
    write_config(tmp_path, algorithms=["ucb-n", "mine.py"], epsilons=[0.1, 0.2])
    lines = graphbandits("check", "study.yaml").splitlines()
    assert sum(line.startswith("  3 × ") for line in lines) == 4
    assert "  mine passes its trial run" in lines
    assert sorted(path.name for path in tmp_path.iterdir()) == ["mine.py", "study.yaml"]


def test_check_reports_a_faulty_algorithm(graphbandits, tmp_path):
    (tmp_path / "mine.py").write_text(ALGORITHM.format(20))
    write_config(tmp_path, algorithms="mine.py")
    with pytest.raises(SystemExit, match=r"Error: .*mine\.py, line 5.*no arm 20"):
        graphbandits("check", "study.yaml")


def test_init_writes_a_config_that_passes_and_replaces_nothing(graphbandits):
    graphbandits("init")
    assert "my-study:" in graphbandits("check", "study.yaml")
    with pytest.raises(SystemExit, match="exists already"):
        graphbandits("init")


def test_run_does_not_take_a_config_for_a_target(graphbandits):
    with pytest.raises(SystemExit, match=r"write --configfile my\.yaml"):
        graphbandits("run", "my.yaml")


@pytest.mark.parametrize(
    ("typed", "configs", "targets"),
    [
        ("-c2 -- a.pdf", ["study.yaml"], ["a.pdf"]),
        (
            "--configfile sub/study.yaml study.yaml a.pdf -c2",
            ["sub/study.yaml", "study.yaml"],
            ["a.pdf"],
        ),
        (
            "--configfile study.yaml results/e/manifest.json",
            ["study.yaml"],
            ["results/e/manifest.json"],
        ),
        (
            "--configfile study.yaml -n --configfile sub/study.yaml",
            ["study.yaml", "sub/study.yaml"],
            [],
        ),
        ("a.pdf --directory sub", ["sub/study.yaml"], ["a.pdf"]),
        ("--report r.html --report-metadata m.yaml", ["study.yaml"], []),
        ("--snakefile Snakefile", [], []),
    ],
)
def test_what_snakemake_makes_of_the_options(
    graphbandits, tmp_path, monkeypatch, typed, configs, targets
):
    (tmp_path / "sub").mkdir()
    write_config(tmp_path)
    write_config(tmp_path / "sub")
    commands = []
    monkeypatch.setattr(cli.os, "execv", lambda python, command: commands.append(command))
    graphbandits("run", *typed.split())
    parsed = get_argument_parser().parse_args(commands[0][commands[0].index("snakemake") + 1 :])
    assert (list(map(str, parsed.configfile or [])), list(parsed.targets)) == (configs, targets)


def test_a_snakefile_that_is_passed_over_is_named(graphbandits, tmp_path, monkeypatch, capfd):
    (tmp_path / "Snakefile").touch()
    monkeypatch.setattr(cli.os, "execv", lambda python, command: print(capfd.readouterr().err))
    assert "Snakefile is not used" in graphbandits("run")
    assert "Snakefile is not used" not in graphbandits("run", "--snakefile", "Snakefile")
