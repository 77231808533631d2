"""How often each kind of 95% interval covers the true mean of final regret.

The truth is the mean of 4,000 runs, and each trial draws its seeds from those.
"""

import numpy as np

import graphbandits
from graphbandits.results.intervals import mean_interval, student_interval

CASES = {"TS-N, 10 arms": ("ts-n", 10, 1000), "TS-N, 2 arms": ("ts-n", 2, 1000)}
CASES["UCB-N, 10 arms"] = "ucb-n", 10, 1000


def finals(name, arms, horizon):
    means = np.random.default_rng(0).random((4000, arms))
    runs = (
        graphbandits.simulate(name, m, graph="empty", horizon=horizon, seed=s)
        for s, m in enumerate(means)
    )
    return np.array([run["regret"].iloc[-1] for run in runs])


def coverage(interval, population, seeds):
    samples = np.random.default_rng(1).choice(population, (seeds, 5000))
    _, low, high = interval(samples)
    return f"{np.mean((low <= population.mean()) & (population.mean() <= high)):.1%}"


if __name__ == "__main__":
    print("| Regret of | Seeds | Student's t | Bootstrap-t |\n|---|---|---|---|")
    for title, case in CASES.items():
        population = finals(*case)
        for seeds in (10, 50):
            shares = [
                coverage(each, population, seeds) for each in (student_interval, mean_interval)
            ]
            print(f"| {title} | {seeds} | {' | '.join(shares)} |", flush=True)
