"""The entries of `algorithms:`."""

from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

from graphbandits import catalogue
from graphbandits.config.values import display_name, located, mapping, number, several
from graphbandits.errors import UserError
from graphbandits.instances.choice import Choice


def parse_algorithm(entry: Any, folder: Path) -> list[Choice]:
    """One choice for each combination of the parameters that the entry sweeps."""
    if not isinstance(entry, dict):
        entry = {"file" if str(entry).endswith(".py") else "name": entry}
    parameters = mapping(entry, ["name", "file"], others=True)
    name, file = parameters.pop("name", None), parameters.pop("file", None)
    if file is not None:
        algorithm = catalogue.from_file(folder / str(file), None if name is None else str(name))
        name, source = display_name(name or algorithm.name), str(algorithm.file)
        if name.lower().replace("_", "-") in catalogue.built_in() or "(" in name:
            raise UserError(
                f"The name '{name}' would be mistaken for a built-in algorithm or for parameters. "
                "Give yours another `name`, with no brackets."
            )
    elif name is not None:
        algorithm = catalogue.named(str(name).strip())
        name, source = algorithm.name, ""
    else:
        raise UserError(f"{entry} names no algorithm. Add `name` or `file`.")

    for key, values in parameters.items():
        if key not in algorithm.defaults:
            algorithm.arguments({key: 0}, horizon=2)  # which says so
        with located(key):
            parameters[key] = [v if isinstance(v, bool) else number(v) for v in several(values)]
    choices = [Choice(name, algorithm.name, chosen, source) for chosen in combinations(parameters)]
    for choice in choices:
        algorithm.arguments(choice.parameters, horizon=2)
    return choices


def combinations(parameters: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    return [dict(zip(parameters, values, strict=True)) for values in product(*parameters.values())]
