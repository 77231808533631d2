"""Random numbers from NumPy's own C functions, since Numba's copies take seconds to compile.

Each takes the address of a generator's state, which `address_of` gives.
"""

from typing import Any

import numpy as np
from llvmlite import binding
from numba import float64, int64, types

# NumPy's manual on extending `numpy.random` loads them from this same file.
binding.load_library_permanently(np.random._generator.__file__)

BINOMIAL_SCRATCH = 32  # 8-byte words, in which `binomial` keeps its last set-up

uniform: Any = types.ExternalFunction("random_standard_uniform", float64(int64))
normal: Any = types.ExternalFunction("random_standard_normal", float64(int64))
exponential: Any = types.ExternalFunction("random_standard_exponential", float64(int64))
beta: Any = types.ExternalFunction("random_beta", float64(int64, float64, float64))
binomial: Any = types.ExternalFunction("random_binomial", int64(int64, float64, int64, types.uintp))


def address_of(stream: np.random.Generator) -> int:
    """The caller must keep the generator for as long as the address is used."""
    return int(stream.bit_generator.ctypes.bit_generator.value)
