"""The entries of `problems:`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits.authoring.generators import say_if_generator_restarts
from graphbandits.authoring.problem import ProblemFunction, problem_in_file
from graphbandits.common.values import display_name, mapping
from graphbandits.config.own_code import file_fields, swept_parameters
from graphbandits.errors import UserError
from graphbandits.problems.own_problem import Family
from graphbandits.provenance.user_code import HANDED


def parse_problem(entry: Any, folder: Path, root: Path) -> list[Family]:
    """One family of instances for each combination of the parameters that the entry sweeps.

    The entry's paths start from `folder`. Results know a user's file by its path from `root`.
    """
    if not isinstance(entry, dict):
        entry = {"file" if isinstance(entry, str | Path) else "problem": entry}
    options = mapping(entry, ["file", "problem", "name", "label", "depends_on"], others=True)
    name, label = options.pop("name", None), options.pop("label", None)
    if "file" in options:
        function = problem_in_file(folder / str(options.pop("file")), name and str(name))
        fields = file_fields(function.file, options.pop("depends_on", None), folder, root)
    else:
        function, fields = _handed_over(options.pop("problem", None)), {"source": HANDED}
    say_if_generator_restarts(function.name, function.function)
    family = Family(
        _name(name or function.name),
        label="" if name else function.label,
        variable=function.name,
        digest=function.digest,
        loaded=function,
        own_defaults=function.defaults,
        **fields,
    )
    families = [replace(family, parameters=each) for each in swept_parameters(options, function)]
    return [each.labelled(label, among=families) for each in families]


def _handed_over(given: Any) -> ProblemFunction:
    if given is None:
        raise UserError("The entry names no problem. Add `file`, as in {file: family.py}.")
    if not isinstance(given, ProblemFunction):
        raise UserError(f"{given!r} is not a problem. Put @graphbandits.problem above a function.")
    return replace(given)  # a new object, which has yet to look at the function's globals


def _name(given: Any) -> str:
    name = display_name(given)
    if "(" in name:
        raise UserError(
            f"The name '{name}' would be mistaken for one with parameters. Give a plain `name`, "
            "and put what figures should show in `label`."
        )
    return name
