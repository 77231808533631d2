"""An edit to this package reruns the stages that use the edited code."""

import ast
import shutil
import subprocess
import sys

import pytest
from support import session_of, write_config

from graphbandits.common.digests import PACKAGE

SETTINGS = {
    "top": {"layering": {"edges": [["a", "b"]], "pulls": ["a"]}},
    "graphs": ["random"],
    "epsilons": [0.1, 0.2],
    "algorithms": ["ucb-n", "c-ucb"],
}


def test_a_built_in_algorithm_needs_only_its_own_file_and_the_engine():
    for file in set((PACKAGE / "algorithms").glob("*.py")) - {PACKAGE / "algorithms/__init__.py"}:
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        ours = {module for module in modules if module.startswith("graphbandits")}
        assert ours <= {"graphbandits.verbs", "graphbandits.common.arrays"}, file


RECIPES = """
import sys
from pathlib import Path
from graphbandits.config.study import read_study
from graphbandits.workflow.session import Session
for job in Session(read_study([Path(sys.argv[1])], {}, None)).plan.jobs.values():
    print(job.stage, job.recipe)
"""


@pytest.mark.parametrize(
    ("file", "stages", "simulations"),
    [
        ("figures/regret.py", "draw layering notebook", 0),
        ("reporting/templates/experiment.md", "notebook overview claims", 0),
        ("papers/qi2024/bounds.py", "bounds claims layering", 0),
        ("algorithms/double_ucb.py", "summarise", 2),
        ("engine/rewards.py", "summarise", 4),
    ],
)
def test_edited_code_changes_the_jobs_that_use_it(tmp_path, file, stages, simulations):
    config = write_config(tmp_path, **SETTINGS)
    copy = shutil.copytree(PACKAGE, tmp_path / "source" / "graphbandits")
    with (copy / file).open("a") as source:
        source.write("# edited\n")
    before = {f"{job.stage} {job.recipe}" for job in session_of(config).plan.jobs.values()}
    after = subprocess.check_output([sys.executable, "-c", RECIPES, config], cwd=copy.parent)
    changed = [line.split()[0] for line in set(after.decode().splitlines()) - before]
    assert changed.count("simulate") == simulations
    assert set(changed) - {"simulate"} >= set(stages.split())
