"""The vector operations, against NumPy."""

import numba
import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphbandits.engine import lanes

MASKS = st.integers(0, lanes.ALL)


def members(mask):
    return np.array([mask >> lane & 1 for lane in range(lanes.WIDTH)], bool)


@numba.njit
def compare(floats, integers, first, limit, mask):
    high = lanes.at_least(floats, first, limit)
    return high, lanes.largest(floats, first, mask), lanes.smallest(integers, first, mask)


@numba.njit
def count_down(countdowns, first, mask):
    return lanes.count_down(countdowns, first, mask)


@given(st.integers(0, 99), st.integers(0, 8), MASKS)
def test_comparisons_over_lanes(seed, first, mask):
    rng = np.random.default_rng(seed)
    floats = rng.choice([-np.inf, -1.5, 0, 0.5, 2, np.inf], 40)
    integers, window = rng.integers(-9, 9, 40, np.int32), slice(first, first + lanes.WIDTH)
    high, largest, smallest = compare(floats, integers, first, 0.5, mask)
    assert (members(high) == (floats[window] >= 0.5)).all()
    assert largest == floats[window][members(mask)].max(initial=-np.inf)
    assert smallest == integers[window][members(mask)].min(initial=2**31 - 1)


@given(st.integers(0, 99), st.integers(0, 8), MASKS)
def test_counting_down_lanes(seed, first, mask):
    countdowns = np.random.default_rng(seed).integers(0, 3, 40, np.int16)
    expected, window = countdowns.copy(), slice(first, first + lanes.WIDTH)
    expected[window] -= members(mask)
    assert (members(count_down(countdowns, first, mask)) == (expected[window] < 0)).all()
    assert (countdowns == expected).all()


@given(st.integers(0, 64), st.integers(0, 95), st.integers(1, 200), MASKS.filter(bool))
def test_sets_of_lanes(first, start, length, mask):
    inside = np.isin(first + np.arange(lanes.WIDTH), range(start, start + length))
    if inside.any():
        assert (members(lanes.within(first, start, start + length)) == inside).all()
    assert lanes.last_lane(mask) == mask.bit_length() - 1
