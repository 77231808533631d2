"""The workflow under Snakemake's options and signals. These fail if Snakemake changes under it."""

import logging
import os
import pty
import re
import select
import signal
import subprocess
import termios
import time
from contextlib import suppress
from functools import partial

import pandas as pd
import psutil
import pytest
from support import (
    SMALL,
    command,
    compute,
    session_of,
    snakemake,
    wait_until,
    waiting,
    write_config,
)

import graphbandits
from graphbandits.workflow import snakemake_events

TABLE = "results/e/table.csv"


def run(folder, *arguments, **options):
    return snakemake(folder, *arguments, "--configfile", "study.yaml", **options)


def seeds(folder):
    return pd.read_csv(folder / TABLE)["seeds"].item()


@pytest.mark.long
def test_no_hook_and_no_date_makes_an_old_number_current(tmp_path):
    compute(write_config(tmp_path, seeds=3))
    write_config(tmp_path, seeds=2)
    assert "Out of date in" in run(tmp_path, tmp_path / TABLE, "--touch")
    for file in (tmp_path / "results").rglob("*"):
        os.utime(file, (0, time.time() + 7200))
    run(tmp_path, tmp_path / TABLE, "--no-hooks")
    assert seeds(tmp_path) == 2
    assert "Nothing to be done" in run(tmp_path, tmp_path / TABLE)  # though its inputs are newer


def test_a_dry_run_writes_nothing(tmp_path):
    (tmp_path / "helper.py").write_text("from graphbandits.verbs import *")
    (tmp_path / "mine.py").write_text("from helper import *\n@algorithm\ndef mine(bandit): pass")
    write_config(tmp_path, {"results": "out"}, algorithms="mine.py")
    before = set(tmp_path.rglob("*"))
    run(
        tmp_path, "-n", "--directory", "elsewhere", env={"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    )
    new = set(tmp_path.rglob("*")) - before
    assert {path.name for path in new if ".snakemake" not in path.parts} == {"elsewhere"}


def test_forcing_the_simulations_reaches_short_ones_and_what_follows(tmp_path):
    compute(write_config(tmp_path))
    output = run(tmp_path, tmp_path / TABLE, "-n", "--forcerun", "simulate")
    assert re.search(r"^simulate +1$", output, re.M) and re.search(r"^summarise +1$", output, re.M)


def test_repeated_options_add_up_and_values_stay_as_typed(tmp_path):
    write_config(tmp_path, name="first")
    (tmp_path / "b.yaml").write_text(f"experiments: {{second: {SMALL}}}")
    options = ["--configfile", "study.yaml", "--configfile", "b.yaml"]
    output = snakemake(tmp_path, "-n", *options, "--config", "results=007", "--config", "seed=1")
    assert "007/first/" in snakemake(tmp_path, "--summary", *options, "-C", "results=007")
    assert "Summarising first" in output and "Summarising second" in output


def test_a_failed_run_says_what_is_out_of_date_and_how_to_repeat_the_failure(tmp_path):
    compute(write_config(tmp_path))
    code = "from graphbandits.verbs import *\n@algorithm\ndef mine(bandit):\n"
    code += "    while rounds_left(bandit):\n        pull(bandit, int(20 * pull(bandit, 0)))\n"
    (tmp_path / "mine.py").write_text(code)
    write_config(tmp_path, algorithms="mine.py")
    output = run(tmp_path, succeeds=False)
    assert "mine.py, line 5" in output and "there is no arm 20" in output
    assert re.search("Out of date in .*: e", output.strip().splitlines()[-1])
    with pytest.warns(UserWarning, match="out of date"):
        graphbandits.load(tmp_path / "results" / "e")
    message = re.search(r"mine, after \d+ pulls", output)[0]
    with pytest.raises(graphbandits.UserError, match=message):
        eval(re.search(r"graphbandits\.repeat\(.*seed=\d+\)", output)[0])
    assert "out of date" in run(tmp_path, "--report", "report.html", succeeds=False)


def test_an_edited_table_is_kept_when_outputs_are_deleted(tmp_path):
    folder = compute(write_config(tmp_path))
    (folder / "table.tex").write_text("mine")
    run(tmp_path, "--delete-all-output")
    assert [file.read_text() for file in folder.glob("table*")] == ["mine"]


def test_short_cells_share_jobs_unless_each_run_is_to_have_its_own(tmp_path):
    def jobs(**changes):
        write_config(tmp_path, epsilons=[n / 100 for n in range(1, 41)], **changes)
        output = run(tmp_path, "-n")
        assert "Simulating UCB-N, uniform means" in output
        return int(re.search(r"^simulate +(\d+)$", output, re.M)[1])

    assert (jobs(), jobs(seeds_per_job=1)) == (1, 120)


def test_a_shared_job_keeps_what_it_finished_and_carries_no_state_over(tmp_path):
    (tmp_path / "mine.py").write_text(
        "made = []\nclass Mine:\n    def __init__(self, arms, x=0):\n        made.append(x)\n"
        "        assert len(made) == 1 and x < 3\n    select = lambda self: 0\n"
        "    update = lambda *given: None\n"
    )
    write_config(tmp_path, algorithms={"file": "mine.py", "x": [1, 2, 3]}, seeds=1)
    assert "x < 3" in run(tmp_path, succeeds=False)
    assert len(list(tmp_path.glob("results/runs/*/*.parquet"))) == 2
    assert len(waiting(session_of(tmp_path / "study.yaml"), ["simulate"])) == 1


@pytest.mark.parametrize(("size", "last"), [((24, 200), "seeds 0 to 2"), ((0, 0), "")])
def test_a_terminal_gets_one_line_of_progress(tmp_path, size, last):
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, size)
    arguments = command(tmp_path / TABLE, "--configfile", write_config(tmp_path))
    process, shown = subprocess.Popen(arguments, cwd=tmp_path, stderr=theirs), ""
    os.close(theirs)
    with suppress(OSError):  # which is how Linux says that the terminal has closed
        while select.select([ours], [], [], 120)[0] and (text := os.read(ours, 10**5)):
            shown += text.decode(errors="replace")
    assert process.wait(60) == 0
    assert re.search(f"left +Simulating UCB-N[^\r]*{last}", shown)
    assert "Finished jobid" not in shown


def test_a_bad_config_stops_before_any_job(tmp_path):
    write_config(tmp_path, algorithms="ucbn")
    output = run(tmp_path, succeeds=False)
    assert "Did you mean 'ucb-n'" in output and "Traceback" not in output
    assert not (tmp_path / "results").exists()


@pytest.mark.parametrize(
    ("send", "how"),
    [
        pytest.param(os.killpg, signal.SIGINT, marks=pytest.mark.long),  # as a terminal does
        (os.kill, signal.SIGTERM),
        pytest.param(os.kill, signal.SIGINT, marks=pytest.mark.long),
        pytest.param(os.kill, signal.SIGKILL, marks=pytest.mark.long),
    ],
)
def test_a_signal_stops_every_job_even_one_that_loops_for_ever(tmp_path, send, how):
    code = "from graphbandits.verbs import *\n@algorithm\ndef mine(bandit):\n    print('looping')\n"
    (tmp_path / "mine.py").write_text(code + "    while rounds_left(bandit):\n        pass\n")
    config = write_config(tmp_path, algorithms=["mine.py", "ucb-n"], horizon=1e10, arms=3, seeds=1)
    environment = os.environ | {"PYTHONUNBUFFERED": "1"}
    process = subprocess.Popen(
        command("--configfile", config), cwd=tmp_path, env=environment, start_new_session=True
    )

    def logged():
        return "".join(log.read_text() for log in tmp_path.glob("results/logs/*/*/*.log"))

    def has_ended(child):
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    try:
        wait_until(lambda: "looping" in logged() and "UCB-N" in logged(), process)
        children = psutil.Process(process.pid).children(recursive=True)
        send(process.pid, how)
        assert process.wait(60) != 0
        wait_until(lambda: all(map(has_ended, children)), seconds=30)
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)


def test_a_signal_waits_until_logging_is_left(monkeypatch):
    monkeypatch.setattr(snakemake_events.processes, "stop_all", lambda: None)
    usual = signal.signal(signal.SIGUSR1, partial(snakemake_events._stop, False))
    inside, has_left = logging.Filterer(), False
    inside.addFilter(signal.raise_signal)
    try:
        with pytest.raises(KeyboardInterrupt):
            inside.filter(signal.SIGUSR1)
            has_left = True
            time.sleep(60)
    finally:
        signal.signal(signal.SIGUSR1, usual)
    assert has_left


def test_a_job_that_is_killed_fails_and_says_so(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import multiprocessing, os\nclass Mine:\n    update = lambda *given: None\n"
        "    def select(self):\n        if multiprocessing.parent_process():\n"
        "            os.kill(os.getpid(), 9)\n        return 0"
    )
    output = run(write_config(tmp_path, algorithms="mine.py").parent, succeeds=False)
    assert "The job was killed" in output


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL])
@pytest.mark.long
def test_an_interrupted_run_carries_on(tmp_path, how):
    config, table = write_config(tmp_path, seeds=4, seeds_per_job=1), tmp_path / TABLE
    process = subprocess.Popen(
        command(table, "--configfile", config), cwd=tmp_path, start_new_session=True
    )
    # When the third job begins, one has finished.
    wait_until(lambda: len(list(tmp_path.glob("results/logs/runs/*/*.log"))) >= 3, process)
    os.killpg(process.pid, how)
    process.wait(60)
    before = {path: path.stat().st_mtime_ns for path in tmp_path.glob("results/runs/*/*.parquet")}
    assert not table.exists()

    run(tmp_path, table)
    assert any(path.stat().st_mtime_ns == written for path, written in before.items())
    assert seeds(tmp_path) == 4


def test_a_library_that_a_users_code_imports_is_recorded(tmp_path):
    """The fork server has imported it already, so such a job must not start there."""
    (tmp_path / "mine.py").write_text(
        "import pandas\nclass Mine:\n    select = lambda self: 0\n    update = lambda *given: None"
    )
    write_config(tmp_path, algorithms=["ucb-n", "mine.py"])
    run(tmp_path, tmp_path / TABLE)
    (record,) = tmp_path.glob("results/runs/mine*/.provenance/*")
    assert "module:pandas" in record.read_text()


@pytest.mark.long
def test_files_that_were_there_before_are_kept(tmp_path):
    theirs = ["index.html", "claims.md", "overview.ipynb", "e/table.tex", "e/regret.pdf"]
    (tmp_path / "paper" / "e").mkdir(parents=True)
    for name in theirs:
        (tmp_path / "paper" / name).write_text(f"my {name}")
    write_config(tmp_path, {"results": "paper"})
    output = run(tmp_path)
    run(tmp_path, "--forceall")
    copies = list(tmp_path.glob("paper/**/*-edited-*"))
    assert sorted(copy.read_text() for copy in copies) == sorted(f"my {name}" for name in theirs)
    assert all(copy.name in output for copy in copies)


def test_only_the_end_of_a_failed_jobs_log_is_shown(tmp_path):
    (tmp_path / "mine.py").write_text(
        "import sys\nclass Mine:\n    update = print\n    def select(self):\n"
        "        print('chatter\\n' * 10**6)\n        sys.exit(0)"
    )
    output = run(write_config(tmp_path, algorithms="mine.py").parent, succeeds=False)
    assert len(output) < 20_000 and "line 6: this calls sys.exit(0)" in output
