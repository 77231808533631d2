"""The arrays in NumPy's and MATLAB's files."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from graphbandits.inputs.sources import Source, refused_as

ARRAYS = (".npy", ".npz", ".mat")


def arrays_in(source: Source) -> dict[str, Any]:
    """Return the file's dense and sparse arrays by name."""
    with refused_as(f"a {source.suffix} file"):
        arrays = _of_matlab(source) if source.suffix == ".mat" else _of_numpy(source)
        for array in arrays.values():
            if hasattr(array, "check_format"):  # an index out of range would crash SciPy
                array.check_format(full_check=True)
        return arrays


def _of_numpy(source: Source) -> dict[str, Any]:
    stored = np.load(source.stream)
    if isinstance(stored, np.ndarray):
        return {"array": stored}
    from scipy import sparse

    if {"format", "shape", "data"} <= set(stored):
        return {"array": sparse.load_npz(source.stream)}
    arrays = {}
    for name in stored:
        with suppress(ValueError):  # an array of Python objects, which could run any code
            arrays[name] = stored[name]
    # Many collections of graphs store a CSR matrix as adj_data, adj_indices and so on.
    for prefix in [name.removesuffix("indptr") for name in arrays if name.endswith("indptr")]:
        *parts, shape = (arrays.pop(prefix + end) for end in ("data", "indices", "indptr", "shape"))
        arrays[prefix.rstrip("_.") or "array"] = sparse.csr_array(tuple(parts), tuple(shape))
    return arrays


def _of_matlab(source: Source) -> dict[str, Any]:
    from scipy.io import loadmat

    return dict(_variables(loadmat(source.stream, simplify_cells=True)))


def _variables(struct: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif getattr(value, "ndim", 0) and value.dtype.kind in "biuf" and name[:2] != "__":
            yield prefix + name, value
