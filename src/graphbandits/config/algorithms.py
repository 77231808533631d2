"""The entries of `algorithms:`."""

import json
import os
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from graphbandits import algorithms
from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.files import as_algorithm, from_file, named_in_file
from graphbandits.common.digests import digest
from graphbandits.common.text import parse_label
from graphbandits.common.values import (
    boolean,
    display_name,
    located,
    mapping,
    several,
    spelling,
    swept,
)
from graphbandits.errors import UserError
from graphbandits.problems.cell import SIDE_OBSERVATIONS, Policy, own_parameters


def parse_algorithm(entry: Any, folder: Path, root: Path) -> list[Policy]:
    """One policy for each combination of the parameters that the entry sweeps.

    The entry's paths start from `folder`. Results know a user's file by its path from `root`.
    """
    if not isinstance(entry, dict):
        entry = {_key_for(entry): entry}
    keys = ["name", "file", "class", "label", "depends_on", SIDE_OBSERVATIONS]
    options = mapping(entry, keys, others=True)
    label, sees_neighbours = options.pop("label", None), options.pop(SIDE_OBSERVATIONS, None)
    algorithm, policy = _chosen(options, folder, root)
    for key in options:
        algorithm.check_parameter(key)
    parsers: dict[str, Any] = {key: partial(_parameter, algorithm, key) for key in options}
    parsers[SIDE_OBSERVATIONS] = boolean
    options[SIDE_OBSERVATIONS] = True if sees_neighbours is None else sees_neighbours
    policies = []
    for parameters in swept(options, parsers):
        algorithm.check_parameters(own_parameters(parameters))
        usual = own_parameters(parameters) if parameters[SIDE_OBSERVATIONS] else parameters
        policies.append(
            replace(policy, parameters=usual, algorithm=algorithm.name, digest=algorithm.digest)
        )
    return [_with_own_label(each, algorithm).labelled(label, among=policies) for each in policies]


def _parameter(algorithm: Algorithm, name: str, value: Any) -> Any:
    parsed = algorithm.parse_parameter(name, value)
    try:
        if "NaN" not in json.dumps(parsed) or isinstance(parsed, str):
            return parsed
    except TypeError:
        pass
    raise UserError(
        f"{value!r} cannot name a run in a table. Give numbers, text or truth values, and make any "
        "other object in the class from those."
    )


def _key_for(entry: Any) -> str:
    """The key that a bare entry stands for."""
    if not isinstance(entry, str | Path | None):
        return "algorithm"
    return "file" if str(entry).endswith(".py") else "name"


def _chosen(options: dict[str, Any], folder: Path, root: Path) -> tuple[Algorithm, Policy]:
    """Take from the options those that choose the algorithm."""
    name, file = options.pop("name", None), options.pop("file", None)
    if not isinstance(options.get("algorithm", ""), str | int | float | list):
        algorithm = as_algorithm(options.pop("algorithm"))
        return algorithm, Policy(_own_name(name, algorithm), source="Python", loaded=algorithm)
    if any(isinstance(each, type | Algorithm) for each in (name, options.get("class"))):
        raise UserError('Give a class or a function as in {"algorithm": mine, "name": "ours"}.')
    if file is None and name is None:
        raise UserError(f"{options} names no algorithm. Add `name` or `file`.")
    if file is None:
        algorithm = algorithms.named(str(name).strip())
        return algorithm, Policy(algorithm.name)
    if "class" in options:
        algorithm = named_in_file(folder / str(file), str(options.pop("class")))
    else:
        algorithm = from_file(folder / str(file), None if name is None else str(name))
    with located("depends_on"):
        declared = _declared(options.pop("depends_on", None), folder, algorithm.file.parent)
    source = source_name(algorithm.file, root)
    return algorithm, Policy(
        _own_name(name, algorithm),
        source=source,
        file=algorithm.file,
        loaded=algorithm,
        declared=declared,
        depends_on=tuple(map(_anonymous, declared)),
    )


def source_name(file: Path, root: Path) -> str:
    """How results know a user's file. It names no folder outside the config's."""
    return _anonymous(os.path.relpath(file, root.resolve()))


def _anonymous(path: str) -> str:
    return f"{digest(path)}/{Path(path).name}" if path.startswith("..") else path


def _with_own_label(policy: Policy, algorithm: Algorithm) -> Policy:
    if policy.name != algorithm.name:
        return policy
    if algorithm.label_alone and not policy.sees_neighbours:
        return replace(
            policy, label=parse_label(algorithm.label_alone), unshown=(SIDE_OBSERVATIONS,)
        )
    return replace(policy, label=parse_label(algorithm.label)) if algorithm.label else policy


def _own_name(given: Any, algorithm: Algorithm) -> str:
    name = display_name(given or algorithm.name)
    if spelling(name) in algorithms.built_in() or "(" in name:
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
