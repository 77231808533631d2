"""The engine against NumPy yardsticks timed in the same process, and against the transcriptions.

Every figure is the median of a few runs, each with its yardstick timed just before and after.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import sys
import time
from pathlib import Path

import numpy as np

import graphbandits
from graphbandits import algorithms
from graphbandits.problems.adjacency import similarity
from graphbandits.problems.graphs._gnp import random_graph

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import plain

RNG, BUFFER = (
    np.random.default_rng(0),
    np.empty(2**14),
)  # it stays in the cache, which favours NumPy
SHAPES = RNG.integers(1, 1000, (2, len(BUFFER))).astype(float)
DRAWS = {
    "uniform": lambda: RNG.random(out=BUFFER),
    "normal": lambda: RNG.standard_normal(out=BUFFER),
    "Beta": lambda: RNG.beta(*SHAPES),
}
# Their transcriptions are slow, so these runs are shorter.
DENSE = ["aae-dominating", "elp", "exp3-g", "exp3-ix", "kl-ucb-n", "ucb-lp"]


def timed(function, *arguments, **options):
    start = time.process_time()
    result = function(*arguments, **options)
    return time.process_time() - start, result


def seconds_per_draw(law):
    start, draws = time.process_time(), 0
    while time.process_time() < start + 0.1:
        draws += len(DRAWS[law]())
    return (time.process_time() - start) / draws


def observations(means, epsilon, pulls, ballooning):
    graph = similarity(means, epsilon)
    if not ballooning:
        return graph.degrees()[pulls].sum()
    position, total = np.argsort(graph.order), 0
    for arm in np.unique(pulls):
        arrivals = np.sort(graph.order[graph.starts[position[arm]] : graph.stops[position[arm]]])
        total += np.searchsorted(arrivals, np.flatnonzero(pulls == arm), side="right").sum()
    return total


def against_yardstick(title, name, arms, law, repeats=7, **options):
    times, ratios = [], []
    graphbandits.simulate(name, [0.1, 0.5], **options | {"horizon": 2})
    for seed in range(repeats):
        means = np.random.default_rng(seed).random(arms)
        draws = arms * options["horizon"]
        if law != "Beta":
            pulls = graphbandits.simulate(
                name, means, seed=seed, pulls=True, **options
            ).arm.to_numpy()
            draws = observations(means, options["epsilon"], pulls, options.get("ballooning"))
        before = seconds_per_draw(law)
        times.append(timed(graphbandits.simulate, name, means, seed=seed, **options)[0])
        ratios.append(times[-1] / (draws * (before + seconds_per_draw(law)) / 2))
    spread = f"{np.median(ratios):.3f} ({min(ratios):.3f} to {max(ratios):.3f})"
    print(
        f"| {title} | `{name}` | {np.median(times):.2f} | {law} | {spread} |",
        flush=True,
    )


def speed_up(name, arms, horizon, epsilon, ballooning=False, graph="similarity"):
    """The transcription's time over the engine's. Each is handed its graph, or the means of it."""
    means, rng = np.random.default_rng(0).random(arms), np.random.default_rng(1)
    options = {"epsilon": epsilon, "ballooning": ballooning, "graph": graph}
    graphbandits.simulate(name, means[:2], horizon=2, **options)
    ours = min(
        timed(graphbandits.simulate, name, means, horizon=horizon, **options)[0] for _ in range(2)
    )

    def transcription():
        known = {}
        drawn = random_graph(arms, 1 - (1 - epsilon) ** 2, rng) if graph == "random" else None

        def near(arm):
            if drawn:
                return drawn.edges[drawn.offsets[arm] : drawn.offsets[arm + 1]]
            if arm not in known:
                known[arm] = np.flatnonzero(abs(means - means[arm]) < epsilon)
            return known[arm]

        prepare = algorithms.named(name).prepare
        extra = {"z": prepare(similarity(means, epsilon).matrix())} if prepare else {}
        plain.play(
            name,
            plain.Bandit(arms, near, plain.bernoulli(means, rng), horizon, ballooning),
            **extra,
        )

    return timed(transcription)[0] / ours


def yardsticks():
    print("| Run | Algorithm | Seconds | Yardstick | Ratio (range) |\n" + "|---" * 5 + "|")
    figure2 = {"epsilon": 0.01, "horizon": 10**6}
    for name in ("ucb-n", "d-ucb", "c-ucb"):
        against_yardstick("Figure 2, uniform", name, 10**5, "uniform", **figure2)
    figure3 = {"epsilon": 0.1, "horizon": 10**5, "ballooning": True}
    for name in ("d-ucb", "c-ucb"):
        against_yardstick("Figure 3, uniform, ε = 0.1", name, 10**5, "uniform", **figure3)
    for name in ("ucb-n", "d-ucb", "c-ucb"):
        against_yardstick(
            "Figure 2, Gaussian rewards",
            name,
            10**5,
            "normal",
            3,
            rewards="gaussian",
            **figure2,
        )
    against_yardstick(
        "K = 10⁴, T = 10⁵, ε = 0.05", "ts-n", 10**4, "Beta", 3, epsilon=0.05, horizon=10**5
    )
    against_yardstick("Figure 2, uniform", "ts-n", 10**5, "Beta", 1, **figure2)


def figures():
    print("\n| Cell | Times faster than the transcription |\n|---|---|")
    for title, *cell in [
        ("Figure 1, `ucb-n`, similarity, ε = 0.1", "ucb-n", 10**4, 10**5, 0.1),
        ("Figure 1, `ucb-n`, random, ε = 0.1", "ucb-n", 10**4, 10**5, 0.1, False, "random"),
        ("Figure 2, `c-ucb`", "c-ucb", 10**5, 10**6, 0.01),
        ("Figure 3, `c-ucb`, ε = 0.1", "c-ucb", 10**5, 10**5, 0.1, True),
    ]:
        print(f"| {title} | {speed_up(*cell):.0f} |", flush=True)


def each_algorithm():
    sizes = [(100, 0.1), (1000, 0.1), (10**4, 0.01)]
    print("\n| Algorithm |", " | ".join(f"K = {k:,}, ε = {e}" for k, e in sizes), "|")
    print("|---" * 4 + "|")
    for name, algorithm in sorted(algorithms.built_in().items()):
        grows, cells = "ballooning arms" in algorithm.needs, []
        for arms, epsilon in sizes:
            is_slow = arms > 1000 and name in DENSE
            horizon = arms if grows else 2000 if name in DENSE else 10**4
            cells.append("" if is_slow else f"{speed_up(name, arms, horizon, epsilon, grows):.1f}")
        print(f"| `{name}` |", " | ".join(cells), "|", flush=True)


def longer_runs():
    print("\n| Algorithm | K = 10,000, ε = 0.01, T = 100,000 |\n|---|---|")
    for name in ("ucb-maxn", "ucb-ne", "aae-least-observed"):
        print(f"| `{name}` | {speed_up(name, 10**4, 10**5, 0.01):.0f} |", flush=True)


if __name__ == "__main__":
    for table in (yardsticks, figures, each_algorithm, longer_runs):
        if table.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            table()
