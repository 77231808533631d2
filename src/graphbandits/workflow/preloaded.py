"""What the fork server imports, once for all jobs."""

import gc
import importlib
import warnings

_MODULES = [
    "graphbandits.workflow.steps",
    "graphbandits.simulation.run_file",
    "graphbandits.verbs",
    "graphbandits.theory.evaluation",
    "graphbandits.reporting.page",
    "graphbandits.figures.pages",
    "graphbandits.figures.saving",
    "matplotlib.backends.backend_agg",
    "pyarrow.dataset",
    "pyarrow.parquet",
]

warnings.filterwarnings("ignore", "This process")  # has a thread, PyArrow's, that can be forked
gc.disable()
for name in _MODULES:
    importlib.import_module(name)
importlib.import_module("numba").njit(lambda: None)()  # it sets itself up at its first compile
gc.freeze()
gc.enable()
