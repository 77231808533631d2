"""Final regret against independent implementations.

Each figure is a mean and its standard error. `authors` is the code of Qi, Fei and Zhu
(github.com/qh1874/GraphBandits_SimilarArms, commit a486591; 200 runs), and `plain` a separate
transcription (400 runs; 1,000 on the ten listed arms).
"""

import math

import numpy as np
import pytest
from scipy import stats
from support import TEN_ARMS, cells_of

import graphbandits
from graphbandits import algorithms
from graphbandits.problems.instance import Seed
from graphbandits.simulation.runner import run

STATIONARY = {"arms": 500, "horizon": 10_000}
BALLOONING = {"setting": "ballooning", "arms": None, "horizon": 2000}
LISTED = {"arms": None, "horizon": 10_000}
TEN = {"means": TEN_ARMS}
REFERENCES = [  # algorithm, distribution, ε, settings, authors, plain
    ("ucb-n", "uniform", 0.05, STATIONARY, (732.4, 2.0), (726.4, 1.4)),
    ("d-ucb", "uniform", 0.05, STATIONARY, (550.6, 4.8), (552.8, 3.5)),
    ("c-ucb", "uniform", 0.05, STATIONARY, (375.2, 3.7), (383.0, 2.7)),
    ("ucb-n", "normal", 0.2, STATIONARY, (264.7, 2.9), (277.2, 1.9)),
    ("d-ucb", "normal", 0.2, STATIONARY, (222.9, 3.0), (221.9, 2.0)),
    ("c-ucb", "normal", 0.2, STATIONARY, (180.6, 2.3), (178.2, 1.5)),
    ("d-ucb", "uniform", 0.1, BALLOONING, (213.9, 2.1), (215.1, 1.6)),
    ("c-ucb", "uniform", 0.1, BALLOONING, (121.5, 1.4), (122.2, 1.1)),
    ("d-ucb", "half-triangle", 0.05, BALLOONING, (233.2, 1.9), (228.6, 1.4)),
    ("c-ucb", "half-triangle", 0.05, BALLOONING, (214.9, 1.9), (211.4, 1.4)),
    ("d-ucb", "normal", 0.2, BALLOONING, (166.2, 3.0), (166.2, 2.0)),
    ("c-ucb", "normal", 0.2, BALLOONING, (155.1, 2.6), (153.3, 1.7)),
    ("ucb-n", "uniform", 0.1, STATIONARY | {"graphs": "random"}, (681.5, 6.0), None),
    ("ucb-n-lykouris", TEN, 0.1, LISTED, None, (110.6, 0.5)),
    ("ts-n", TEN, 0.1, LISTED, None, (31.9, 0.4)),
    ("aae", TEN, 0.1, LISTED, None, (717.6, 5.0)),
    ("aae-least-observed", TEN, 0.1, LISTED, None, (689.4, 4.6)),
]


@pytest.mark.parametrize(
    ("name", "distribution", "epsilon", "settings", "authors", "plain"), REFERENCES
)
def test_reference(tmp_path, name, distribution, epsilon, settings, authors, plain):
    (cell,) = cells_of(
        tmp_path, algorithms=name, distributions=distribution, epsilons=epsilon, **settings
    )
    problem, algorithm = cell.problem, algorithms.named(name)
    seeds = [Seed(0, number) for number in range(400)]
    finals = [run(algorithm, {}, problem.instance(s), problem.horizon, s).regret[-1] for s in seeds]
    for reference, allowance in ((authors, 0.05), (plain, 0)):
        if reference:
            mean, error = reference
            tolerance = 4 * math.hypot(error, stats.sem(finals)) + allowance * mean
            assert np.mean(finals) == pytest.approx(mean, abs=tolerance)


@pytest.mark.parametrize("name", ["ucb-n", "d-ucb", "c-ucb", "aae", "ts-n"])
def test_the_order_of_listed_means_does_not_matter(name):
    """The horizon is short, so that ties decide much of the regret."""
    ascending = np.linspace(0.05, 0.95, 60)
    orders = [ascending, ascending[::-1], np.random.default_rng(0).permutation(ascending)]
    finals = [
        [
            graphbandits.simulate(name, means, epsilon=0.03, horizon=40, seed=seed).regret.iloc[-1]
            for seed in range(1000 * k, 1000 * k + 250)
        ]
        for k, means in enumerate(orders)
    ]
    assert stats.kruskal(*finals).pvalue > 1e-3


def test_a_long_run_loses_no_precision():
    """Against the exact sum over pulls."""
    means = np.array([0.9, 0.9 - 1e-7, 0.3])
    options = {"graph": "empty", "horizon": 3_000_000}
    pulls = np.bincount(graphbandits.simulate("ucb-n", means, pulls=True, **options).arm)
    regret = graphbandits.simulate("ucb-n", means, **options).regret.iloc[-1]
    assert regret == pytest.approx(math.fsum(pulls * (0.9 - means)), rel=1e-9)
