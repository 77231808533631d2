"""The instances on which Qi, Fei and Zhu drew their Figure 2, as their released code seeds them."""

import numpy as np

import graphbandits


@graphbandits.problem
def normal(seed, arms):
    means = np.random.RandomState(seed + 1).randn(arms)
    return graphbandits.Instance(means, graph="similarity", rewards="gaussian")


@graphbandits.problem
def uniform(seed, arms):
    _, means = np.random.RandomState(seed + 1).rand(2, arms)  # their code drops a first draw
    return graphbandits.Instance(means, graph="similarity")
