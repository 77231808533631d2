"""An index may draw random numbers. Every arm then gets a new draw in every round."""

import random
from random import gauss

import numpy as np
import pytest
from numpy.random import rand

import graphbandits
from graphbandits.verbs import compiled, index

MEANS = [0.9, 0.5, 0.1]


@compiled
def noise():
    return np.random.random()


def by_random(mean, n):
    return random.random()


def by_numpy(mean, n):
    return 0 * mean + np.random.normal()


def by_imported_name(mean, n):
    return gauss(0, 1) + rand() + 0 / n


def by_helper(mean, n):
    return noise()


@pytest.mark.parametrize("formula", [by_random, by_numpy, by_imported_name, by_helper])
def test_pure_noise_pulls_uniformly_and_the_same_in_the_debugger(formula):
    options = {"graph": "empty", "horizon": 6000, "pulls": True}
    arms = graphbandits.simulate(index(formula), MEANS, **options)["arm"]
    assert arms.value_counts(normalize=True).tolist() == pytest.approx([1 / 3] * 3, abs=0.03)
    assert (arms.diff() == 0).mean() == pytest.approx(1 / 3, abs=0.03)
    assert arms.equals(graphbandits.simulate(index(formula), MEANS, debug=True, **options)["arm"])


def test_an_index_that_explores_now_and_then_has_the_regret_of_its_closed_form():
    """The best arm loses the round only if the other gets a bonus and it gets none."""

    @index
    def greedy(mean, n, chance=0.1):
        return mean + (2.0 if np.random.random() < chance else 0.0)

    study = graphbandits.compare(
        algorithms=greedy, distributions={"means": [1, 0]}, graphs="empty", horizon=2000, seeds=40
    )
    assert study.table["mean"].item() == pytest.approx(2000 * 0.1 * 0.9, rel=0.04)


def test_a_perturbed_index_finishes_on_every_seed():
    @index
    def perturbed(mean, n):
        return mean + np.random.normal() / np.sqrt(n)

    keys = {"distributions": "uniform", "epsilons": 0.1, "arms": 30, "horizon": 1000, "seeds": 30}
    one, two = (graphbandits.compare(algorithms=perturbed, cores=n, **keys).runs for n in (1, 2))
    assert one["seed"].nunique() == 30 and one["regret"].equals(two["regret"])
