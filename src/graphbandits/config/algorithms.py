"""The entries of `algorithms:`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits import algorithms
from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.files import as_algorithm, from_file, named_in_file
from graphbandits.common.text import parse_label
from graphbandits.common.values import (
    boolean,
    display_name,
    located,
    mapping,
    several,
    spelling,
)
from graphbandits.config.own_code import file_fields, swept_parameters
from graphbandits.errors import UserError
from graphbandits.problems.cell import Policy
from graphbandits.provenance.user_code import HANDED


def parse_algorithm(entry: Any, folder: Path, root: Path) -> list[Policy]:
    """One policy for each combination of the parameters that the entry sweeps.

    The entry's paths start from `folder`. Results know a user's file by its path from `root`.
    """
    if not isinstance(entry, dict):
        entry = {_key_for(entry): entry}
    keys = ["name", "file", "class", "label", "depends_on", "side_observations"]
    options = mapping(entry, keys, others=True)
    label, sides = options.pop("label", None), options.pop("side_observations", None)
    with located("side_observations"):
        sides = [True] if sides is None else list(map(boolean, several(sides)))
    algorithm, policy = _chosen(options, folder, root)
    policy = replace(
        policy, variable=algorithm.name, digest=algorithm.digest, records=algorithm.records
    )
    policies = []
    for parameters in swept_parameters(options, algorithm):
        algorithm.check_parameters(parameters)
        policies += [
            replace(policy, parameters=parameters, side_observations=side) for side in sides
        ]
    return [_with_own_label(each, algorithm).labelled(label, among=policies) for each in policies]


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
        return algorithm, Policy(_own_name(name, algorithm), source=HANDED, loaded=algorithm)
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
    fields = file_fields(algorithm.file, options.pop("depends_on", None), folder, root)
    return algorithm, Policy(_own_name(name, algorithm), loaded=algorithm, **fields)


def _with_own_label(policy: Policy, algorithm: Algorithm) -> Policy:
    if policy.name != algorithm.name:
        return policy
    if algorithm.label_alone and not policy.side_observations:
        return replace(
            policy, label=parse_label(algorithm.label_alone), unshown=("side_observations",)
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
