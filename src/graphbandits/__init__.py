"""Bandits with graph feedback: a simulator, and the results of its workflow."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from graphbandits.authoring.own_instances import Instance
    from graphbandits.authoring.problem import problem
    from graphbandits.common.digests import SNAKEFILE
    from graphbandits.comparing import compare
    from graphbandits.errors import UserError
    from graphbandits.inspecting import instance
    from graphbandits.loading import load
    from graphbandits.papers.lykouris2020.layering import layers
    from graphbandits.plotting import palette, plot
    from graphbandits.rerunning import rerun
    from graphbandits.simulating import repeat, similarity_graph, simulate
    from graphbandits.theory.own_bounds import bound

__all__ = [
    "SNAKEFILE",
    "Instance",
    "UserError",
    "bound",
    "compare",
    "instance",
    "layers",
    "load",
    "palette",
    "plot",
    "problem",
    "repeat",
    "rerun",
    "similarity_graph",
    "simulate",
]

# Imported on first use, so that a job loads only the libraries that it needs.
_HOMES = {
    "Instance": "authoring.own_instances",
    "SNAKEFILE": "common.digests",
    "UserError": "errors",
    "bound": "theory.own_bounds",
    "compare": "comparing",
    "instance": "inspecting",
    "layers": "papers.lykouris2020.layering",
    "load": "loading",
    "palette": "plotting",
    "plot": "plotting",
    "problem": "authoring.problem",
    "repeat": "simulating",
    "rerun": "rerunning",
    "similarity_graph": "simulating",
    "simulate": "simulating",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'graphbandits' has no attribute '{name}'")
    return getattr(import_module(f"graphbandits.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
