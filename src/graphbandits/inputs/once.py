"""Reads each data file once, however many experiments, panels and horizons use it."""

import json
from collections.abc import Callable, Mapping
from functools import lru_cache
from pathlib import Path
from typing import Any, TypeVar

from graphbandits.common.digests import file_digest
from graphbandits.common.values import located
from graphbandits.inputs.sources import Source

Read = TypeVar("Read")


def read_once(
    reader: Callable[[Source, Mapping[str, Any]], Read], path: Path, options: Mapping[str, Any]
) -> Read:
    """`reader`'s result, which is used again only while the file's contents stay the same."""
    with located(path):
        contents = file_digest(path) if path.is_file() else ""
        return _read(reader, path, json.dumps(options, sort_keys=True, default=str), contents)


@lru_cache(maxsize=8)
def _read(reader: Any, path: Path, options: str, contents: str) -> Any:
    return reader(Source.read(path), json.loads(options))
