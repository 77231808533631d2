"""Random numbers from NumPy's own C functions, since Numba's copies take seconds to compile.

Each takes the address of a generator's state, which `address_of` gives.
"""

import ctypes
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
chi_squared: Any = types.ExternalFunction("random_chisquare", float64(int64, float64))
beta: Any = types.ExternalFunction("random_beta", float64(int64, float64, float64))
binomial: Any = types.ExternalFunction("random_binomial", int64(int64, float64, int64, types.uintp))

# A generator's attribute `ctypes` has the address too, but takes longer than a short run to make.
_capsule_pointer = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.py_object, ctypes.c_char_p)(
    ("PyCapsule_GetPointer", ctypes.pythonapi)
)


def address_of(stream: np.random.Generator) -> int:
    """The caller must keep the generator for as long as the address is used."""
    return int(_capsule_pointer(stream.bit_generator.capsule, b"BitGenerator"))
