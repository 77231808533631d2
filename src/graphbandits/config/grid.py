"""Expands the keys of an experiment, or of one of its panels, into cells."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import chain, product
from pathlib import Path
from typing import Any, TypeVar

from graphbandits.common.limits import check_size
from graphbandits.common.values import between, boolean, located, mapping, several, whole
from graphbandits.config.algorithms import parse_algorithm
from graphbandits.config.fit import check_fit
from graphbandits.config.problems import parse_problem
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.graphs import parse_graph
from graphbandits.problems.making import make_problem
from graphbandits.problems.means import Distribution, parse_distribution
from graphbandits.problems.own_problem import Family
from graphbandits.problems.problem import Problem
from graphbandits.problems.rewards import RewardModel, parse_rewards
from graphbandits.problems.settings import Setting, parse_setting
from graphbandits.results.display import FigureOptions

Value = TypeVar("Value")

_REQUIRED = {"algorithms": "[ucb-n]", "horizon": "1e4"}
_DEFAULTS = {"setting": "stationary", "seeds": 50}
_PROBLEM_PARTS = ["distributions", "graphs", "rewards"]  # which a user's own problem gives at once
GRID_KEYS = [
    *_REQUIRED,
    *_DEFAULTS,
    *_PROBLEM_PARTS,
    "problems",
    "epsilons",
    "arms",
    "hidden_graph",
]


@dataclass(frozen=True)
class Context:
    """What an experiment takes from the study around it."""

    folders: Mapping[str, Path] = field(default_factory=dict)  # of the config that gave each key
    root: Path = Path()  # the folder of the study's first config
    seed: int = 0
    seeds_per_job: int = 25
    figure: FigureOptions = field(default_factory=FigureOptions)

    def folder(self, key: str) -> Path:
        """Where the paths under this key start."""
        return self.folders.get(key, Path())


def expand(options: dict[str, Any], context: Context) -> list[Cell]:
    """Make a cell of every combination of the lists under these keys."""
    options = _DEFAULTS | {key: value for key, value in options.items() if value is not None}
    for key, example in _REQUIRED.items():
        if key not in options:
            raise UserError(f"`{key}` is missing. Add `{key}: {example}`, say.")
    with located("seeds"):
        seeds = whole(options["seeds"])
        check_size("seeds", seeds)
    parse = partial(parse_algorithm, folder=context.folder("algorithms"), root=context.root)
    policies = _joined(options, "algorithms", parse)
    problems = _problems(options, context, len(policies))
    with located("hidden_graph"):
        hidden_graph = boolean(options.get("hidden_graph", False))
    cells = [
        Cell(policy, problem, context.seed, seeds) for policy in policies for problem in problems
    ]
    check_fit(cells, hidden_graph)
    # An axis that a cell does not use, such as ε on a star, gives that cell more than once.
    return list({cell.digest: cell for cell in cells}.values())


def _problems(options: dict[str, Any], context: Context, policies: int) -> list[Problem]:
    settings = _joined(options, "setting", parse_setting)
    if "problems" in options:
        kinds, make = [_families(options, context)], partial(_own_problem, master_seed=context.seed)
    else:
        kinds, make = _parts(options, context), _built_in_problem  # type: ignore[assignment]
    epsilons = _each(options, "epsilons", lambda value: between(value, 0))
    arms, horizons = _each(options, "arms", whole), _each(options, "horizon", whole)
    if arms and all(setting.ballooning for setting in settings):
        raise UserError(f"arms: {arms[0]} is not used, as the arms arrive over time. Leave it out.")

    given: list[Any] = [settings, *kinds, epsilons, arms, horizons]
    axes = [axis or [None] for axis in given]
    check_size("jobs", policies * math.prod(map(len, axes)))
    problems = [make(*values) for values in product(*axes)]
    if unused := set(arms) - {problem.arms for problem in problems}:
        raise UserError(
            f"arms: {unused.pop()} is not used, as the means are listed: there are "
            f"{problems[0].arms:,} of them. Leave `arms` out."
        )
    return problems


def _parts(options: dict[str, Any], context: Context) -> list[list[Any]]:
    """Parse the distributions, the reward models and the graphs."""
    if "distributions" not in options:
        raise UserError(
            "`distributions` is missing. Add `distributions: [uniform]`, say, or name your own "
            "`problems`."
        )
    parse = partial(parse_graph, folder=context.folder("graphs"))
    graphs = _joined({"graphs": "similarity"} | options, "graphs", parse)
    parse_means = partial(_distribution, folder=context.folder("distributions"))
    distributions = _joined(options, "distributions", parse_means)
    return [distributions, _joined(options, "rewards", parse_rewards), graphs]


def _built_in_problem(
    setting: Setting,
    means: tuple[Distribution, RewardModel | None],
    rewards: RewardModel | None,
    *rest: Any,
) -> Problem:
    distribution, own_rewards = means
    return make_problem(setting, distribution, own_rewards or rewards, *rest)


def _families(options: dict[str, Any], context: Context) -> list[Family]:
    for key in _PROBLEM_PARTS:
        if key in options:
            raise UserError(
                f"`{key}` does not go with `problems`, whose functions give the means, the graph "
                "and the rewards. Leave one out, or give each a panel of its own."
            )
    parse = partial(parse_problem, folder=context.folder("problems"), root=context.root)
    return _joined(options, "problems", parse)


def _own_problem(
    setting: Setting,
    family: Family,
    epsilon: float | None,
    arms: int | None,
    horizon: int,
    master_seed: int,
) -> Problem:
    with located("problems"):
        return family.make_problem(setting, epsilon, arms, horizon, master_seed)


def _each(options: dict[str, Any], key: str, parse: Callable[[Any], Value]) -> list[Value]:
    """The parsed entries of a key, which may be absent."""
    with located(key):
        return [parse(entry) for entry in several(options[key])] if key in options else []


def _joined(options: dict[str, Any], key: str, parse: Callable[[Any], Any]) -> list[Any]:
    """Likewise, where one entry may sweep parameters and so stand for many."""
    total = 0

    def counted(entry: Any) -> Any:
        nonlocal total
        parsed = parse(entry)
        total += len(parsed)
        check_size("jobs", total)
        return parsed

    return list(chain.from_iterable(_each(options, key, counted)))


def _distribution(entry: Any, folder: Path) -> list[tuple[Distribution, RewardModel | None]]:
    """A distribution, with each reward model that its entry names."""
    entry = entry if isinstance(entry, dict) else {"name": entry}
    options = mapping(entry, ["rewards", "label"], others=True)
    rewards, label = options.pop("rewards", None), options.pop("label", None)
    distribution = parse_distribution(options, folder).labelled(label, among=[])
    models: list[Any] = (
        [None] if rewards is None else _joined({"rewards": rewards}, "rewards", parse_rewards)
    )
    return [(distribution, model) for model in models]
