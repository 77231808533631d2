"""What each use of Numba's non-public parts buys, and how the ceilings' shares set the speed.

Each row edits a copy of the package, and gives its time over the unedited package's.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from graphbandits.common.digests import PACKAGE

LANES, DISPATCHERS = (f"compiling/numba_internals/{name}.py" for name in ("lanes", "dispatchers"))
EDITS = {  # the file, and the code to add at its end
    "with reference counts": (DISPATCHERS, "NO_REFERENCE_COUNTS = {}"),
    "`count_down` as a loop": (
        LANES,
        """
@hot
def count_down(array, first, lanes):
    overdue = 0
    for lane in range(WIDTH):
        at = np.uint64(first + lane)
        array[at] -= lanes >> lane & 1
        overdue |= (array[at] < 0) << lane
    return overdue""",
    ),
    "`at_least` as a loop": (
        LANES,
        """
@hot
def at_least(array, first, limit):
    lanes = 0
    for lane in range(WIDTH):
        lanes |= (array[np.uint64(first + lane)] >= limit) << lane
    return lanes""",
    ),
    "`largest` as a loop": (
        LANES,
        """
@hot
def largest(array, first, lanes):
    top = -math.inf
    for lane in range(WIDTH):
        top = max(top, array[np.uint64(first + lane)] if lanes >> lane & 1 else -math.inf)
    return top""",
    ),
    "`smallest` as a loop": (
        LANES,
        """
@hot
def smallest(array, first, lanes):
    least = 2**31 - 1
    while lanes:
        lane = last_lane(lanes)
        lanes ^= 1 << lane
        least = min(least, array[first + lane])
    return least""",
    ),
    "`last_lane` from a float": (
        LANES,
        """
@hot
def last_lane(lanes):
    return (np.float64(lanes).view(np.int64) >> 52) - 1023""",
    ),
    "both shares 0.5": ("engine/confidence.py", "_UPPER_SHARE = _LOWER_SHARE = 0.5"),
    "shares 0.05 and 0.99": ("engine/confidence.py", "_UPPER_SHARE, _LOWER_SHARE = 0.05, 0.99"),
}
RUNS = """
import time, numpy, graphbandits
means = numpy.random.default_rng(0).random(10**5)
figure2, figure3 = {"epsilon": 0.01, "horizon": 10**6}, {"epsilon": 0.1, "ballooning": True}
for name, options in [("ucb-n", figure2), ("c-ucb", figure2), ("c-ucb", figure3)]:
    times = []
    for _ in range(4):
        start = time.process_time()
        graphbandits.simulate(name, means, **options)
        times.append(time.process_time() - start)
    print(min(times))
"""


def seconds(folder):
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "1", "NUMBA_CACHE_DIR": str(folder)}
    output = subprocess.check_output([sys.executable, "-c", RUNS], cwd=folder, env=environment)
    return np.array(output.split(), float)


def main(scratch):
    print("| Edit | Figure 2, `ucb-n` | Figure 2, `c-ucb` | Figure 3, `c-ucb` |\n|---|---|---|---|")
    unedited = shutil.copytree(PACKAGE, scratch / "unedited" / "graphbandits").parent
    for number, (title, (file, code)) in enumerate(EDITS.items()):
        copy = shutil.copytree(unedited / "graphbandits", scratch / str(number) / "graphbandits")
        with (copy / file).open("a") as source:
            source.write(f"import numpy as np\n{code}\n")
        ratios = seconds(copy.parent) / seconds(unedited)
        print(f"| {title} | {' | '.join(f'{ratio:.2f}' for ratio in ratios)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
