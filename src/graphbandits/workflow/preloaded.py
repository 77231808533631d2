"""What the fork server imports, once for all jobs."""

import gc
import importlib
import sys
import warnings

_MODULES = [
    "graphbandits.workflow.steps",
    "graphbandits.simulation.run_file",
    "graphbandits.verbs",
    "graphbandits.theory.evaluation",
    "graphbandits.reporting.page",
    "graphbandits.reporting.notebooks",
    "graphbandits.figures.pages",
    "graphbandits.figures.saving",
    "matplotlib.backends.backend_agg",
    "pyarrow.dataset",
    "pyarrow.parquet",
]

warnings.filterwarnings("ignore", "This process")  # has a thread, PyArrow's, that can be forked
# jsonschema does without this checker of URLs, which takes a second to import. No job needs it.
sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
gc.disable()
for name in _MODULES:
    importlib.import_module(name)
importlib.import_module("numba").njit(lambda: None)()  # it sets itself up at its first compile
gc.freeze()
gc.enable()
