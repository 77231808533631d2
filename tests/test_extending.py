"""Each example of CONTRIBUTING.md works when it is added to a copy of the package."""

import os
import re
import subprocess
import sys
from dataclasses import replace

import pandas as pd
import pytest
from support import ROOT, cells_of, copy_of_the_package, write_config

from graphbandits.papers import all_bounds
from graphbandits.problems.rewards import RewardModel


def compute_with(copy, config):
    program = "import sys, support; support.compute(support.Path(sys.argv[1]), sys.argv[2:])"
    environment = {"PYTHONPATH": f"{copy.parent}:{ROOT / 'tests'}"}
    steps = ["simulate", "summarise", "bounds", "figures", "page"]
    command = [sys.executable, "-c", program, config, *steps]
    return subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)


@pytest.fixture
def extended(tmp_path):
    copy = copy_of_the_package(tmp_path)
    text = (ROOT / "CONTRIBUTING.md").read_text(encoding="utf-8")
    for name, code in re.findall(r"```python\n# (\S+\.py)\n(.*?)```", text, re.DOTALL):
        assert not (copy / name).exists()
        (copy / name).parent.mkdir(exist_ok=True)
        (copy / name).write_text(code, encoding="utf-8")
    return copy


@pytest.mark.long
def test_a_graph_a_law_and_a_paper(extended, tmp_path):
    config = write_config(tmp_path, graphs="ring", distributions="arcsine")
    done = compute_with(extended, config)
    assert done.returncode == 0, done.stderr
    quantities = pd.read_parquet(tmp_path / "results/e/quantities.parquet")
    assert set(quantities["alpha"]) == {10} and set(quantities["gamma"]) == {7}
    assert "doe-1" in set(pd.read_parquet(tmp_path / "results/e/bounds.parquet")["bound"])
    assert "Doe, Theorem 1" in (tmp_path / "results" / "claims.md").read_text(encoding="utf-8")


@pytest.mark.long
def test_a_reward_model_with_no_branch_gives_no_numbers(extended, tmp_path):
    done = compute_with(extended, write_config(tmp_path, rewards="exponential"))
    assert "has no branch in engine/rewards.py" in done.stderr


def test_no_paper_bounds_a_reward_model_that_promises_nothing(tmp_path):
    for name in ("ucb-n", "ucb-n-lykouris"):
        (cell,) = cells_of(tmp_path, algorithms=name)
        unknown = replace(cell, problem=replace(cell.problem, rewards=RewardModel("new")))
        assert [bound.name for bound in all_bounds() if bound.applies(unknown)] == ["trivial"]
