"""Short digests of code, files and settings: what tells fresh results from stale ones."""

import hashlib
import json
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parent


def digest(*values: object) -> str:
    """A digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


@cache
def source_digest(*parts: str) -> str:
    """A digest of the named files and folders of this package, wherever it is installed."""
    paths = [PACKAGE / part for part in parts]
    files = [f for path in paths for f in (sorted(path.rglob("*.py")) if path.is_dir() else [path])]
    return digest([file_digest(file) for file in files])
