"""Drawn rewards have the right law, however long their drawing is put off."""

import numpy as np
import probes
import pytest
from scipy import stats

from graphbandits.problems.adjacency import cliques
from graphbandits.problems.instance import Instance
from graphbandits.problems.rewards import reward_model

MEANS = np.array([0.01, 0.2, 0.5, 0.5, 0.73, 0.995])
LOOKS = 30_000


def sums(rewards, every, looks=LOOKS, means=MEANS, trials=0):
    """By look and arm, the sum of the `every` rewards since the last look."""
    instance = Instance(means, cliques(len(means), 1), reward_model(rewards))
    shape = looks + 1, len(means)
    return np.diff(
        probes.watch(probes.sums, instance, every * looks, shape, every=every, trials=trials),
        axis=0,
    )


def assert_uncorrelated(samples):
    """Between arms, between looks, and between one arm's look and another's next."""
    correlations = np.corrcoef(np.c_[samples[1:], samples[:-1]].T) - np.eye(2 * samples.shape[1])
    assert abs(correlations).max() < 4.5 / np.sqrt(len(samples))


@pytest.mark.parametrize("every", [1, 2, 7, 64, 65, 200, 1024, 1025])
def test_bernoulli_sums_are_binomial(every):
    samples = sums("bernoulli", every, looks := min(LOOKS, 10**7 // every)).round()
    for column, mean in zip(samples.T, MEANS, strict=True):
        law = stats.binom(every, mean)
        edges = np.unique(np.r_[-1, law.ppf([0.0005, *np.linspace(0.02, 0.98, 25), 0.999]), every])
        observed = np.histogram(column, edges + 0.5)[0]
        assert stats.chisquare(observed, looks * np.diff(law.cdf(edges))).pvalue > 1e-4
    assert_uncorrelated(samples)


@pytest.mark.parametrize(("every", "looks"), [(1, 400_000), (50, LOOKS)])
def test_gaussian_sums_are_normal_into_the_tails(every, looks):
    z = (sums("gaussian", every, looks) - every * MEANS) / (0.5 * np.sqrt(every))
    assert abs(z.mean(axis=0)).max() < 4.5 / np.sqrt(looks)
    assert abs(z.var(axis=0) - 1).max() < 4.5 * np.sqrt(2 / looks)
    assert stats.kstest(z.ravel(), "norm").pvalue > 1e-4
    for limit in (3, 4):
        assert (
            stats.binomtest((abs(z) > limit).sum(), z.size, 2 * stats.norm.sf(limit)).pvalue > 1e-4
        )
    assert_uncorrelated(z)


def test_beta_rewards_and_their_bernoulli_trials():
    means = np.array([0.3, 0.5, 0.7])
    rewards, trials = sums("beta", 1, means=means), sums("beta", 1, means=means, trials=1)
    assert rewards.min() > 0 and rewards.max() < 1
    assert set(trials.ravel()) == {0, 1}
    for column, mean in zip(rewards.T, means, strict=True):
        assert stats.kstest(column, stats.beta(4 * mean, 4 - 4 * mean).cdf).pvalue > 1e-4
    for half in (rewards < 0.5, rewards >= 0.5):
        assert trials[half].mean() == pytest.approx(rewards[half].mean(), abs=0.01)
    assert_uncorrelated(rewards)


def test_correlated_arms_share_one_uniform_number():
    samples = sums("correlated", 1).round()
    assert (np.diff(samples, axis=1) >= 0).all()
    assert (samples[:, 2] == samples[:, 3]).all()
    assert (abs(samples.mean(axis=0) - MEANS) < 4.5 * np.sqrt(MEANS * (1 - MEANS) / LOOKS)).all()
    assert_uncorrelated(samples[:, [2]])


def test_certain_rewards():
    for every in (1, 520, 1100):
        assert (sums("bernoulli", every, 50, np.array([0.0, 1.0])).round() == [0, every]).all()
