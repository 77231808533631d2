"""The parts of Numba that are not public still do what the engine needs of them."""

import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from graphbandits.common.digests import PACKAGE
from graphbandits.compiling.numba_internals import dispatchers, lanes
from graphbandits.engine.tree import new_tree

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


def test_struct_fields_work_without_reference_counts():
    @numba.njit(**dispatchers.NO_REFERENCE_COUNTS)
    def inner(tree):
        tree.leader = 7
        tree.ceilings[1] = 2.5
        return tree.leader + tree.ceilings[1]

    assert numba.njit(lambda: inner(new_tree(3)))() == 9.5
    assert "NRT_incref" not in inner.inspect_llvm(inner.signatures[0])


def test_a_function_is_cached_where_we_say(tmp_path):
    function = numba.njit(lambda: 1)
    dispatchers.cache_in(function, tmp_path)
    function()
    assert {file.suffix for file in tmp_path.rglob("*.*")} == {".nbi", ".nbc"}


def test_checks_can_be_turned_on_just_before_compiling():
    function = numba.njit(lambda: np.ones(2)[np.ones(2, np.int64).sum()])
    with dispatchers.before_each_compile(dispatchers.check_bounds), pytest.raises(IndexError):
        function()


def test_a_copy_keeps_declared_signatures():
    original = numba.njit("int64(float64)")(lambda x: x)
    copy = dispatchers.like(original, original.py_func)
    dispatchers.copy_signatures(original, copy)
    assert isinstance(copy, dispatchers.Dispatcher) and copy(2.5) == 2


def test_they_are_used_in_one_folder():
    for file in PACKAGE.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        uses = [
            word
            for word in ("numba.core", "numba.cpython", "_nrt", "targetoptions")
            if word in text
        ]
        assert not uses or file.parent.name == "numba_internals", file
        assert "from snakemake" not in text or file.name == "snakemake_link.py", file
