"""A user's index, class and problem through each interface, over a NumPy loop that does the same.

Each figure is a ratio of wall-clock times for a whole study, on one core. The workflow makes its
`table.csv`, and its time includes starting Snakemake. Compiling the engine does not count.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import json
import runpy
import subprocess
import sys
import tempfile
import time
from math import log
from pathlib import Path

import numpy as np

import graphbandits

CODE = """
from math import log, sqrt
import numpy as np
import graphbandits
from graphbandits.verbs import index

@index
def moss(mean, n, t, arms):
    return mean + sqrt(max(log(t / (arms * n)), 0) / n)

class Greedy:
    def __init__(self, arms):
        self.totals, self.counts = np.ones(arms), np.ones(arms)
    def select(self):
        return (self.totals / self.counts).argmax()
    def update(self, observed, rewards):
        self.totals[observed] += rewards
        self.counts[observed] += 1

@graphbandits.problem
def noisy(rng, arms, horizon):
    means = rng.random(arms)
    return graphbandits.Instance(means, "similarity", means + rng.laplace(size=(horizon, arms)))
"""
# Arms, ε, rounds and seeds. A table of rewards gets fewer rounds where it would be too large.
SIZES = [(10, 0.1, 10_000, 100), (1000, 0.1, 10_000, 40), (100_000, 0.01, 10_000, 2)]
MOST_ENTRIES = 5 * 10**7


class ByFormula:
    """An index as a user would write it in NumPy."""

    def __init__(self, arms, width):
        self.totals, self.counts, self.width, self.t = (
            np.zeros(arms),
            np.full(arms, 1e-300),
            width,
            0,
        )

    def select(self):
        self.t += 1
        return (self.totals / self.counts + self.width(self.counts, self.t)).argmax()

    def update(self, observed, rewards):
        self.totals[observed] += rewards
        self.counts[observed] += 1


def moss_width(n, t):
    return np.sqrt(np.log(t / (len(n) * n)).clip(0) / n)


def ucb_width(n, t):
    return np.sqrt(2 * log(t + 1) / n)


def numpy_loop(make_player, has_table, arms, epsilon, horizon, seeds):
    for rng in map(np.random.default_rng, range(seeds)):
        means, player, regret = np.sort(rng.random(arms)), make_player(arms), 0.0
        starts, stops = means.searchsorted([means - epsilon, means + epsilon])
        table = means + rng.laplace(size=(horizon, arms)) if has_table else None
        for t in range(horizon):
            arm = player.select()
            seen = np.arange(starts[arm], stops[arm])
            player.update(
                seen, table[t, seen] if has_table else rng.random(len(seen)) < means[seen]
            )
            regret += means[-1] - means[arm]


def by_simulate(algorithm, problem, arms, epsilon, horizon, seeds):
    for seed in range(seeds):
        rng = np.random.default_rng(seed)
        means = problem(rng, arms, horizon) if problem else rng.random(arms)
        graphbandits.simulate(algorithm, means, epsilon=epsilon, horizon=horizon, seed=seed)


def by_workflow(keys):
    with tempfile.TemporaryDirectory(dir=".") as results:
        Path("study.yaml").write_text(json.dumps({"results": results, "experiments": {"e": keys}}))
        program = Path(sys.executable).with_name("graphbandits")
        command = [program, "run", f"{results}/e/table.csv", "--cores", "1"]
        subprocess.run(command, check=True, capture_output=True)


def seconds(function, *arguments, **options):
    started = time.perf_counter()
    function(*arguments, **options)
    return time.perf_counter() - started


def main():
    Path("mine.py").write_text(CODE)
    own = runpy.run_path("mine.py")
    uniform = {"distributions": "uniform"}
    cases = {  # the keys, the algorithm and problem for `simulate`, and the player in NumPy
        "an index": (
            {"algorithms": {"file": "mine.py", "name": "moss"}, **uniform},
            (own["moss"], None),
            lambda arms: ByFormula(arms, moss_width),
        ),
        "a class": (
            {"algorithms": {"file": "mine.py", "class": "Greedy"}, **uniform},
            (own["Greedy"], None),
            own["Greedy"],
        ),
        "a problem with a table": (
            {"algorithms": "ucb-n-caron", "problems": "mine.py"},
            ("ucb-n-caron", own["noisy"]),
            lambda arms: ByFormula(arms, ucb_width),
        ),
    }
    print("| Your own | Arms | NumPy's seconds | `simulate` | `compare` | The workflow |")
    print("|---" * 6 + "|")
    for title, (keys, (algorithm, problem), make_player) in cases.items():
        for arms, epsilon, horizon, seeds in SIZES:
            horizon = min(horizon, MOST_ENTRIES // arms) if problem else horizon
            sizes = arms, epsilon, horizon, seeds
            study = keys | {"arms": arms, "epsilons": epsilon, "horizon": horizon, "seeds": seeds}
            by_simulate(algorithm, problem, arms, epsilon, horizon, 1)
            loop = seconds(numpy_loop, make_player, bool(problem), *sizes)
            times = [
                seconds(by_simulate, algorithm, problem, *sizes),
                seconds(
                    lambda keys: graphbandits.compare(cores=1, progress=False, **keys).table, study
                ),
                seconds(by_workflow, study),
            ]
            ratios = " | ".join(f"{each / loop:.2g}" for each in times)
            print(f"| {title} | {arms:,} | {loop:.2g} | {ratios} |", flush=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        main()
