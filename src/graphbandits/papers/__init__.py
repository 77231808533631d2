"""A folder for each paper, with its citation, bounds, claims and experiments."""

from collections.abc import Mapping
from functools import cache

from graphbandits.common.discovery import modules_in
from graphbandits.theory import general_bounds
from graphbandits.theory.bounds import Bound, bounds_in
from graphbandits.theory.paper import Paper


@cache
def papers() -> list[Paper]:
    return [module.PAPER for module in modules_in(__name__)]


def all_bounds() -> list[Bound]:
    trivial, *others = bounds_in(general_bounds)
    return [trivial, *(bound for paper in papers() for bound in paper.bounds), *others]


@cache
def bounds_by_name() -> Mapping[str, Bound]:
    return {bound.name: bound for bound in all_bounds()}
