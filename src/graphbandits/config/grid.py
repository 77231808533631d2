"""Expands one experiment's settings into panels of cells."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any, TypeVar

from graphbandits import catalogue
from graphbandits.cells import Cell
from graphbandits.config.algorithms import parse_algorithm
from graphbandits.config.distributions import parse_distribution
from graphbandits.config.graphs import parse_graph
from graphbandits.config.problems import check_fit, make_problem
from graphbandits.config.values import between, located, mapping, one_of, several, whole
from graphbandits.engine.rewards import MODELS
from graphbandits.errors import UserError
from graphbandits.grouping import grouped
from graphbandits.limits import check_size

Value = TypeVar("Value")

_REQUIRED = {"algorithms": "[ucb-n]", "distributions": "[uniform]", "horizon": "1e4"}
_DEFAULTS = {"setting": "stationary", "graphs": "similarity", "seeds": 50}
_GRID_KEYS = [*_REQUIRED, *_DEFAULTS, "epsilons", "rewards", "arms"]


@dataclass(frozen=True)
class Panel:
    title: str  # the user's, to stand before the settings
    cells: list[Cell]
    seeds: int


@dataclass(frozen=True)
class Experiment:
    name: str
    question: str
    panels: list[Panel]
    seeds_per_job: int

    def seeds_by_cell(self) -> dict[str, tuple[Cell, int]]:
        """Each cell once, by its folder, with the most seeds that any panel gives it."""
        found: dict[str, tuple[Cell, int]] = {}
        for panel in self.panels:
            for cell in panel.cells:
                found[cell.folder] = cell, max(panel.seeds, found.get(cell.folder, (cell, 0))[1])
        return found


def parse_experiment(
    name: str, entry: Any, folder: Path, seed: int, seeds_per_job: int
) -> Experiment:
    settings = mapping(entry, [*_GRID_KEYS, "panels", "question", "seeds_per_job"])
    with located("seeds_per_job"):
        seeds_per_job = whole(settings.get("seeds_per_job", seeds_per_job))
    panels = []
    if settings.get("panels") is None:
        cells, seeds = _expand(settings, folder, seed)
        groups = grouped(cells, lambda cell: cell.problem.distribution.name)
        panels = [Panel("", group, seeds) for group in groups]
    else:
        for index, overrides in enumerate(several(settings["panels"]), start=1):
            with located(f"panel {index}"):
                merged = settings | mapping(overrides, [*_GRID_KEYS, "title"])
                panels.append(Panel(str(merged.get("title") or ""), *_expand(merged, folder, seed)))
    experiment = Experiment(name, str(settings.get("question") or ""), panels, seeds_per_job)
    _check_names(experiment)
    return experiment


def _expand(settings: dict[str, Any], folder: Path, seed: int) -> tuple[list[Cell], int]:
    settings = _DEFAULTS | {key: value for key, value in settings.items() if value is not None}
    for key, example in _REQUIRED.items():
        if key not in settings:
            raise UserError(f"`{key}` is missing. Add `{key}: {example}`, say.")

    def read(key: str, parse: Callable[[Any], Value]) -> list[Value]:
        with located(key):
            return [parse(value) for value in several(settings[key])] if key in settings else []

    with located("setting"):
        setting = one_of(settings["setting"], ["stationary", "ballooning"], "setting")
    with located("seeds"):
        seeds = whole(settings["seeds"])
        check_size("seeds", seeds)
    algorithms = [
        a for swept in read("algorithms", lambda e: parse_algorithm(e, folder)) for a in swept
    ]
    graphs = [
        graph for swept in read("graphs", lambda e: parse_graph(e, folder)) for graph in swept
    ]
    distributions = read("distributions", lambda entry: parse_distribution(entry, folder))
    rewards = read("rewards", lambda value: one_of(value, MODELS, "reward model"))
    epsilons = read("epsilons", lambda value: between(value, 0))
    arms, horizons = read("arms", whole), read("horizon", whole)
    if arms and setting == "ballooning":
        raise UserError(
            f"arms: {arms[0]} is not used, as one arm arrives each round. Leave it out."
        )

    axes: list[Any] = [distributions, rewards, graphs, epsilons, arms, horizons]
    check_size("jobs", len(algorithms) * math.prod(len(axis) or 1 for axis in axes))
    problems = [
        make_problem(setting, *point) for point in product(*(axis or [None] for axis in axes))
    ]
    if unused := set(arms) - {problem.arms for problem in problems}:
        raise UserError(
            f"arms: {unused.pop()} is not used, as the means are listed: there are "
            f"{problems[0].arms:,} of them. Leave `arms` out."
        )
    cells = {}
    for choice in algorithms:
        algorithm = catalogue.chosen(choice)
        for problem in problems:
            check_fit(algorithm, problem)
            cell = Cell(choice, algorithm.digest, problem, seed)
            cells[cell.folder] = cell  # an axis that a cell does not use gives it more than once
    return list(cells.values()), seeds


def _check_names(experiment: Experiment) -> None:
    """Two different things under one name would be averaged or drawn as one."""
    meanings: dict[tuple[str, ...], Any] = {}
    for cell, _ in experiment.seeds_by_cell().values():
        described, keys = cell.describe(), cell.keys
        described["algorithm"] |= {"digest": cell.algorithm_digest}
        for what in ("algorithm", "distribution", "graph"):
            # A file's edges are numbered by the distribution that they are joined to.
            context = keys["distribution"] if what == "graph" else ""
            if meanings.setdefault((what, keys[what], context), described[what]) != described[what]:
                raise UserError(f"Two {what}s are called '{keys[what]}'. Give each its own `name`.")
