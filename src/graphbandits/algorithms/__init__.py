"""The built-in algorithms, which are the files of this folder."""

from functools import cache

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.files import named_in_file
from graphbandits.common.discovery import modules_in
from graphbandits.common.values import spelling
from graphbandits.errors import UserError, suggest
from graphbandits.problems.cell import Policy


@cache
def built_in() -> dict[str, Algorithm]:
    values = [value for module in modules_in(__name__) for value in vars(module).values()]
    return {value.name: value for value in values if isinstance(value, Algorithm)}


def named(name: str) -> Algorithm:
    """A built-in algorithm."""
    if found := built_in().get(spelling(name)):
        return found
    alone = {spelling(each.label_alone): each for each in built_in().values() if each.label_alone}
    if found := alone.get(spelling(name)):
        fix = f"{found.label_alone} is '{found.name}' with `side_observations: false`."
    else:
        fix = suggest(name, sorted(built_in()))
    raise UserError(f"There is no algorithm '{name}'. {fix}")


def algorithm_of(policy: Policy) -> Algorithm:
    """A policy that was read from stored results has its file executed for this."""
    if policy.loaded is not None:
        return policy.loaded
    if policy.file is None:
        return named(policy.variable)
    return named_in_file(policy.file, policy.variable)
