"""Rewards with Student's noise, whose tails are the heavier the fewer its degrees of freedom."""

import numpy as np

import graphbandits


@graphbandits.problem(label="Student's noise")
def heavy_tails(rng, arms, horizon, freedom=2.0):
    means = np.linspace(0, 1, arms)
    rewards = means + rng.standard_t(freedom, (horizon, arms))
    return graphbandits.Instance(means, graph={"name": "random", "p": 0.2}, rewards=rewards)
