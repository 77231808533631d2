"""`graphbandits.rerun`: a stored experiment played again from Python, at another size."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits.common.values import located, several, whole, with_lists
from graphbandits.comparing import ComparedResults, play_experiment
from graphbandits.config.algorithms import parse_algorithm
from graphbandits.config.experiment import Experiment, check_names
from graphbandits.config.fit import check_fit
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.making import make_problem
from graphbandits.problems.parts import CodePart
from graphbandits.problems.problem import Problem
from graphbandits.provenance.job import Job
from graphbandits.results.manifest import Manifest, Panel
from graphbandits.results.sizes import has_free_arms
from graphbandits.simulation.run_file import loaded


def rerun(
    folder: str | Path,
    *,
    horizon: float | None = None,
    arms: float | None = None,
    seeds: int | None = None,
    add: Any = None,
    cores: int | None = None,
    progress: bool = True,
) -> ComparedResults:
    """Play a stored experiment's own algorithms on its own problems, and store nothing.

    Args:
        folder: the experiment's folder, such as "results/figure3".
        horizon: the number of rounds. If several are swept, they keep their proportions to this
            longest one.
        arms: likewise the number of arms, if every problem leaves that free.
        seeds: the number of runs of each algorithm on each problem.
        add: further algorithms to play on every problem, as `graphbandits.compare` takes them.
        cores: as for `graphbandits.compare`.
        progress: as for `graphbandits.compare`.

    Returns:
        What `graphbandits.compare` returns. With no changes, its runs are the stored ones.
    """
    manifest = Manifest.read(Path(folder))
    sizes = {"horizon": horizon, "arms": arms, "seeds": seeds}
    given = {}
    for name, value in sizes.items():
        with located(name):
            given[name] = None if value is None else whole(value)
    if given["arms"] and not has_free_arms(manifest.cells):
        raise UserError("arms: this experiment's means, graph or arrivals set their number.")
    own = {part: cell for cell in manifest.cells for part in cell.own_code.values()}
    code = {part: _with_code(part, cell, manifest) for part, cell in own.items()}
    problems = _resized(manifest.cells, code, given["horizon"], given["arms"])
    with located("add"):
        entries = [] if add is None else several(with_lists(add))
        added = [policy for entry in entries for policy in parse_algorithm(entry, Path(), Path())]
    panels = []
    for panel in manifest.panels:
        cells = [
            Cell(
                code.get(c.policy, c.policy),
                problems[c.problem],
                c.master_seed,
                given["seeds"] or c.seeds,
            )
            for c in panel.cells
        ]
        cells += [replace(cell, policy=policy) for policy in added for cell in cells]
        check_fit(cells)
        panels.append(Panel("", list(dict.fromkeys(cells))))
    # A title of the user's might state the sizes that have changed.
    options = replace(manifest.display.figure, algorithms=(), bounds=(), title=None, height=None)
    experiment = Experiment(manifest.name, manifest.question, panels, 1, options)
    check_names(experiment)
    return play_experiment(experiment, cores, progress, manifest.display.looks)


def _resized(
    cells: list[Cell], code: dict[Any, Any], horizon: int | None, arms: int | None
) -> dict[Problem, Problem]:
    """`code` has each of the user's own problems with its file loaded."""
    problems = {cell.problem: cell.master_seed for cell in cells}
    longest = max(problem.horizon for problem in problems)
    most = max(problem.arms for problem in problems)
    resized = {}
    for problem, master_seed in problems.items():
        rounds = max(problem.horizon * (horizon or longest) // longest, 1)
        if problem.is_own:
            sizes = problem.epsilon, None if problem.arms_follow else problem.arms, rounds
            family = code[problem.distribution]
            resized[problem] = family.make_problem(problem.setting, *sizes, master_seed)
        elif arms or problem.ballooning:
            resized[problem] = make_problem(
                problem.setting,
                problem.distribution,
                problem.rewards,
                problem.graph,
                problem.epsilon,
                arms=max(problem.arms * (arms or most) // most, 1),
                horizon=rounds,
            )
        else:
            resized[problem] = replace(problem, horizon=rounds)
    return resized


def _with_code(part: CodePart, cell: Cell, manifest: Manifest) -> Any:
    """Load a user's code as its file is now: beside the results, or else where it was run."""
    results = manifest.results
    places = [results.parent / part.source]
    with suppress(UserError):  # an archive has no plans
        planned = Job.read(results, results / manifest.files[cell][0])
        places.append(Path(planned.user_files[part.source]))
    found = [loaded(replace(part, file=place)) for place in places if place.is_file()]
    if not found:
        raise UserError(f"The file of {part.name} is not found. Put it at {places[0]}.")
    return next((each for each in found if each.loaded.digest == part.digest), found[-1])
