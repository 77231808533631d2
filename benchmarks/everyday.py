"""Everyday studies and the first paper's runs, over the loops that a user would write.

Each figure is a ratio of CPU times on one core: the median of a few pairs, timed in turn.
"""

import os

os.environ["OPENBLAS_NUM_THREADS"] = "1"

import sys
import time
from functools import cache, partial
from itertools import product
from math import log, sqrt
from pathlib import Path

import networkx as nx
import numba
import numpy as np
from scipy.sparse import csr_array

import graphbandits
from graphbandits.verbs import index

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))
import plain

RNG = np.random.default_rng(0)
FIGURE_2 = {"epsilon": 0.01, "horizon": 10**6}
FIGURE_3 = {"epsilon": 0.1, "horizon": 10**5, "ballooning": True}


@numba.njit
def ucb1_in_numba(arms, horizon, seeds):
    regrets = np.zeros(seeds)
    for seed in range(seeds):
        means, totals, n = np.random.random(arms), np.zeros(arms), np.zeros(arms)
        best = means.max()
        for t in range(1, horizon + 1):
            arm, top, c = 0, -np.inf, 2 * log(t)
            for other in range(arms):
                value = totals[other] / n[other] + sqrt(c / n[other]) if n[other] else np.inf
                if value > top:
                    arm, top = other, value
            totals[arm] += np.random.random() < means[arm]
            n[arm] += 1
            regrets[seed] += best - means[arm]
    return regrets


@numba.njit
def ucb_on_a_table_in_numba(table, offsets, edges):
    totals, n, pulls = np.zeros(table.shape[1]), np.zeros(table.shape[1]), np.empty(len(table))
    for t in range(len(table)):
        arm, top, c = 0, -np.inf, 2 * log(t + 1)
        for other in range(len(n)):
            value = totals[other] / n[other] + sqrt(c / n[other]) if n[other] else np.inf
            if value > top:
                arm, top = other, value
        for other in edges[offsets[arm] : offsets[arm + 1]]:
            totals[other] += table[t, other]
            n[other] += 1
        pulls[t] = arm
    return pulls


@index
def ucb_v(mean, n, t, variance):
    return mean + sqrt(2 * variance * log(t) / n) + 3 * log(t) / n


def ucb_v_in_numpy(means, matrix, horizon):
    totals, n = np.zeros(len(means)), np.full(len(means), 1e-9)
    for t in range(1, horizon + 1):
        mean = totals / n
        arm = (mean + np.sqrt(2 * log(t) * mean * (1 - mean) / n) + 3 * log(t + 1) / n).argmax()
        seen = matrix.indices[matrix.indptr[arm] : matrix.indptr[arm + 1]]
        totals[seen] += RNG.random(len(seen)) < means[seen]
        n[seen] += 1


def exp3_ix_in_numpy(means, chance, horizon):
    k = len(means)
    losses, q_sum = np.zeros(k), 0.0
    for _ in range(horizon):
        eta = sqrt(log(k) / (k + q_sum))
        p = np.exp(-eta * (losses - losses.min()))
        p /= p.sum()
        graph = RNG.random((k, k)) < chance
        np.fill_diagonal(graph, True)
        seen, o = graph[min(p.cumsum().searchsorted(RNG.random()), k - 1)], p @ graph
        losses += seen * (RNG.random(k) > means) / (o + eta)
        q_sum += (p / (o + eta)).sum()


def seconds(function):
    started = time.process_time()
    function()
    return time.process_time() - started


def report(title, ours, theirs, pairs=5):
    ours()  # compiling does not count, and the median drops the other's
    times = np.array([(seconds(ours), seconds(theirs)) for _ in range(pairs)])
    ratio = np.median(times[:, 0] / times[:, 1])
    print(f"| {title} | {np.median(times[:, 0]):.2g} | {ratio:.2g} |", flush=True)


def table_of(**keys):
    return lambda: graphbandits.compare(cores=1, progress=False, **keys).table


def one_run(algorithm, means, **options):
    return partial(graphbandits.simulate, algorithm, means, **options)


def many_seeds():
    keys = {"algorithms": "ucb-n-caron", "distributions": "uniform", "graphs": "empty"}
    for arms, seeds in [(10, 1000), (100, 200)]:
        report(
            f"UCB1, {arms} arms, T = 10⁴, {seeds:,} seeds, over a Numba loop",
            table_of(arms=arms, horizon=10**4, seeds=seeds, **keys),
            partial(ucb1_in_numba, arms, 10**4, seeds),
        )
    fixed = min(seconds(table_of(arms=10, horizon=10, seeds=5000, **keys)) for _ in range(3)) / 5000
    print(f"| The fixed cost of a run | {fixed:.2g} | |", flush=True)


def tables():
    for arms, horizon, p in [(10, 10**5, 0.2), (100, 10**4, 1), (1000, 5000, 0.01)]:
        matrix = csr_array((RNG.random((arms, arms)) < p) | np.eye(arms, dtype=bool))
        means = RNG.random(arms)
        table = means + RNG.standard_t(3, (horizon, arms))
        given = same_instance(means, matrix, table)
        report(
            f"UCB-N on a table of rewards, G({arms:,}, {p}), T = {horizon:,}, over a Numba loop",
            table_of(algorithms="ucb-n-caron", problems=given, horizon=horizon, seeds=20),
            partial(twenty_times, ucb_on_a_table_in_numba, table, matrix.indptr, matrix.indices),
        )


def twenty_times(function, *arguments):
    for _ in range(20):
        function(*arguments)


def same_instance(*arguments):
    return graphbandits.problem(lambda: graphbandits.Instance(*arguments))


def against_numpy():
    graph = nx.barabasi_albert_graph(4000, 2, seed=0)
    matrix, means = nx.to_scipy_sparse_array(graph).tolil(), RNG.random(4000)
    matrix.setdiag(1)
    report(
        "UCB-V as an `@index`, 4,000 arms on a sparse graph, T = 10⁵, over a NumPy loop",
        one_run(ucb_v, means, graph=matrix.tocsr(), horizon=10**5),
        partial(ucb_v_in_numpy, means, matrix.tocsr(), 10**5),
        pairs=3,
    )
    changing = {"name": "complete", "edge_probability": 0.2}
    report(
        "`exp3-ix`, 80 arms, edges drawn in each round, T = 10⁴, over a NumPy loop",
        one_run("exp3-ix", means[:80], graph=changing, horizon=10**4),
        partial(exp3_ix_in_numpy, means[:80], 0.2, 10**4),
    )


def against_each_other():
    matrix = nx.to_scipy_sparse_array(nx.barabasi_albert_graph(10**4, 3, seed=0))
    means = RNG.random(10**4)
    for name, power in product(["ucb-n-caron", "ts-n"], [5, 6]):
        run = partial(one_run, means=means, graph=matrix, horizon=10**power)
        title = f"`{name}`, a Barabási–Albert graph of 10,000 arms, T = {10**power:,}, over `ucb-n`"
        report(title, run(name), run("ucb-n"), pairs=3)
    keys = {"distributions": "uniform", "graphs": "empty", "arms": 10, "horizon": 1e6, "seeds": 10}
    report(
        "`kl-ucb-n`, 10 arms, T = 10⁶, 10 seeds, over `ucb-n-caron`",
        table_of(algorithms="kl-ucb-n", **keys),
        table_of(algorithms="ucb-n-caron", **keys),
    )


def in_numpy(name, means, epsilon, horizon, ballooning=False):
    """Play the plain transcription that the tests hold the engine to."""
    near = cache(lambda arm: np.flatnonzero(abs(means - means[arm]) < epsilon))
    plain.play(
        name, plain.Bandit(len(means), near, plain.bernoulli(means, RNG), horizon, ballooning)
    )


def papers_runs():
    for title, name, arms, options in [
        (
            "Figure 1: `ucb-n`, 10,000 arms, T = 10⁵",
            "ucb-n",
            10**4,
            {"epsilon": 0.1, "horizon": 10**5},
        ),
        ("Figure 2: `c-ucb`, 100,000 arms, T = 10⁶", "c-ucb", 10**5, FIGURE_2),
        ("Figure 3: `c-ucb`, ballooning, T = 10⁵", "c-ucb", 10**5, FIGURE_3),
    ]:
        means = RNG.random(arms)
        ours = one_run(name, means, **options)
        report(
            f"{title}, over a NumPy loop", ours, partial(in_numpy, name, means, **options), pairs=1
        )
    run = partial(one_run, means=RNG.random(10**5), **FIGURE_2)
    report("Figure 2: `ts-n`, over `ucb-n`", run("ts-n"), run("ucb-n"), pairs=3)


if __name__ == "__main__":
    print("| Work | Seconds | Ratio |\n|---|---|---|")
    for rows in (many_seeds, tables, against_numpy, against_each_other, papers_runs):
        if rows.__name__ in sys.argv[1:] or len(sys.argv) == 1:
            rows()
