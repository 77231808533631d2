"""The things outside a user's file that its code has read, and what each of them held.

A *read* is a kind and a name, such as `file:rates.csv` or `variable:SCALE`. Its *state* is a digest
of what was there, or None if nothing was. Values are never stored, as they may be secret.
"""

import os
from collections.abc import Mapping
from pathlib import Path

from graphbandits.common.digests import digest
from graphbandits.provenance.modules import module_state
from graphbandits.provenance.sources import content_digest

Reads = dict[str, str | None]

UNSTEADY = "changed while the job ran"  # a state that nothing ever matches
_WORDS = {
    "file": "the file {}",
    "exists": "the path {}",
    "listing": "the list of files in {}",
    "declared": "{}",
    "variable": "the environment variable {}",
    "module": "the module {}",
}


def state(read: str, folder: Path) -> str | None:
    """The present state of a read. `folder` is the one that holds the user's file."""
    kind, name = read.split(":", 1)
    if kind == "variable":
        return digest(os.environ[name]) if name in os.environ else None
    if kind == "module":
        return module_state(name, folder)
    path = folder / name if kind == "declared" else Path(name)
    if not os.access(path, os.F_OK):
        return None
    if kind == "exists" or not os.access(path, os.R_OK):
        return "present"
    if path.is_file():
        return content_digest(path)
    if kind == "declared":
        files = sorted(f for f in path.rglob("*") if f.is_file() and "__pycache__" not in f.parts)
        return digest([(str(file.relative_to(path)), content_digest(file)) for file in files])
    return digest(sorted(filter(None, map(_listed_name, path.iterdir())))) if path.is_dir() else ""


def _listed_name(entry: Path) -> str | None:
    """A run itself adds hidden folders and results folders, which must not count as a change."""
    hidden = entry.name.startswith(".") or entry.name == "__pycache__"
    return None if hidden or (entry / ".plan").is_dir() else entry.name


class Present:
    """Compares earlier reads with the present, and looks at each thing only once."""

    def __init__(self) -> None:
        self._states: dict[tuple[str, Path], str | None] = {}

    def changed(self, reads: Mapping[str, str | None], folder: Path, then: Path) -> list[str]:
        """The reads that no longer hold, for a user's file that was in `then` and is in `folder`.

        After a move, code that builds its paths from `__file__` reads the new place, and code that
        spells them out reads the old one. So both must hold, unless the old one is gone.
        """
        found = []
        for read, before in reads.items():
            kind, name = read.split(":", 1)
            states = {self._state(read, folder)}
            if folder != then and Path(name).is_relative_to(then):
                moved = f"{kind}:{folder / Path(name).relative_to(then)}"
                states = (states - {None}) | {self._state(moved, folder)}
            if states != {before}:
                found.append(read)
        return found

    def _state(self, read: str, folder: Path) -> str | None:
        if (read, folder) not in self._states:
            self._states[read, folder] = state(read, folder)
        return self._states[read, folder]


def in_words(read: str) -> str:
    kind, name = read.split(":", 1)
    return _WORDS[kind].format(name)
