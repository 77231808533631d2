"""What the uses of Numba's non-public parts buy.

Each row edits a copy of the package, and gives its time over the unedited package's. The two take
turns on the same instances, and the median ratio counts.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from graphbandits.common.digests import PACKAGE

INTERNALS = "compiling/numba_internals"
NO_PASS = f"{INTERNALS}/indexing.py", "UnsignedIndices = compiler.Compiler"
NO_MARKS = f"{INTERNALS}/structs.py", "_load = lambda b, p, is_constant: b.load(p)"
EDITS = {  # for each file, the code to add at its end
    "with reference counts": [(f"{INTERNALS}/dispatchers.py", "NO_REFERENCE_COUNTS = {}")],
    "with no pass for unsigned indices": [NO_PASS],
    "with no field marked constant": [NO_MARKS],
    "with neither of those two": [NO_PASS, NO_MARKS],
}
RUNS = """
import sys, time, numpy, graphbandits
figure2, figure3 = {"epsilon": 0.01, "horizon": 10**6}, {"epsilon": 0.1, "ballooning": True}
for seed in sys.stdin:
    means, clock = numpy.random.default_rng(int(seed)).random(10**5), [time.process_time()]
    for name, options in [("ucb-n", figure2), ("c-ucb", figure2), ("c-ucb", figure3)]:
        graphbandits.simulate(name, means, **options)
        clock.append(time.process_time())
    graphbandits.simulate("ucb-n-caron", means[:10], graph="empty", horizon=10**6)
    clock.append(time.process_time())
    print(*numpy.diff(clock), flush=True)
"""


def worker(folder):
    """A process that times the runs of the package in `folder`, for each seed that it is sent."""
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "NUMBA_CACHE_DIR": str(folder)}
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    return subprocess.Popen([sys.executable, "-c", RUNS], cwd=folder, env=environment, **pipes)


def seconds(process, seed):
    print(seed, file=process.stdin, flush=True)
    return np.array(process.stdout.readline().split(), float)


def main(scratch):
    print("| Edit | Figure 2, `ucb-n` | Figure 2, `c-ucb` | Figure 3, `c-ucb` | UCB1, 10 arms |")
    print("|---" * 5 + "|")
    unedited = shutil.copytree(PACKAGE, scratch / "unedited" / "graphbandits")
    for number, (title, edits) in enumerate(EDITS.items()):
        copy = shutil.copytree(PACKAGE, scratch / str(number) / "graphbandits")
        for file, code in edits:
            with (copy / file).open("a") as source:
                source.write(f"{code}\n")
        with worker(copy.parent) as edited, worker(unedited.parent) as usual:
            ratios = [seconds(edited, seed) / seconds(usual, seed) for seed in range(21)]
        print(f"| {title} | {' | '.join(f'{r:.2f}' for r in np.median(ratios, 0))} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
