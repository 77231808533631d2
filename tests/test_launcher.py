"""Jobs that start as forks of one process."""

import signal
import time
from concurrent.futures import ThreadPoolExecutor

import psutil
import pytest
from support import session_of, waiting, write_config

from graphbandits.workflow import launcher

pytestmark = pytest.mark.skipif(not launcher.IS_AVAILABLE, reason="it is used on Linux alone")


def test_it_reports_success_failure_and_a_kill_and_then_carries_on(tmp_path):
    session = session_of(write_config(tmp_path, horizon=[10, 1e9], seeds=25))
    short, endless = (job.outputs[0] for job in waiting(session, ["simulate"]))
    session.begin([short, endless])
    running = launcher.Launcher()

    def run(output, log):
        return running.run(session.results, session.results / output, tmp_path / log)

    try:
        assert run("unplanned", "failed.log") is False
        assert "No run of the workflow has planned" in (tmp_path / "failed.log").read_text()
        (log := tmp_path / "killed.log").touch()
        outcome = ThreadPoolExecutor().submit(run, endless, log)
        while "UCB-N" not in log.read_text():
            assert not outcome.done()
            time.sleep(0.01)
        for job in psutil.Process(running._process.pid).children():
            job.kill()
        assert outcome.result() is False and "was killed" in log.read_text()
        assert run(short, "done.log") and (session.results / short).is_file()
        running._process.send_signal(signal.SIGINT)
        assert run(short, "interrupted.log") is False
    finally:
        running.close()


def test_it_starts_no_job_with_code_other_than_the_plans(tmp_path, monkeypatch):
    monkeypatch.setattr(launcher, "_package_digest", lambda: "as it was before an edit")
    running = launcher.Launcher()
    assert running.run(tmp_path, tmp_path / "any", tmp_path / "log") is None
    running.close()
