"""The vector operations, against NumPy."""

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from graphbandits.engine import lanes


def members(mask, width):
    return np.array([mask >> lane & 1 for lane in range(width)], bool)


@given(st.integers(0, 99), st.integers(0, 8), st.integers(0, lanes.WHOLE_FAN))
def test_comparisons_over_lanes(seed, first, mask):
    rng = np.random.default_rng(seed)
    floats = rng.choice([-np.inf, -1.5, 0, 0.5, 2, np.inf], 40)
    integers = rng.integers(-9, 9, 40, np.int32)
    values, labels = floats[first:][: lanes.FAN], integers[first:][: lanes.FAN]
    assert (members(lanes.at_least(floats, first, 0.5), lanes.FAN) == (values >= 0.5)).all()
    ahead = members(lanes.beating(floats, integers, first, 0.5, 2), lanes.FAN)
    assert (ahead == (values > 0.5) | (values == 0.5) & (labels < 2)).all()
    chosen = members(mask, lanes.FAN)
    assert lanes.largest(floats, first, mask) == values[chosen].max(initial=-np.inf)
    assert lanes.smallest(integers, first, mask) == labels[chosen].min(initial=2**31 - 1)


@given(st.integers(0, 99), st.integers(0, 8), st.integers(0, lanes.WHOLE_BLOCK), st.integers(0, 3))
def test_counting_down_lanes(seed, first, mask, by):
    countdowns = np.random.default_rng(seed).integers(0, 30, 40, np.int16)
    expected, window = countdowns.copy(), slice(first, first + lanes.BLOCK)
    expected[window] -= by * members(mask, lanes.BLOCK)
    overdue = lanes.count_down(countdowns, first, mask, by)
    assert (members(overdue, lanes.BLOCK) == (expected[window] < 0)).all()
    assert (countdowns == expected).all()
    assert lanes.shortest(countdowns, first) == expected[window].min()


@given(st.integers(0, 64), st.integers(0, 95), st.integers(1, 200), st.integers(1, 2**62))
def test_sets_of_lanes(first, start, length, mask):
    inside = np.isin(first + np.arange(32), range(start, start + length))
    if inside.any():
        assert (members(lanes.within(first, 32, start, start + length), 32) == inside).all()
    assert lanes.last_lane(mask) == mask.bit_length() - 1
