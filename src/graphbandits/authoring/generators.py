"""Notices a random generator that is made outside a run, and so restarts with every run."""

import random
from types import FunctionType
from typing import Any

import numpy as np

from graphbandits.compiling.frozen import frozen
from graphbandits.errors import say_once
from graphbandits.provenance.modules import is_own

_GENERATORS = np.random.Generator, np.random.RandomState, random.Random


def say_if_generator_restarts(name: str, python: Any) -> None:
    """Of a class or a function. In a loop of the user's own, the generator would not restart."""
    classes = getattr(python, "__mro__", ())
    members = [value for each in classes for value in vars(each).values()] or [python]
    functions = [member for member in members if isinstance(member, FunctionType)]
    own = [function for function in functions if is_own(function.__code__.co_filename)]
    reached = members + [value for function in own for value in frozen(function).objects]
    if any(isinstance(value, _GENERATORS) for value in reached):
        say_once(
            f"Warning: {name} uses a random generator that is made outside its runs. "
            "Every run starts from the same state, so all seeds get the same draws from it, and "
            "the mean and its interval hold only for those draws. Draw from the argument `rng`, "
            "or from `np.random`, which differ for each seed."
        )
