"""The parts of Numba that are not public still do what the engine needs of them."""

import numba
import numpy as np
import pytest

from graphbandits.common.digests import PACKAGE
from graphbandits.compiling.decorators import hot, routine
from graphbandits.compiling.numba_internals import dispatchers
from graphbandits.compiling.numba_internals.integers import NeedsPython, PythonIntegers
from graphbandits.engine.tree import new_tree, tree_storage


def test_struct_fields_work_without_reference_counts():
    def inner(tree):
        tree.start = 7
        tree.ceilings[1] = 2.5
        return tree.start + tree.ceilings[1]

    inner.__module__ = new_tree.__module__  # the fields are the engine's alone
    inner = numba.njit(**dispatchers.NO_REFERENCE_COUNTS)(inner)
    assert inner(new_tree(tree_storage(3, 1), 0)) == 9.5
    assert "NRT_incref" not in inner.inspect_llvm(inner.signatures[0])


def test_checks_can_be_turned_on_just_before_compiling():
    function = numba.njit(lambda: np.ones(2)[np.ones(2, np.int64).sum()])
    with dispatchers.before_each_compile(dispatchers.check_bounds), pytest.raises(IndexError):
        function()


def test_a_copy_keeps_declared_signatures():
    original = numba.njit("int64(float64)")(lambda x: x)
    copy = dispatchers.like(original, original.py_func)
    dispatchers.copy_signatures(original, copy)
    assert isinstance(copy, dispatchers.Dispatcher) and copy(2.5) == 2


def test_a_compiler_with_checked_integers_can_be_chosen():
    function = numba.njit(lambda n, power: (n**-1, n**power))
    dispatchers.use_compiler(function, PythonIntegers)
    assert function(4, 2) == (0.25, 16)
    with pytest.raises(NeedsPython):
        function(4, 32)


def test_calls_can_be_handed_to_a_function_that_is_compiled_already():
    first, second = numba.njit(lambda: 1), numba.njit(lambda: 2)
    dispatchers.hand_calls_to(second, lambda: first)
    assert second() == 1 and not second.signatures


def test_one_version_of_an_embedded_function_serves_all_integers_and_python_can_call_it():
    inner = hot(lambda x: x + 1)
    assert numba.njit(lambda: inner(1) + inner(np.int32(2)))() == 5
    (code,) = inner.inspect_llvm().values()
    assert "cpython" not in code and "cfunc" not in code
    assert inner(3) == 4


def test_a_routine_is_compiled_when_it_is_reached_and_its_errors_come_through():
    def halved(x: int) -> float:
        if x < 0:
            raise ValueError("negative")
        return x / 2

    def broken(x: int) -> float:
        return x.no_such_thing

    routine(halved), routine(broken)
    outer = numba.njit(nogil=True)(lambda x: broken(x) if x == 7 else halved(x))
    assert outer(3) == 1.5
    with pytest.raises(ValueError, match="negative"):
        outer(-1)
    with pytest.raises(numba.TypingError, match="no_such_thing"):
        outer(7)


def test_they_are_used_in_one_folder():
    for file in PACKAGE.rglob("*.py"):
        text = file.read_text(encoding="utf-8")
        uses = [
            word
            for word in ("numba.core", "numba.cpython", "_nrt", "targetoptions")
            if word in text
        ]
        assert not uses or file.parent.name == "numba_internals", file
        if "from snakemake" in text:
            assert file.name.startswith("snakemake_"), file
