"""Expands one experiment's keys into panels of cells."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import chain, product
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from graphbandits.algorithms import algorithm_of
from graphbandits.common.grouping import grouped
from graphbandits.common.limits import check_size
from graphbandits.common.values import between, boolean, located, mapping, several, whole
from graphbandits.config.algorithms import parse_algorithm
from graphbandits.config.bounds import parse_bounds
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
from graphbandits.results.manifest import Panel
from graphbandits.results.published import Published

if TYPE_CHECKING:
    from graphbandits.theory.own_bounds import OwnBound

Value = TypeVar("Value")

_REQUIRED = {"algorithms": "[ucb-n]", "horizon": "1e4"}
_DEFAULTS = {"setting": "stationary", "seeds": 50}
_PROBLEM_PARTS = ["distributions", "graphs", "rewards"]  # which a user's own problem gives at once
_GRID_KEYS = [
    *_REQUIRED,
    *_DEFAULTS,
    *_PROBLEM_PARTS,
    "problems",
    "epsilons",
    "arms",
    "hidden_graph",
]
_SHOWN_KEYS = ["title", "question", "figure", "bounds", "published"]
KEYS = [*_GRID_KEYS, *_SHOWN_KEYS, "panels", "seed", "seeds_per_job"]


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


@dataclass(frozen=True)
class Experiment:
    name: str
    question: str
    panels: list[Panel]
    seeds_per_job: int
    figure: FigureOptions
    title: str = ""
    bounds: Sequence["OwnBound"] = ()
    published: Published | None = None
    papers_cells: Sequence[Cell] = ()  # those that a paper's own config has too

    @cached_property
    def cells(self) -> list[Cell]:
        """Each cell once, with the most seeds that any panel gives it."""
        repeats = grouped((c for panel in self.panels for c in panel.cells), lambda c: c.digest)
        return [max(same, key=lambda cell: cell.seeds) for same in repeats]

    @property
    def slow_notes(self) -> list[str]:
        """Why some of its algorithms must compute every arm's index in every round."""
        own = [(algorithm_of(c.policy), c) for c in self.cells if c.policy.source]
        notes = (a.why_slow(a.briefing(c.policy.parameters, c.problem)) for a, c in own)
        return list(dict.fromkeys(filter(None, notes)))

    @cached_property
    def first_bound_values(self) -> list[str]:
        """A digest of each own bound on one instance. It changes with whatever the bound reads."""
        return [bound.tried_on(self.cells) for bound in self.bounds]

    def bound_names(self) -> list[str]:
        """The names of the bounds that are about any of its cells."""
        from graphbandits.papers import all_bounds

        bounds: list[Any] = [*all_bounds(), *self.bounds]
        return [bound.name for bound in bounds if any(map(bound.applies, self.cells))]

    @property
    def readings(self) -> list[str]:
        lines = [line for cell in self.cells for line in cell.readings]
        lines += [self.published.reading] if self.published else []
        return list(dict.fromkeys(filter(None, lines)))


def parse_experiment(name: str, entry: Any, context: Context) -> Experiment:
    options = mapping(entry, KEYS)
    with located("seeds_per_job"):
        seeds_per_job = whole(options.get("seeds_per_job", context.seeds_per_job))
    with located("seed"):
        context = replace(context, seed=whole(options.get("seed", context.seed), least=0))
    with located("figure"):
        figure = context.figure.updated(options.get("figure"), context.folder("figure"))
    panels = []
    if options.get("panels") is None:
        groups = grouped(_expand(options, context), lambda cell: cell.problem.distribution.name)
        panels = [Panel("", group) for group in groups]
    else:
        for index, overrides in enumerate(several(options["panels"]), start=1):
            with located(f"panel {index}"):
                own = mapping(overrides, [*_GRID_KEYS, "title"])
                folders = {**context.folders, **dict.fromkeys(own, context.folder("panels"))}
                cells = _expand(options | own, replace(context, folders=folders))
                panels.append(Panel(str(own.get("title") or ""), cells))
                check_size("jobs", sum(len(panel.cells) for panel in panels))
    question = str(options.get("question") or "").strip()
    title = " ".join(str(options.get("title") or "").split())
    experiment = Experiment(name, question, panels, seeds_per_job, figure, title)
    check_names(experiment)
    cells = experiment.cells
    if options.get("bounds") is not None:
        with located("bounds"):
            bounds = parse_bounds(options["bounds"], context.folder("bounds"), cells)
        experiment = replace(experiment, bounds=bounds)
    if options.get("published") is not None:
        from graphbandits.config.published import parse_published  # the readers are slow to import

        with located("published"):
            published = parse_published(
                options["published"], context.folder("published"), name, cells
            )
        experiment = replace(experiment, published=published)
    return experiment


def _expand(options: dict[str, Any], context: Context) -> list[Cell]:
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


def check_names(experiment: Experiment) -> None:
    """Two different things under one name or label would be averaged or drawn as one."""
    meanings: dict[tuple[Any, ...], Any] = {}
    for cell in experiment.cells:
        for what in ("algorithm", "distribution", "graph"):
            # A file's edges are numbered by the distribution that they are joined to.
            part, joined_to = cell.parts[what], cell.keys["distribution"] if what == "graph" else ""
            for key, text in [("name", cell.keys[what]), ("label", part.caption())]:
                if meanings.setdefault((what, key, text, joined_to), part) != part:
                    raise UserError(f"Two {what}s are called '{text}'. Give each its own `{key}`.")
