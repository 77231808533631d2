"""Helpers that several test files use."""

import json
import os
import re
import shutil
import subprocess
import sys
import time
from functools import partial
from inspect import signature
from pathlib import Path
from unittest.mock import patch

from graphbandits.config.study import read_study
from graphbandits.problems.rewards import reward_model
from graphbandits.workflow import processes, steps
from graphbandits.workflow.snakemake_session import judged_study

BERNOULLI = reward_model("bernoulli")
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


def copy_of_the_package(folder):
    """As it is installed, with the workflow inside it."""
    copy = shutil.copytree(ROOT / "src" / "graphbandits", folder / "source" / "graphbandits")
    shutil.copytree(ROOT / "workflow", copy / "bundle" / "workflow")
    shutil.copy(ROOT / "Snakefile", copy / "bundle")
    return copy


def study_of(path):
    return read_study([path], {}, ROOT / "config" / "config.yaml")


def cells_of(folder, **changes):
    (experiment,) = study_of(write_config(folder, **changes)).experiments
    return experiment.cells


def session_of(path):
    """Through the real rules, which `perform` finds again by the session."""
    judge = judged_study([path]).judge
    judge.session.judge_of_rules = judge
    return judge.session


def waiting(session, steps=None):
    """The jobs that a run would do."""
    stale = [job for job in session.jobs if any(output in session.faults for output in job.outputs)]
    return [job for job in stale if steps is None or job.step in steps]


def perform(job, session, run=lambda call: call()):
    """Execute the job's own rule, but in this process."""
    if job.step == "simulate":
        return run(
            partial(steps.simulate, [job], session.results, session.results / job.outputs[0])
        )
    judge = session.judge_of_rules
    (rules_job,) = [
        j for j in judge._by_log.values() if judge._inner(j.output[0]) == job.outputs[0]
    ]
    for file in rules_job.output:
        Path(file).parent.mkdir(parents=True, exist_ok=True)
    given = {
        name: getattr(rules_job, name) for name in ("input", "output", "params", "wildcards", "log")
    }
    function = rules_job.rule.run_func
    with patch.object(processes, "run_in_process", lambda call, *_: run(call) or True):
        return function(**{name: given.get(name) for name in signature(function).parameters})


def compute(path, steps=("simulate", "summarise", "bounds")):
    """Do those steps of a run in this process. Returns the first experiment's folder."""
    session = session_of(path)
    session.try_algorithms()
    jobs = waiting(session, steps)
    session.begin()
    try:
        for job in jobs:
            perform(job, session)
    finally:
        session.end()
    return session.results / session.plan.study.experiments[0].name


def command(*arguments, snakefile=ROOT / "Snakefile"):
    return [sys.executable, "-m", "snakemake", "-s", snakefile, "-c", "2", *arguments]


def wait_until(condition, process=None, seconds=120):
    """It fails if the process ends first, or the time is up."""
    deadline = time.monotonic() + seconds
    while not condition():
        assert process is None or process.poll() is None
        assert time.monotonic() < deadline
        time.sleep(0.02)


def snakemake(folder, *arguments, succeeds=True, env=None, **options):
    """Its output, which is shown if it does not end as expected."""
    done = subprocess.run(
        command(*arguments, **options),
        cwd=folder,
        env=os.environ | (env or {}),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert (done.returncode == 0) == succeeds, done.stdout
    return done.stdout


def follow_tutorial(page, folder):
    """Save a page's files under the names that it gives, run its config, and then its Python."""
    text = (ROOT / "docs" / page).read_text(encoding="utf-8")
    blocks = re.findall(r"```(?:python|yaml)\n(?:# (\w+\.\w+)\n)?(.*?)```", text, re.DOTALL)
    for name, code in blocks:
        if name:
            (folder / name).write_text(code, encoding="utf-8")
        if name == "study.yaml":  # each version must work with the files that came before it
            results = compute(folder / name)
    names = {}
    for name, code in blocks:
        if not name:
            exec(code, names)
    return results, names
