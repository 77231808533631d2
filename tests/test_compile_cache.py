"""Machine code is made only where it is needed, and is never run if it is damaged."""

import os
import subprocess
import sys

import pytest

import graphbandits

PROGRAM = """
import random, numpy, graphbandits
from concurrent.futures import ThreadPoolExecutor

class Erratic:
    def __init__(self, arms): pass
    def select(self): return (random.randrange(3) + numpy.random.randint(3)) % 3
    def update(self, observed, rewards): pass

def run(seed):
    return graphbandits.simulate("ucb-n", [0.1, 0.9], epsilon=0, horizon=99, seed=seed).regret.max()

print(*ThreadPoolExecutor(3).map(run, range(3)))
study = graphbandits.compare(
    algorithms=["ucb-n", Erratic], distributions="uniform", epsilons=0.1, arms=3, horizon=500,
    seeds=1, cores=1,
)
print(*study.table["mean"])
"""


def start(cache):
    environment = os.environ | {"NUMBA_CACHE_DIR": str(cache)}
    return subprocess.Popen(
        [sys.executable, "-c", PROGRAM], env=environment, stdout=subprocess.PIPE
    )


def regrets(process):
    numbers = process.communicate(timeout=300)[0].split()
    assert process.returncode == 0
    return numbers


def contents(cache):
    return {file: file.read_bytes() for file in cache.glob("*/*")}


@pytest.fixture(scope="module")
def compiled(tmp_path_factory):
    """A cache that two processes filled at the same time, and the regrets that they gave."""
    cache = tmp_path_factory.mktemp("cache")
    return cache, list(map(regrets, [start(cache), start(cache)]))


@pytest.mark.xdist_group("cache")
def test_code_is_compiled_once_and_compiling_changes_no_run(compiled):
    cache, (first, second) = compiled
    before = contents(cache)
    assert regrets(start(cache)) == first == second
    assert contents(cache) == before


@pytest.mark.xdist_group("cache")
def test_only_the_paths_that_a_run_takes_are_compiled(compiled):
    names = {file.name.partition("-")[0] for file in contents(compiled[0])}
    assert {"play", "highest"} <= names and not {"highest_moving", "draw_correlated"} & names


@pytest.mark.xdist_group("cache")
def test_a_damaged_cache_is_rebuilt(compiled):
    cache, (first, _) = compiled
    (flipped,), (cut,) = cache.glob("*/ucb_n*"), cache.glob("*/play-*")
    content = bytearray(flipped.read_bytes())
    content[1000] ^= 1  # inside the machine code, where Numba would not notice
    flipped.write_bytes(content)
    cut.write_bytes(cut.read_bytes()[:50])
    assert regrets(start(cache)) == first
    assert flipped.read_bytes() != content and cut.stat().st_size > 50


def test_a_cache_that_cannot_be_written_only_costs_time(tmp_path, monkeypatch, capsys):
    (tmp_path / "file").touch()  # unlike a read-only folder, this stops the superuser too
    monkeypatch.setattr(
        "graphbandits.compiling.cache.cache_folder", lambda: tmp_path / "file" / "a"
    )
    (tmp_path / "mine.py").write_text(
        "from graphbandits.verbs import *\n@algorithm\ndef mine(bandit):\n"
        f"    pull(bandit, 0 * {os.getpid()})"
    )
    run = graphbandits.simulate(tmp_path / "mine.py", [0.5], graph="empty", horizon=1)
    assert run["regret"].item() == 0 and "Set NUMBA_CACHE_DIR" in capsys.readouterr().err
