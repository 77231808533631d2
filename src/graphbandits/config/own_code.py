"""What the entries of a user's algorithms and problems have in common: a file, and parameters."""

import json
import os
from functools import partial
from pathlib import Path
from typing import Any

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.problem import ProblemFunction
from graphbandits.common.digests import digest
from graphbandits.common.values import located, several, swept
from graphbandits.errors import UserError


def swept_parameters(
    options: dict[str, Any], code: Algorithm | ProblemFunction
) -> list[dict[str, Any]]:
    """Every combination of the values that an entry gives the code's parameters."""
    for name in options:
        code.check_parameter(name)
    return swept(options, {name: partial(_parameter, code, name) for name in options})


def _parameter(code: Algorithm | ProblemFunction, name: str, value: Any) -> Any:
    parsed = code.parse_parameter(name, value)
    try:
        if "NaN" not in json.dumps(parsed) or isinstance(parsed, str):
            return parsed
    except TypeError:
        pass
    raise UserError(
        f"{value!r} cannot name a run in a table. Give numbers, text or truth values, and make any "
        "other object in your code from those."
    )


def file_fields(file: Path, depends_on: Any, folder: Path, root: Path) -> dict[str, Any]:
    """Give the fields of a `CodePart` that say where it is from, and what it is declared to read.

    The entry's paths start from `folder`. Results know a user's file by its path from `root`.
    """
    with located("depends_on"):
        declared = _declared(depends_on, folder, file.parent)
    return {
        "source": source_name(file, root),
        "file": file,
        "declared": declared,
        "depends_on": tuple(map(_anonymous, declared)),
    }


def source_name(file: Path, root: Path) -> str:
    """How results know a user's file. It names no folder outside the config's."""
    return _anonymous(os.path.relpath(file, root.resolve()))


def _anonymous(path: str) -> str:
    return f"{digest(path)}/{Path(path).name}" if path.startswith("..") else path


def _declared(value: Any, folder: Path, beside: Path) -> tuple[str, ...]:
    paths = [] if value is None else [folder / str(name) for name in several(value)]
    for path in paths:
        if not path.exists():
            raise UserError(f"There is no {path}. A path starts from the config file's folder.")
    return tuple(os.path.relpath(path.parent.resolve() / path.name, beside) for path in paths)
