"""`compare` and its worker processes, in the places where people call it."""

import os
import signal
import subprocess
import sys
import threading
import time

import psutil
import pytest
from jupyter_client.manager import start_new_kernel
from support import wait_until

import graphbandits
from graphbandits import UserError
from graphbandits.verbs import algorithm, horizon, pull

KEYS = "distributions='uniform', epsilons=0.1, arms=5, horizon=50, seeds=4"
# A comparison as short as these would be played without workers.
START = """
import os, pathlib, time, graphbandits, graphbandits.simulation.parallel
graphbandits.simulation.parallel._WORTH_WORKERS = 0
PARENT = os.getpid()
class Mine:
    def __init__(self, arms, rng, pause=0):
        self.arms, self.rng = arms, rng
        if os.getpid() != PARENT:
            pathlib.Path(f"worker-{os.getpid()}").touch()
            time.sleep(pause)
        with open("runs.txt", "a") as file:
            file.write("x")
    def select(self):
        return self.rng.integers(self.arms)
    def update(self, observed, rewards):
        pass
"""
ENDLESS = f"graphbandits.compare(algorithms={{'algorithm': Mine, 'pause': 999}}, cores=2, {KEYS})"


def workers(folder):
    return [int(file.name.partition("-")[2]) for file in folder.glob("worker-*")]


def is_alive(number):
    try:
        return psutil.Process(number).status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_ended(numbers):
    patience = time.monotonic() + 60
    while any(map(is_alive, numbers)):
        assert time.monotonic() < patience
        time.sleep(0.05)


@pytest.mark.long
def test_in_a_jupyter_kernel_before_and_after_an_interrupt(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_PREFER_ENV_PATH", "1")
    manager, client = start_new_kernel(cwd=str(tmp_path))

    def run(code):
        reply = client.execute_interactive(code, timeout=120)["content"]
        assert reply["status"] == "ok", reply

    same = f"""
one, two = (graphbandits.compare(algorithms=Mine, cores=n, {KEYS}).runs for n in (1, 2))
assert one.equals(two)
"""
    generated = "graphbandits.simulate('ucb-n', [0.5] * {}, graph='path_graph', horizon=9)"
    try:
        run(START + same + generated.format(3))
        finished = workers(tmp_path)
        assert finished and (tmp_path / "runs.txt").read_text() == "x" * 8
        # By default a kernel drops the requests that reach it just after an error's reply.
        client.execute(ENDLESS, stop_on_error=False)
        wait_until(lambda: len(workers(tmp_path)) == len(finished) + 2, manager.provisioner.process)
        manager.interrupt_kernel()
        assert client.get_shell_msg(timeout=120)["content"]["ename"] == "KeyboardInterrupt"
        assert_ended(workers(tmp_path))
        run(same + generated.format(4))
    finally:
        client.stop_channels()
        manager.shutdown_kernel(now=True)


@pytest.mark.long
def test_workers_end_with_a_killed_script_that_has_no_main_guard(tmp_path):
    (tmp_path / "script.py").write_text(START + ENDLESS)
    with subprocess.Popen([sys.executable, "script.py"], cwd=tmp_path) as process:
        wait_until(lambda: len(workers(tmp_path)) == 2, process)
        os.kill(process.pid, signal.SIGKILL)
    assert_ended(workers(tmp_path))


def test_an_error_ends_the_compiled_runs_on_other_threads():
    @algorithm
    def mine(bandit, arm=0):
        for t in range(horizon(bandit)):
            pull(bandit, arm if t > 5_000_000 else 0)

    before = set(threading.enumerate())
    keys = {"distributions": "uniform", "graphs": "empty", "arms": 2, "horizon": 1e10, "seeds": 1}
    with pytest.raises(UserError, match="no arm 9"):
        entry = {"algorithm": mine, "arm": [0, 9]}
        graphbandits.compare(algorithms=entry, cores=2, progress=False, **keys)
    for thread in set(threading.enumerate()) - before:
        if "worker" in thread.name:
            thread.join(20)
            assert not thread.is_alive()


def test_the_python_functions_need_nothing_that_windows_lacks():
    program = f"""
import os, sys
import numba, loky, psutil, pandas, matplotlib.figure  # each has its own code for Windows
sys.modules.update(dict.fromkeys(["resource", "fcntl", "termios", "pty", "pwd", "grp"]))
del os.fork, os.killpg, os.sched_getaffinity
from graphbandits import compare, load, plot, simulate
simulate("ucb-n", [0.5, 0.1], epsilon=0.1, horizon=9)
compare(algorithms="ucb-n", {KEYS}).plot()
"""
    subprocess.run([sys.executable, "-c", program], check=True)
