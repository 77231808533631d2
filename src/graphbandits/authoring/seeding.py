"""Seeds the global generators, so that a user's code that calls `np.random` or `random` repeats."""

import random
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from graphbandits.compiling.decorators import unchecked
from graphbandits.problems.instance import Seed
from graphbandits.provenance.user_code import ONE_AT_A_TIME


@contextmanager
def global_generators_seeded(seed: Seed, purpose: str = "globals") -> Iterator[None]:
    """For plain Python. The caller's generators are put back afterwards."""
    with ONE_AT_A_TIME:
        numpy_state, python_state = np.random.get_state(), random.getstate()
        number = seed_compiled_code(seed, purpose)
        np.random.seed(number)
        random.seed(number ^ 1)
        try:
            yield
        finally:
            np.random.set_state(numpy_state)
            random.setstate(python_state)


def seed_compiled_code(seed: Seed, purpose: str = "globals") -> int:
    """Seed the two generators that Numba has for this thread, and return the number for that."""
    number = int(seed.stream(purpose).integers(2**32))
    _seed_numba(number)
    return number


@unchecked
def _seed_numba(number: int) -> None:
    np.random.seed(number)
    random.seed(number ^ 1)
