"""Reads config files into a Study: everything that one run of the workflow is to make."""

import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.constructor import DuplicateKeyError
from ruamel.yaml.error import YAMLError

from graphbandits.config.grid import Experiment, parse_experiment
from graphbandits.config.text_files import read_text
from graphbandits.config.values import located, mapping, several, whole
from graphbandits.errors import UserError

_KEYS = ["experiments", "results", "seed", "seeds_per_job", "layering"]
_RESERVED = ("runs", "logs")


@dataclass(frozen=True)
class Study:
    results: Path
    experiments: list[Experiment]
    layering: dict[str, Any] | None  # the edges and pulls of a layering diagram


def read_study(files: Sequence[Path], overrides: Mapping[str, Any], default: Path) -> Study:
    """Merge the files in order, then `overrides`. `default` counts only if none has experiments."""
    layers = [(file.parent, _read_file(file)) for file in files]
    with located("--config"):
        layers.append((Path(), mapping(dict(overrides), _KEYS)))
    if not any("experiments" in layer for _, layer in layers):
        layers.insert(0, (default.parent, _read_file(default)))

    settings: dict[str, Any] = {"results": "results", "seed": 0, "seeds_per_job": 25}
    folders: dict[Any, Path] = {}  # where each experiment's paths start
    for folder, layer in layers:
        if "experiments" in layer:
            if not isinstance(layer["experiments"], dict) or not layer["experiments"]:
                raise UserError("experiments: give each one a name, then its settings below it.")
            folders = dict.fromkeys(layer["experiments"], folder) | folders
        settings = _merged(settings, layer)

    with located("seed"):
        seed = whole(settings["seed"], least=0)
    with located("seeds_per_job"):
        seeds_per_job = whole(settings["seeds_per_job"])
    experiments: dict[str, Experiment] = {}
    for key, entry in settings["experiments"].items():
        with located(f"experiment {key}"):
            name = _folder_name(key)
            if twin := experiments.get(name.casefold()):
                raise UserError(
                    f"On some systems it would share a folder with '{twin.name}'. Rename it."
                )
            experiments[name.casefold()] = parse_experiment(
                name, entry, folders[key], seed, seeds_per_job
            )
    with located("layering"):
        layering = _layering(settings["layering"]) if settings.get("layering") else None
    return Study(_results(settings["results"]), list(experiments.values()), layering)


def _read_file(path: Path) -> dict[str, Any]:
    with located(path):
        try:
            return mapping(YAML(typ="safe", pure=True).load(read_text(path)), _KEYS)
        except DuplicateKeyError as error:
            key = str(error.problem).split('"')[1]
            line = error.problem_mark.line + 1
            raise UserError(f"line {line}: the key '{key}' is there twice. Keep one.") from None
        except UserError:
            raise
        except (YAMLError, ValueError) as error:  # the latter for a date like 2024-13-01
            raise UserError(f"It is not valid YAML: {error}") from None


def _merged(base: Any, over: Any) -> Any:
    if not (isinstance(base, dict) and isinstance(over, dict)):
        return over
    return base | {key: _merged(base.get(key), value) for key, value in over.items()}


def _folder_name(key: Any) -> str:
    name = unicodedata.normalize("NFC", str(key))
    if not re.fullmatch(r"\w([\w -]{0,58}\w)?", name) or name.casefold() in _RESERVED:
        raise UserError(
            f"'{name}' cannot name a folder of results. Use up to 60 letters and digits, with "
            f"spaces, - or _ between them, and not {' or '.join(_RESERVED)}."
        )
    return name


def _results(value: Any) -> Path:
    if not isinstance(value, str | int) or not str(value).strip() or re.search("[{}]", str(value)):
        raise UserError(f"results: {value!r} is not allowed. Name a folder, without {{ or }}.")
    return Path(str(value)).expanduser()


def _layering(entry: Any) -> dict[str, Any]:
    options = mapping(entry, ["edges", "pulls"])
    edges, pulls = several(options.get("edges", [])), several(options.get("pulls", []))
    if not all(isinstance(edge, list) and len(edge) == 2 for edge in edges):
        raise UserError(f"edges: {edges} is not allowed. Give pairs, like [[a, b], [b, c]].")
    return {"edges": [[str(a), str(b)] for a, b in edges], "pulls": [str(arm) for arm in pulls]}
