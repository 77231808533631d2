"""The generic profile against stand-ins for the schedulers, and what jobs ask them for."""

import os
import re
import signal
import subprocess
from contextlib import suppress

import pytest
import stand_ins
from support import ROOT, cells_of, command, snakemake, wait_until, write_config

import graphbandits
from graphbandits.simulation.estimates import Estimate
from graphbandits.store.resources import request_for
from graphbandits.workflow.schedulers import STATUS

TITLES = {"pbs": "PBS Pro", "sge": "SGE", "lsf": "LSF"}
QUEUED = {"seeds": 1, "horizon": 3e6, "arms": 3}  # too long to stay off the queue


def profile(folder, scheduler):
    """The shipped profile, edited as its first lines say."""
    first, *blocks, last = (ROOT / "profiles/cluster-generic/config.yaml").read_text().split("\n\n")
    (block,) = [block for block in blocks if block.startswith(f"# {TITLES[scheduler]}")]
    (folder / "profile").mkdir()
    text = "\n".join([first, block.replace("# cluster-", "cluster-"), last])
    (folder / "profile" / "config.yaml").write_text(text + "seconds-between-status-checks: 1\n")
    return ["--profile", "profile", "--configfile", "study.yaml", "--latency-wait", "1"]


@pytest.mark.parametrize("scheduler", TITLES)
def test_statuses(tmp_path, monkeypatch, scheduler):
    for name, value in stand_ins.install(scheduler, tmp_path).items():
        monkeypatch.setenv(name, value)
    for job, code in [(1, None), (2, 0), (3, 1), (4, 137)]:
        (tmp_path / f"{job}.options").touch()
        if code is not None:
            (tmp_path / f"{job}.code").write_text(str(code))

    def statuses():
        return [STATUS[scheduler](job) for job in "1234"]

    assert statuses() == ["running", "success", "failed", "failed"]
    (tmp_path / "forget").touch()
    assert statuses() == ["running", "success", "success", "success"]  # the outputs then decide
    (tmp_path / "down").touch()
    assert statuses() == ["running"] * 4


@pytest.mark.parametrize(
    ("scheduler", "forgets", "memory"),
    [
        ("pbs", False, r"mem=(\d+)"),
        ("sge", True, r"h_vmem=(\d+)"),
        ("lsf", False, r"-o .* -M (\d+)"),
    ],
)
@pytest.mark.long
def test_a_killed_job_is_tried_again_with_more(tmp_path, scheduler, forgets, memory):
    queue = tmp_path / "queue"
    environment = stand_ins.install(scheduler, queue)
    for flag in ["kill", "forget"] if forgets else ["kill"]:
        (queue / flag).touch()
    code = "import os\nfrom graphbandits.verbs import *\nopen(f'by-{os.getpid()}', 'w')\n"
    code += (
        "@algorithm\ndef mine(bandit):\n    while rounds_left(bandit):\n        pull(bandit, 0)\n"
    )
    (tmp_path / "mine.py").write_text(code)
    write_config(tmp_path, {"results": "Zoë's $HOME"}, algorithms="mine.py", **QUEUED)
    snakemake(tmp_path, "Zoë's $HOME/e/table.csv", *profile(tmp_path, scheduler), env=environment)

    first, second = (
        int(re.search(memory, f.read_text())[1]) for f in sorted(queue.glob("*.options"))
    )
    assert second > first + 1000
    assert len(graphbandits.load(tmp_path / "Zoë's $HOME" / "e", "table")) == 1
    # One process plans, and one simulates. The job's own Snakemake reads no config.
    assert len(list(tmp_path.glob("by-*"))) == 2


@pytest.mark.parametrize("send", [os.kill, os.killpg])  # a terminal tells the whole group
def test_ctrl_c_cancels_the_queued_jobs_while_their_status_is_asked_for(tmp_path, send):
    queue = tmp_path / "queue"
    environment = os.environ | stand_ins.install("lsf", queue)
    write_config(tmp_path, **QUEUED | {"horizon": 1e10, "seeds": 2, "seeds_per_job": 1})
    process = subprocess.Popen(
        command(*profile(tmp_path, "lsf")), cwd=tmp_path, env=environment, start_new_session=True
    )
    try:
        wait_until(lambda: len(list(tmp_path.glob("results/logs/runs/*/*.log"))) >= 2, process)
        (queue / "slow").touch()
        wait_until((queue / "asked").exists, process)
        send(process.pid, signal.SIGINT)
        assert process.wait(60) != 0  # though the scheduler never answers
        assert [file.read_text() for file in queue.glob("*.code")] == ["137", "137"]
    finally:
        for group in [process.pid, *(int(file.read_text()) for file in queue.glob("*.pid"))]:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(group, signal.SIGKILL)


def request(folder, runs=25, **changes):
    return request_for(Estimate.of(cells_of(folder, **changes)[0]), runs)


def test_only_small_jobs_stay_off_the_queue(tmp_path):
    assert request(tmp_path).is_small
    assert not request(tmp_path, horizon=1e6).is_small
    dense = request(tmp_path, runs=1, arms=3000, graphs="complete_graph")
    assert not dense.is_small and dense.megabytes > 2000  # building it takes 1.5 GB
    assert request(tmp_path, runs=1, arms=3000, graphs="complete").is_small  # it stores no edges


@pytest.mark.parametrize(
    ("cheap", "dear"),
    [
        ({}, {"horizon": 1e8}),
        ({}, {"algorithms": "aae"}),
        ({}, {"rewards": "beta"}),
        ({"horizon": 10}, {"horizon": 10, "graphs": "random"}),
        ({"horizon": 10}, {"horizon": 10, "algorithms": "ucb-lp"}),
    ],
)
def test_more_work_asks_for_more_time(tmp_path, cheap, dear):
    usual = {"arms": 1e4, "horizon": 1e6, "runs": 200}
    assert request(tmp_path, **usual | cheap).minutes < request(tmp_path, **usual | dear).minutes
