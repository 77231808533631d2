"""Short digests of code, files and values."""

import hashlib
import json
from functools import cache
from pathlib import Path

PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; a checkout has it at the top.
BUNDLE = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]
SNAKEFILE = BUNDLE / "Snakefile"
DEFAULT_CONFIG = BUNDLE / "config" / "config.yaml"


def digest(*values: object) -> str:
    """A digest of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(values, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()[:16]


def text_digest(path: Path) -> str:
    """A digest of a text file, which a checkout that changes its line ends leaves as it is."""
    return hashlib.sha256(path.read_bytes().replace(b"\r\n", b"\n")).hexdigest()[:16]


def source_files(*parts: str) -> list[Path]:
    """The Python files among the named files and folders of this package."""
    paths = [PACKAGE / part for part in parts]
    return [f for path in paths for f in (sorted(path.rglob("*.py")) if path.is_dir() else [path])]


@cache
def source_digest(*parts: str) -> str:
    """A digest of those files, which does not depend on where the package is installed."""
    return digest([file_digest(file) for file in source_files(*parts)])
