"""Time and peak memory against K and T, each point in its own process. Draws the docs' plot."""

import os
import subprocess
import sys
from pathlib import Path

import matplotlib
from matplotlib.figure import Figure

from graphbandits.figures.looks import LOOKS, USUAL_LOOKS
from graphbandits.figures.style import style_settings
from graphbandits.results.display import FigureOptions

RUN = """
import resource, sys, time, numpy, graphbandits
name, arms, horizon = sys.argv[1], int(sys.argv[2]), int(sys.argv[3])
graphbandits.simulate(name, [0.1, 0.5], epsilon=0.01, horizon=2)
means, times = numpy.random.default_rng(0).random(arms), []
for _ in range(3 if arms * horizon < 10**12 else 1):
    start = time.process_time()
    graphbandits.simulate(name, means, epsilon=0.01, horizon=horizon)
    times.append(time.process_time() - start)
print(min(times), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024 / 1e6)
"""
NAMES = ["ucb-n", "d-ucb", "c-ucb"]
BY_ARMS = [(10**power, 10**6) for power in (3, 4, 5, 6)]
BY_HORIZON = [(10**5, 10**power) for power in (4, 5, 6, 7)]


def measure(name, arms, horizon):
    command = [sys.executable, "-c", RUN, name, str(arms), str(horizon)]
    output = subprocess.check_output(command, env=os.environ | {"OPENBLAS_NUM_THREADS": "1"})
    return tuple(map(float, output.split()))


def main():
    for name in NAMES:  # compiling takes memory of its own
        measure(name, 2, 2)
    found = {}
    print("| K | T |", " | ".join(f"`{name}`" for name in NAMES), "|\n|---|---|---|---|---|")
    for size in sorted({*BY_ARMS, *BY_HORIZON, (10**6, 10**7)}):
        found[size] = [measure(name, *size) for name in NAMES]
        cells = " | ".join(f"{seconds:.2f} s, {memory:.0f} MB" for seconds, memory in found[size])
        print(f"| {size[0]:,} | {size[1]:,} | {cells} |", flush=True)

    matplotlib.rcParams.update(style_settings(FigureOptions()))
    figure = Figure(figsize=(7, 2.8), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    labels = ["Arms K, at T = 1,000,000", "Horizon T, at K = 100,000"]
    for axis, (ax, sizes) in enumerate(zip(panels, (BY_ARMS, BY_HORIZON), strict=True)):
        for place, name in enumerate(NAMES):
            colour, marker = LOOKS[USUAL_LOOKS[name]]
            x, y = [size[axis] for size in sizes], [found[size][place][0] for size in sizes]
            ax.loglog(x, y, color=colour, marker=marker, label=name)
        ax.set(xlabel=labels[axis], ylabel="" if axis else "Seconds for one run")
    ax.legend()
    figure.savefig(Path(__file__).parents[1] / "docs" / "figures" / "scaling.png", dpi=130)


if __name__ == "__main__":
    main()
