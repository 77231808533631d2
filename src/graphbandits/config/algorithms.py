"""The entries of `algorithms:`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits import algorithms
from graphbandits.common.text import parse_label
from graphbandits.common.values import (
    display_name,
    located,
    mapping,
    number_or_boolean,
    several,
    swept,
)
from graphbandits.engine.algorithm import Algorithm
from graphbandits.errors import UserError
from graphbandits.problems.cell import Policy


def parse_algorithm(entry: Any, folder: Path, root: Path) -> list[Policy]:
    """One policy for each combination of the parameters that the entry sweeps.

    The entry's paths start from `folder`. Results know a user's file by its path from `root`.
    """
    if not isinstance(entry, dict):
        entry = {"file" if str(entry).endswith(".py") else "name": entry}
    options = mapping(entry, ["name", "file", "label", "depends_on"], others=True)
    name, file, label = (options.pop(key, None) for key in ("name", "file", "label"))
    if file is not None:
        algorithm = algorithms.from_file(folder / str(file), None if name is None else str(name))
        with located("depends_on"):
            declared = _declared(options.pop("depends_on", None), folder, algorithm.file.parent)
        source = os.path.relpath(algorithm.file, root.resolve())
        policy = Policy(_own_name(name, algorithm), {}, source, depends_on=declared)
        policy = replace(policy, file=algorithm.file)
    elif name is not None:
        algorithm = algorithms.named(str(name).strip())
        policy = Policy(algorithm.name)
    else:
        raise UserError(f"{entry} names no algorithm. Add `name` or `file`.")

    for key in options:
        algorithm.check_parameter(key)
    combinations = swept(options, dict.fromkeys(options, number_or_boolean))
    for parameters in combinations:
        algorithm.check_parameters(parameters)
    policy = replace(policy, algorithm=algorithm.name, digest=algorithm.digest)
    if algorithm.label and policy.name == algorithm.name:
        policy = replace(policy, label=parse_label(algorithm.label))
    policies = [replace(policy, parameters=parameters) for parameters in combinations]
    return [each.labelled(label, among=policies) for each in policies]


def _own_name(given: Any, algorithm: Algorithm) -> str:
    name = display_name(given or algorithm.name)
    if name.lower().replace("_", "-") in algorithms.built_in() or "(" in name:
        raise UserError(
            f"The name '{name}' would be mistaken for a built-in algorithm or for parameters. "
            "Give yours a plain `name`, and put what figures should show in `label`."
        )
    return name


def _declared(value: Any, folder: Path, beside: Path) -> tuple[str, ...]:
    paths = [] if value is None else [folder / str(name) for name in several(value)]
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no {path}. A path starts from the config file's folder.")
    return tuple(os.path.relpath(path.parent.resolve() / path.name, beside) for path in paths)
