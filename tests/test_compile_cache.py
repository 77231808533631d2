"""Damaged machine code is never run."""

import os
import shutil
import subprocess
import sys

import graphbandits
from graphbandits.compiling.cache import cache_folder

PROGRAM = """
import graphbandits
print(graphbandits.simulate("ucb-n", [0.1, 0.5, 0.9], epsilon=0.1, horizon=500).regret.iloc[-1])
"""


def test_a_damaged_cache_is_rebuilt(tmp_path):
    run = graphbandits.simulate("ucb-n", [0.1, 0.5, 0.9], epsilon=0.1, horizon=500)
    (own,) = {file.parents[1] for file in cache_folder().glob("*/*/ucb_n.ucb_n_*.nbi")}
    copy = tmp_path / cache_folder().name
    for folder in (own, cache_folder() / "engine", cache_folder() / "ready"):
        shutil.copytree(folder, copy / folder.name, ignore=shutil.ignore_patterns("*.part"))
    flipped = [*copy.rglob("ucb_n.*.nbc"), *copy.rglob("verbs.progress*.nbc")]
    for file in flipped:
        content = bytearray(file.read_bytes())
        content[1000] ^= 1  # inside the machine code, where Numba would not notice
        file.write_bytes(content)
    for file in copy.rglob("verbs.pull*.nbi"):
        file.write_bytes(file.read_bytes()[:50])
    damaged = {file: file.read_bytes() for file in flipped}

    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path)}
    assert (
        float(subprocess.check_output([sys.executable, "-c", PROGRAM], env=environment))
        == (run.regret.iloc[-1])
    )
    assert damaged and all(not f.exists() or f.read_bytes() != old for f, old in damaged.items())
