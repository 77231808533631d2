"""One experiment of a config: its panels of cells, and what is shown beside them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from graphbandits.algorithms import algorithm_of
from graphbandits.common.grouping import grouped
from graphbandits.common.limits import check_size
from graphbandits.common.values import located, mapping, several, whole
from graphbandits.config.bounds import parse_bounds
from graphbandits.config.grid import GRID_KEYS, Context, expand
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.results.display import FigureOptions
from graphbandits.results.manifest import Panel
from graphbandits.results.published import Published

if TYPE_CHECKING:
    from graphbandits.theory.own_bounds import OwnBound

_SHOWN_KEYS = ["title", "question", "figure", "bounds", "published"]
KEYS = [*GRID_KEYS, *_SHOWN_KEYS, "panels", "seed", "seeds_per_job"]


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
        groups = grouped(expand(options, context), lambda cell: cell.problem.distribution.name)
        panels = [Panel("", group) for group in groups]
    else:
        for index, overrides in enumerate(several(options["panels"]), start=1):
            with located(f"panel {index}"):
                own = mapping(overrides, [*GRID_KEYS, "title"])
                folders = {**context.folders, **dict.fromkeys(own, context.folder("panels"))}
                cells = expand(options | own, replace(context, folders=folders))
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
