"""Each erratum of docs/reproduction.md that no workflow output shows."""

import math

import numpy as np
import pytest
from scipy import integrate, stats

from graphbandits.papers.qi2024.arrivals import near_records
from graphbandits.problems.adjacency import similarity
from graphbandits.problems.means.common_laws import Normal
from graphbandits.theory.quantities import of_similarity


def test_the_printed_normal_edge_probability_is_root_two_too_large():
    x, y = np.random.default_rng(0).normal(size=(2, 10**6))
    normal, sampled = Normal("normal"), np.mean(abs(x - y) < 0.1)
    printed = math.sqrt(2) * (2 * stats.norm.cdf(0.1 / math.sqrt(2)) - 1)
    assert normal.printed_closeness(0.1, 2) == pytest.approx(printed)
    assert normal.printed_closeness(0.1, 2) / sampled == pytest.approx(math.sqrt(2), rel=0.02)
    assert normal.closeness(0.1, 2) == pytest.approx(sampled, rel=0.02)


def test_lemma_a3_fails_for_a_concentrated_law():
    """It claims that α ≥ 5·log_b T has probability at most T^-5."""
    rng, horizon = np.random.default_rng(0), 10**4

    def draw(size):
        return np.where(rng.random(size) < 0.9, rng.uniform(0.5, 0.505, size), rng.random(size))

    p = np.mean(abs(draw(10**6) - draw(10**6)) < 0.01)
    threshold = 5 * math.log(horizon) / -math.log(1 - p)
    alphas = [of_similarity(m, similarity(m, 0.01), 0.01).alpha for m in draw((20, horizon))]
    assert threshold < 28 and min(alphas) > 85


def test_equation_32_is_not_m():
    """It takes the new arm to be independent of a maximum that includes it. At T = 1, M is 1."""
    law = stats.uniform()
    independent = integrate.quad(
        lambda x: law.cdf(x + 0.2) - law.cdf(x - 0.2), 0, 1, points=[0.2, 0.8]
    )[0]
    assert independent == pytest.approx(0.36)
    assert near_records(law, 0.2, np.array([1.0]))[0] == pytest.approx(1)
