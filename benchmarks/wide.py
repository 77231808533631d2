"""Every built-in algorithm on each kind of graph and reward, over its plain NumPy transcription.

Each figure is a ratio of CPU times for one call of `simulate`, which also builds the graph. The
transcription is handed its graph. Name numbers of arms or algorithms to time only those.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import sys
import time
from pathlib import Path

import networkx as nx
import numpy as np
from scipy.sparse import eye_array

import graphbandits
from graphbandits import algorithms
from graphbandits.problems.adjacency import similarity

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import plain

HORIZONS = {10: 10_000, 1000: 3000, 100_000: 1000}  # by the number of arms
CASES = {
    "similarity": {},
    "Gaussian": {"rewards": "gaussian"},
    "Beta": {"rewards": "beta"},
    "correlated": {"rewards": "correlated"},
    "ballooning": {"ballooning": True},
    "no edges": {"graph": "empty"},
    "complete": {"graph": "complete"},
    "sparse": {"graph": "sparse"},
    "edges by round": {"graph": {"name": "complete", "edge_probability": 0.2}},
}
# At 100,000 arms, these transcriptions need a dense matrix or a programme that is too large.
DENSE = {"aae-dominating", "elp", "exp3-g", "exp3-ix", "greedy-lp", "hedge", "kl-ucb-n", "ucb-lp"}
RNG = np.random.default_rng(1)


def seconds(function, *arguments, **options):
    started = time.process_time()
    function(*arguments, **options)
    return time.process_time() - started


def rewards_in_numpy(kind, means):
    return {
        "bernoulli": plain.bernoulli(means, RNG),
        "gaussian": plain.gaussian(means, RNG),
        "beta": lambda arms, *_: RNG.beta(4 * means[arms], 4 - 4 * means[arms]),
        "correlated": lambda arms, *_: RNG.random() < means[arms],
    }[kind]


def neighbours_in_numpy(graph, means, epsilon):
    if not isinstance(graph, str | dict):
        return lambda arm: graph.indices[graph.indptr[arm] : graph.indptr[arm + 1]]
    everyone, known = np.arange(len(means)), {}

    def near(arm):
        if graph != "similarity":
            return everyone[arm : arm + 1] if graph == "empty" else everyone
        if arm not in known:
            known[arm] = np.flatnonzero(abs(means - means[arm]) < epsilon)
        return known[arm]

    return near


def transcription(name, means, horizon, epsilon, graph, rewards="bernoulli", ballooning=False):
    near, draw = neighbours_in_numpy(graph, means, epsilon), rewards_in_numpy(rewards, means)
    bandit, extra = plain.Bandit(len(means), near, draw, horizon, ballooning), {}
    if isinstance(graph, dict) and name.startswith("exp3"):
        edges, own = {}, np.eye(len(means), dtype=bool)

        def graph_of(t):
            if t not in edges:
                edges.clear()
                edges[t] = (RNG.random(own.shape) < 0.2) | own
            return edges[t]

        bandit.graph_of = graph_of
    elif isinstance(graph, dict):
        bandit.near = lambda arm: np.union1d(np.flatnonzero(RNG.random(len(means)) < 0.2), arm)
    if prepare := algorithms.named(name).prepare:
        width = {"similarity": epsilon, "empty": 0, "complete": 2}
        extra["z"] = prepare(
            similarity(means, width[graph]).matrix() if isinstance(graph, str) else graph
        )
    if name.startswith("ts-"):
        extra["gaussian"] = rewards == "gaussian"
    plain.play(name, bandit, **extra)


def ratio(name, arms, case, sparse):
    """Return the engine's time over the transcription's, or NaN where the two cannot be run."""
    horizon, options = HORIZONS[arms], {"graph": "similarity"} | CASES[case]
    if case == "ballooning":  # an arm arrives in each round, so ten would end the run at once
        horizon = arms = min(max(arms, 100), 10_000)
    if case == "edges by round" and name.startswith("exp3"):
        horizon = min(horizon, 10**8 // arms**2)
    options["graph"] = sparse if case == "sparse" else options["graph"]
    means, epsilon = RNG.random(arms), 0.01 if arms > 1000 else 0.1
    try:
        graphbandits.simulate(name, means, horizon=1, epsilon=epsilon, **options)
        run = {"horizon": horizon, "epsilon": epsilon, **options}
        ours = min(seconds(graphbandits.simulate, name, means, **run) for _ in range(2))
    except graphbandits.UserError as error:
        assert "Change its entry" in str(error), error  # it does not fit the case
        return np.nan
    return ours / seconds(transcription, name, means, **run)


def table(arms, names):
    sparse = nx.to_scipy_sparse_array(nx.barabasi_albert_graph(arms, 3, seed=0), dtype=bool)
    sparse = (sparse + eye_array(arms, dtype=bool)).tocsr()
    print(f"\n| {arms:,} arms | {' | '.join(CASES)} |\n" + "|---" * (len(CASES) + 1) + "|")
    for name in names if arms <= 1000 else sorted(set(names) - DENSE):
        ratios = [ratio(name, arms, case, sparse) for case in CASES]
        print(f"| `{name}` |", *(f"{r:.2g} |" if r == r else "|" for r in ratios), flush=True)


if __name__ == "__main__":
    every = sorted(algorithms.built_in())
    for arms in [int(word) for word in sys.argv[1:] if word.isdigit()] or HORIZONS:
        table(arms, [name for name in every if name in sys.argv] or every)
