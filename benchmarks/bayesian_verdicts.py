"""How often a verdict on a Bayesian bound is wrong, where the truth is known.

The population is many two-armed instances, each with one run of UCB-N, and a study draws its seeds
from it. Each bound is scaled so that its mean over the population is a multiple of the mean regret.
"""

from collections import Counter
from dataclasses import replace

import numpy as np

import graphbandits
from graphbandits.theory.verdicts import Case, Verdict, judge, unplayed_seeds

STUDIES, SEEDS, HORIZON, INSTANCES = 1000, 50, 1000, 40_000
SHAPES = {
    "Constant": np.ones_like,
    "Δ": lambda gaps: gaps,
    "min(1/Δ, TΔ)": lambda gaps: np.minimum(1 / gaps, HORIZON * gaps),
    "1/Δ": lambda gaps: 1 / gaps,
    "100-fold on 1 instance in 25": lambda gaps: np.where(gaps < 0.02, 100, 1),
    "10,000-fold on 1 in 500": lambda gaps: np.where(gaps < 0.001, 10_000, 1),
}
BOUNDS = [("upper", 1), ("upper", 1.5), ("upper", 0.5), ("upper", 0.01)]
BOUNDS += [("lower", 1), ("lower", 0.5), ("lower", 2), ("lower", 50)]


class NoRepeats:
    """A Bayesian bound is judged on the stored runs alone."""

    def affordable(self, seconds):
        return 50_000


def verdicts(gaps, regret, kind, values):
    stream, found = np.random.default_rng(0), Counter()
    for drawn in stream.integers(INSTANCES, size=(STUDIES, SEEDS)):
        case = Case(
            is_lower=kind == "lower",
            values=values[drawn],
            regret=regret[drawn],
            worst=HORIZON * gaps[drawn],
            random_play=HORIZON * gaps[drawn] / 2,
            is_averaged=True,
            worst_of_all=HORIZON,
        )
        verdict = judge(case, NoRepeats(), instances_differ=True).verdict
        if verdict == Verdict.FAILS:
            further = stream.choice(values, len(unplayed_seeds(SEEDS, NoRepeats())))
            verdict = judge(replace(case, unplayed=further), NoRepeats(), True).verdict
        found[verdict] += 1
    return " / ".join(
        f"{100 * found[verdict] / STUDIES:.3g}"
        for verdict in (Verdict.HOLDS, Verdict.INCONCLUSIVE, Verdict.FAILS)
    )


if __name__ == "__main__":
    keys = {"distributions": "uniform", "graphs": "empty", "arms": 2, "horizon": HORIZON}
    study = graphbandits.compare(algorithms="ucb-n", seeds=INSTANCES, progress=False, **keys)
    (cell,) = study.manifest.cells
    regret = study.runs_of(cell).regret[:, -1]
    gaps = np.array([np.ptp(cell.problem.means(cell.seed(seed))) for seed in range(INSTANCES)])
    print(f"| Bound | It is | {' | '.join(SHAPES)} |\n|---|---|{'---|' * len(SHAPES)}")
    for kind, multiple in BOUNDS:
        truth = "true" if (multiple >= 1 if kind == "upper" else multiple <= 1) else "false"
        shapes = [shape(gaps) for shape in SHAPES.values()]
        bounds = [multiple * regret.mean() * shape / shape.mean() for shape in shapes]
        shares = " | ".join(verdicts(gaps, regret, kind, values) for values in bounds)
        print(f"| {kind}, {multiple} × the regret | {truth} | {shares} |", flush=True)
