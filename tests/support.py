"""Helpers that several test files use."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from graphbandits.config.study import read_study
from graphbandits.problems.rewards import reward_model
from graphbandits.workflow.session import Session
from graphbandits.workflow.stages import perform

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


def study_of(path):
    return read_study([path], {}, ROOT / "config" / "config.yaml")


def cells_of(folder, **changes):
    (experiment,) = study_of(write_config(folder, **changes)).experiments
    return experiment.cells


def session_of(path):
    return Session(study_of(path))


def waiting(session, stages=None):
    """The jobs that a run would do."""
    jobs = session.plan.jobs.values()
    stale = [job for job in jobs if any(output in session.faults for output in job.outputs)]
    return [job for job in stale if stages is None or job.stage in stages]


def compute(path, stages=("simulate", "summarise", "bounds")):
    """Do those stages of a run in this process. Returns the first experiment's folder."""
    session = session_of(path)
    session.try_algorithms()
    jobs = waiting(session, stages)
    session.begin(job.outputs[0] for job in jobs)
    try:
        for job in jobs:
            perform(job, session.results)
    finally:
        session.end()
    return session.results / session.plan.study.experiments[0].name


def command(*arguments):
    return [sys.executable, "-m", "snakemake", "-s", ROOT / "Snakefile", "-c", "2", *arguments]


def wait_until(condition, process):
    """It fails if the process ends first."""
    while not condition():
        assert process.poll() is None
        time.sleep(0.02)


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
