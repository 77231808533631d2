"""The engine's shortcut for Thompson sampling agrees in distribution with drawing for every arm."""

import numpy as np
import plain
import probes
import pytest
from scipy import stats

import graphbandits
from graphbandits.engine.thompson import _chernoff
from graphbandits.problems.adjacency import cliques
from graphbandits.problems.instance import Instance
from graphbandits.problems.rewards import reward_model


@pytest.mark.parametrize("rewards", ["bernoulli", "gaussian"])
@pytest.mark.parametrize(
    ("arms", "rounds", "top"), [(13, 300, 0.6), (101, 20_000, 0.6), (601, 20_000, 1)]
)
def test_each_arm_wins_as_often_as_it_should(rewards, arms, rounds, top):
    """Against the integral of each posterior's density times the others' distribution functions."""
    instance, questions = (
        Instance(np.linspace(0.1, top, arms), cliques(arms, arms), reward_model(rewards)),
        300_000,
    )
    wins, n, mean = probes.watch(probes.winners, instance, rounds, (3, arms), questions=questions)
    if rewards == "gaussian":
        law, x = stats.norm(mean, 0.5 / np.sqrt(n)), np.linspace(0, 4, 3001)[:, None]
    else:
        law, x = (
            stats.beta(mean * n + 1, n - mean * n + 1),
            1 - np.geomspace(0.9, 1e-9, 3001)[:, None],
        )
    log_cdf = np.log(law.cdf(x).clip(1e-300))
    chances = np.trapezoid(
        law.pdf(x) * np.exp(log_cdf.sum(axis=1, keepdims=True) - log_cdf), x, axis=0
    )
    expected = questions * chances / chances.sum()
    rare = expected < max(30, np.sort(expected)[np.cumsum(np.sort(expected)) > 30][0] * 1.001)
    assert (
        stats.chisquare(*(np.r_[v[~rare], v[rare].sum()] for v in (wins, expected))).pvalue > 1e-4
    )


def test_ceilings_are_passed_as_rarely_as_promised():
    rng = np.random.default_rng(0)
    for n in [0, 1, 2, 5, 30, 1000, 10**7]:
        for wins in {0, n, n // 2, max(n - 1, 0), *rng.integers(n + 1, size=5)}:
            for surprise in (2.7, 8.0, 14.0):
                tail = stats.beta.sf(_chernoff(int(wins), n, surprise), wins + 1, n - wins + 1)
                assert tail <= np.exp(-surprise) * 1.001


@pytest.mark.parametrize(
    ("name", "rewards", "ballooning"),
    [
        ("ts-n", "bernoulli", False),
        ("ts-n", "gaussian", False),
        pytest.param("ts-n", "beta", False, marks=pytest.mark.long),
        ("ts-n", "bernoulli", True),
        pytest.param("ts-maxn", "bernoulli", False, marks=pytest.mark.long),
    ],
)
def test_regret_matches_the_transcription(name, rewards, ballooning):
    rng, horizon = np.random.default_rng(0), 250
    listed = rng.uniform(0.05, 0.95, horizon if ballooning else 40)
    finals = []
    for _ in range(200):
        means = listed if ballooning else rng.permutation(listed)
        near = [np.flatnonzero(abs(means - mean) < 0.1) for mean in means]
        draw = {
            "bernoulli": plain.bernoulli(means, rng),
            "gaussian": plain.gaussian(means, rng),
            "beta": lambda arms, *_, m=means: rng.beta(4 * m[arms], 4 - 4 * m[arms]),
        }[rewards]
        bandit = plain.Bandit(len(means), near.__getitem__, draw, horizon, ballooning, rng)
        pulls = plain.play(name, bandit, gaussian=rewards == "gaussian")
        finals.append(
            ((np.maximum.accumulate(means) if ballooning else means.max()) - means[pulls]).sum()
        )
    options = {"epsilon": 0.1, "horizon": horizon, "rewards": rewards, "ballooning": ballooning}
    ours = [
        graphbandits.simulate(name, listed, seed=s, **options).regret.iloc[-1] for s in range(600)
    ]
    assert stats.ks_2samp(ours, finals).pvalue > 1e-3
    assert stats.ttest_ind(ours, finals).pvalue > 1e-3
