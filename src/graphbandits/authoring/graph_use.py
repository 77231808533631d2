"""Finds whether a compiled algorithm asks about the graph, from its text and its helpers'."""

import ast
import inspect
import textwrap
from collections.abc import Iterator
from contextlib import suppress
from types import FunctionType
from typing import Any

from graphbandits.compiling.frozen import frozen
from graphbandits.engine import graph_verbs, verbs

_NEAR = (verbs.highest_upper, verbs.highest_lower)


def graph_use(function: FunctionType) -> str:
    """Describe the first way in which the function does, or return "" if it does not."""
    reached = frozen(function).functions
    for each in reached:
        if each.__module__ == graph_verbs.__name__:
            return f"the verb `{each.__name__}`"
    for each in reached:
        if not each.__module__.startswith("graphbandits.engine") and any(_near_calls(each)):
            return "the argument `near`"
    return ""


def _near_calls(function: FunctionType) -> Iterator[ast.Call]:
    with suppress(OSError):  # code that was typed at a prompt has no text
        tree = ast.parse(textwrap.dedent(inspect.getsource(function)))
        for call in (node for node in ast.walk(tree) if isinstance(node, ast.Call)):
            first, *attributes = ast.unparse(call.func).split(".")
            callee: Any = function.__globals__.get(first)
            for name in attributes:
                callee = getattr(callee, name, None)
            if any(callee is verb for verb in _NEAR) and len(call.args + call.keywords) > 2:
                yield call
