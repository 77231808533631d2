"""A user's own algorithm against the built-in `ucb-n`, and a class against a loop written by hand.

Each time is the least of a few runs, taken in turn with its yardstick's.
"""

import sys
import time
from math import log, sqrt
from pathlib import Path

import numpy as np

import graphbandits
from graphbandits.verbs import index

sys.path.insert(0, str(Path(__file__).parents[1] / "config" / "examples"))
from bayes_ucb import BayesUCB


@index
def moss(mean, n, arms, horizon):
    return mean + sqrt(max(log(horizon / (arms * n)), 0) / n)


@index
def fixed_width(mean, n):
    return mean + sqrt(28.0 / n)


@index
def ucb1(mean, n, t):
    return mean + sqrt(2 * log(t) / n)


class Greedy:
    """It does so little that the loop around it is most of the time."""

    def __init__(self, arms):
        self.totals, self.counts = np.ones(arms), np.ones(arms)

    def select(self):
        return (self.totals / self.counts).argmax()

    def update(self, observed, rewards):
        self.totals[observed] += rewards
        self.counts[observed] += 1


def least_seconds(*functions, repeats=3):
    times = np.empty((repeats, len(functions)))
    for repeat, place in np.ndindex(times.shape):
        start = time.process_time()
        functions[place]()
        times[repeat, place] = time.process_time() - start
    return times.min(axis=0)


def simulation(algorithm, means, **options):
    return lambda: graphbandits.simulate(algorithm, means, **options)


def indices():
    means = np.random.default_rng(0).random(10**5)
    figure2 = {"epsilon": 0.01, "horizon": 10**6}
    sizes = [figure2, figure2 | {"rewards": "gaussian"}, {"epsilon": 0.1, "ballooning": True}]
    print("| Index | Figure 2 | Gaussian rewards | Figure 3 |\n" + "|---" * 4 + "|")
    for title, formula in [
        ("mean + √(28/n)", fixed_width),
        ("MOSS", moss),
        ("mean + √(2 ln t/n)", ucb1),
        ("`kl-ucb-n`", "kl-ucb-n"),
    ]:
        cells = []
        for size in sizes:
            if formula == "kl-ucb-n" and "rewards" in size:
                cells.append("")
                continue
            runs = [simulation(each, means, **size) for each in (formula, "ucb-n")]
            own, built_in = least_seconds(*runs, repeats=2)
            cells.append(f"{own / built_in:.1f} ({own:.2f} s)")
        print(f"| {title} | {' | '.join(cells)} |", flush=True)


def by_hand(kind, means, epsilon, horizon):
    rng, player, regret, best = np.random.default_rng(0), kind(len(means)), 0.0, means.max()
    near = [np.flatnonzero(abs(means - mean) < epsilon) for mean in means]
    for _ in range(horizon):
        arm = player.select()
        player.update(near[arm], (rng.random(len(near[arm])) < means[near[arm]]).astype(float))
        regret += best - means[arm]


def classes():
    print("\n| Class | K | ε | Ratio to a NumPy loop | µs a round |\n" + "|---" * 5 + "|")
    for kind, arms, epsilon, horizon in [
        (BayesUCB, 10, 0.1, 10**4),
        (Greedy, 10, 0.1, 10**5),
        (Greedy, 1000, 0.1, 10**5),
        (Greedy, 10**4, 0.1, 10**4),
    ]:
        means = np.random.default_rng(0).random(arms)
        ours, loop = least_seconds(
            simulation(kind, means, epsilon=epsilon, horizon=horizon),
            lambda given=(kind, means, epsilon, horizon): by_hand(*given),
        )
        cells = (
            kind.__name__,
            f"{arms:,}",
            epsilon,
            f"{ours / loop:.2f}",
            f"{1e6 * ours / horizon:.1f}",
        )
        print("|", " | ".join(map(str, cells)), "|", flush=True)


if __name__ == "__main__":
    indices()
    classes()
