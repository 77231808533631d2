"""How often a verdict on a bound is wrong, where the truth is known.

Each instance's expected regret is the mean of many runs, and a study draws its runs from those.
Each bound is a multiple of that expected regret. The last table is about bold type.
"""

from collections import Counter
from multiprocessing import get_context

import numpy as np

import graphbandits
from graphbandits.results.comparisons import as_good_as_the_best
from graphbandits.theory.verdicts import Case, Verdict, judge
from graphbandits.verbs import index

STUDIES, SEEDS, HORIZON, INSTANCES, RUNS = 200, 20, 3000, 10, 4000


@index
def greedy(mean, n, t):
    """It tries each arm five times, and then sometimes sticks to a bad one."""
    return mean + (n < 5) * 9


ALGORITHMS = {"UCB-N": "ucb-n", "TS-N": "ts-n", "Greedy": greedy}
BOUNDS = [("upper", 1), ("upper", 1.2), ("upper", 3), ("upper", 0.8), ("upper", 0.2)]
BOUNDS += [("lower", 1), ("lower", 0.8), ("lower", 0.2), ("lower", 1.25), ("lower", 5)]


def population(algorithm):
    """The gaps of two-armed instances, and many runs' final regret on each."""
    gaps = np.linspace(0.4, 0.55, INSTANCES)
    distributions = [{"name": str(gap), "means": [0.75, 0.75 - gap]} for gap in gaps]
    study = graphbandits.compare(
        algorithms=[algorithm],
        distributions=distributions,
        graphs="empty",
        horizon=HORIZON,
        seeds=RUNS,
        progress=False,
    )
    return gaps, np.array([study.runs_of(cell).regret[:, -1] for cell in study.manifest.cells])


class Resampled:
    def __init__(self, regrets, stream, seconds):
        self.regrets, self.stream, self.seconds = regrets, stream, seconds

    def regret(self, seed, repeat):
        return self.regrets[seed][self.stream.integers(RUNS)]

    def affordable(self, seconds):
        return int(seconds / self.seconds)


def verdicts(gaps, regrets, seconds, kind, multiple):
    """Half of the studies have one instance for all seeds, and half draw one for each."""
    stream, found = np.random.default_rng(0), Counter()
    for study in range(STUDIES):
        instances_differ = study % 2
        drawn = stream.integers(INSTANCES, size=SEEDS if instances_differ else 1)
        drawn = np.resize(drawn, SEEDS)
        repeats = Resampled([regrets[instance] for instance in drawn], stream, seconds)
        case = Case(
            is_lower=kind == "lower",
            values=multiple * regrets.mean(axis=1)[drawn],
            regret=np.array([repeats.regret(seed, 0) for seed in range(SEEDS)]),
            worst=HORIZON * gaps[drawn],
            random_play=HORIZON * gaps[drawn] / 2,
        )
        found[judge(case, repeats, instances_differ).verdict] += 1
    return " / ".join(
        f"{100 * found[verdict] / STUDIES:.3g}"
        for verdict in (Verdict.HOLDS, Verdict.INCONCLUSIVE, Verdict.FAILS)
    )


def lost_bold(regrets, algorithms):
    stream = np.random.default_rng(0)
    tables = (stream.choice(regrets, (algorithms, SEEDS)) for _ in range(2000))
    return f"{np.mean([not all(as_good_as_the_best(list(table))) for table in tables]):.1%}"


if __name__ == "__main__":
    populations = {name: population(algorithm) for name, algorithm in ALGORITHMS.items()}
    for name, (gaps, regrets) in populations.items():
        stuck = np.mean(regrets > HORIZON * gaps[:, None] / 2)
        print(
            f"{name}: mean {regrets.mean():.3g}, median {np.median(regrets):.3g}, {stuck:.1%} stuck"
        )
    # The estimated seconds of a run decide how many further runs a verdict may make.
    columns = {name: (*each, 0.004) for name, each in populations.items()}
    columns["Greedy, if a run took 10 s"] = (*populations["Greedy"], 10)
    print(f"\n| Bound | It is | {' | '.join(columns)} |\n|---|---|---|---|---|---|")
    with get_context("spawn").Pool() as pool:
        for kind, multiple in BOUNDS:
            truth = "true" if (multiple >= 1 if kind == "upper" else multiple <= 1) else "false"
            tasks = [(*each, kind, multiple) for each in columns.values()]
            shares = " | ".join(pool.starmap(verdicts, tasks))
            print(f"| {kind}, {multiple} × the regret | {truth} | {shares} |", flush=True)
    print(f"\n| Equal algorithms | {' | '.join(ALGORITHMS)} |\n|---|---|---|---|")
    for algorithms in (2, 10):
        shares = [lost_bold(regrets[0], algorithms) for _, regrets in populations.values()]
        print(f"| {algorithms} | {' | '.join(shares)} |")
