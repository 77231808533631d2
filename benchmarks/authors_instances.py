"""Our regret on the instances of Qi, Fei and Zhu's own code, where our curves miss theirs.

Run i of that code draws its means from NumPy's legacy generator with the seed i + 1. Each line is
the regret at 95% of the horizon, where the published curves end.
"""

import numpy as np

import graphbandits
from graphbandits.results.intervals import Interval

# The algorithm, the law, ε, the arms, the horizon, and how many of their instances are played.
CURVES = {
    "Figure 1(b), similarity, ε = 0.05": ("ucb-n", "uniform", 0.05, 10**4, 10**5, 50),
    "Figure 2(b), C-UCB": ("c-ucb", "normal", 0.01, 10**5, 10**6, 10),
    "Figure 3(b), C-UCB, ε = 0.05": ("c-ucb", "uniform", 0.05, 10**5, 10**5, 10),
    "Figure 3(b), C-UCB, ε = 0.1": ("c-ucb", "uniform", 0.1, 10**5, 10**5, 10),
    "Figure 3(c), D-UCB, ε = 0.05": ("d-ucb", "half-triangle", 0.05, 10**5, 10**5, 10),
    "Figure 3(c), D-UCB, ε = 0.1": ("d-ucb", "half-triangle", 0.1, 10**5, 10**5, 10),
}


def their_means(law, arms, run):
    stream = np.random.RandomState(run + 1)
    if law == "normal":
        return stream.randn(arms)
    uniform = stream.rand(2, arms)[1]  # their code draws a first set and drops it
    return uniform if law == "uniform" else 1 - np.sqrt(1 - uniform)


def regret(algorithm, law, epsilon, arms, horizon, run):
    played = graphbandits.simulate(
        algorithm,
        their_means(law, arms, run),
        epsilon=epsilon,
        horizon=horizon,
        seed=run,
        rewards="gaussian" if law == "normal" else "bernoulli",
        ballooning=arms == horizon,
    )
    return np.interp(0.95 * horizon, played["t"], played["regret"])


if __name__ == "__main__":
    for title, (*setting, runs) in CURVES.items():
        regrets = np.array([regret(*setting, run) for run in range(runs)])
        print(f"{title}: {Interval.of_mean(regrets)} on their first {runs} instances", flush=True)
