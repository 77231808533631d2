"""Helpers that several test files use."""

import json
import os
import subprocess
import sys
from pathlib import Path

from graphbandits.config.study import read_study
from graphbandits.results.run_files import write_runs
from graphbandits.results.summary import write_summary
from graphbandits.theory.evaluation import write_bounds
from graphbandits.workflow.plan import Plan

ROOT = Path(__file__).parents[1]
TEN_ARMS = [0.9, 0.88, 0.82, 0.76, 0.74, 0.67, 0.6, 0.52, 0.45, 0.38]
SMALL = {
    "algorithms": "ucb-n",
    "distributions": "uniform",
    "epsilons": 0.1,
    "arms": 20,
    "horizon": 300,
    "seeds": 3,
}


def write_config(folder, top=None, name="e", **changes):
    """A config of one small experiment. JSON is YAML."""
    config = {"results": str(folder / "results"), "experiments": {name: SMALL | changes}}
    path = folder / "study.yaml"
    path.write_text(json.dumps(config | (top or {}), ensure_ascii=False), encoding="utf-8")
    return path


def study_of(path):
    return read_study([path], {}, ROOT / "config" / "config.yaml")


def cells_of(folder, **changes):
    (experiment,) = study_of(write_config(folder, **changes)).experiments
    return [cell for cell, _ in experiment.seeds_by_cell().values()]


def plan_of(path):
    return Plan(study_of(path), ROOT / "workflow" / "notebooks")


def compute(path):
    """Runs, summaries and bounds, in this process. Returns the first experiment's folder."""
    plan = plan_of(path)
    plan.write()
    for folder, blocks in plan.blocks.items():
        for first, last in blocks:
            file = plan.results / "runs" / folder / f"seeds-{first}-{last}.parquet"
            if not file.exists():
                write_runs(plan.cells[folder], range(first, last + 1), file)
    for name in plan.experiments:
        write_summary(plan.results / ".plan" / "experiments" / f"{name}.json", plan.results / name)
        write_bounds(plan.results / name)
    return plan.results / next(iter(plan.experiments))


def command(*arguments):
    return [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c", "2", *arguments]


def snakemake(folder, *arguments, succeeds=True, env=None):
    """Its output, which is shown if it does not end as expected."""
    done = subprocess.run(
        command(*arguments),
        cwd=folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout
