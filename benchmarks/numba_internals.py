"""What the uses of Numba's non-public parts buy, and how the ceilings' shares set the speed.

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

INTERNALS = "compiling/numba_internals"
EDITS = {  # the file, and the code to add at its end
    "with reference counts": (f"{INTERNALS}/dispatchers.py", "NO_REFERENCE_COUNTS = {}"),
    "with negative indices": (f"{INTERNALS}/indexing.py", "UnsignedIndices = compiler.Compiler"),
    "no field marked constant": (
        f"{INTERNALS}/structs.py",
        "_load = lambda b, p, is_constant: b.load(p)",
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
            source.write(f"{code}\n")
        ratios = seconds(copy.parent) / seconds(unedited)
        print(f"| {title} | {' | '.join(f'{ratio:.2f}' for ratio in ratios)} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
