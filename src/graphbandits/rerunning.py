"""`graphbandits.rerun`: a stored experiment played again from Python, at another size."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits.algorithms import algorithm_of
from graphbandits.common.values import located, several, whole
from graphbandits.comparing import ComparedResults, play_experiment, with_lists
from graphbandits.config.algorithms import parse_algorithm
from graphbandits.config.experiment import Experiment, check_names
from graphbandits.config.problems import check_fit, make_problem
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell, Policy
from graphbandits.problems.problem import Problem
from graphbandits.provenance.job import Job
from graphbandits.results.manifest import Manifest, Panel
from graphbandits.results.sizes import has_free_arms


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
    problems = _resized([cell.problem for cell in manifest.cells], given["horizon"], given["arms"])
    policies = {cell.policy: _with_code(cell, manifest) for cell in manifest.cells}
    with located("add"):
        entries = [] if add is None else several(with_lists(add))
        added = [policy for entry in entries for policy in parse_algorithm(entry, Path(), Path())]
    panels = []
    for panel in manifest.panels:
        cells = [
            Cell(policies[c.policy], problems[c.problem], c.master_seed, given["seeds"] or c.seeds)
            for c in panel.cells
        ]
        cells += [replace(cell, policy=policy) for policy in added for cell in cells]
        for cell in cells:
            check_fit(algorithm_of(cell.policy), cell.policy.parameters, cell.problem, False)
        panels.append(Panel("", list(dict.fromkeys(cells))))
    # A title of the user's might state the sizes that have changed.
    options = replace(manifest.display.figure, algorithms=(), bounds=(), title=None, height=None)
    experiment = Experiment(manifest.name, manifest.question, panels, 1, options)
    check_names(experiment)
    return play_experiment(experiment, cores, progress, manifest.display.looks)


def _resized(
    problems: list[Problem], horizon: int | None, arms: int | None
) -> dict[Problem, Problem]:
    longest = max(problem.horizon for problem in problems)
    most = max(problem.arms for problem in problems)
    resized = {}
    for problem in problems:
        rounds = max(problem.horizon * (horizon or longest) // longest, 1)
        if arms or problem.ballooning:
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


def _with_code(cell: Cell, manifest: Manifest) -> Policy:
    """Load a user's algorithm as its file is now: beside the results, or else where it was run."""
    policy, results = cell.policy, manifest.results
    if not policy.source:
        return policy
    places = [results.parent / policy.source]
    with suppress(UserError):  # an archive has no plans
        planned = Job.read(results, results / manifest.files[cell][0])
        places.append(Path(planned.user_files[policy.source]))
    found = [replace(policy, file=place) for place in places if place.is_file()]
    if not found:
        raise UserError(f"The file of {policy.name} is not found. Put it at {places[0]}.")
    loaded = [replace(each, loaded=algorithm_of(each)) for each in found]
    return next((each for each in loaded if each.loaded.digest == policy.digest), loaded[-1])
