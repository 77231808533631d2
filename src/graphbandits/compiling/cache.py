"""Keeps machine code on disk, where it is never stale, never damaged, and safe to share.

Numba's own cache misses a change in a callee's file, loads a damaged file as it is, and lets two
processes spoil each other's index. Here each compiled function is one file, which is named after
all that went into it, starts with its checksum, and appears whole or not at all. So any number of
processes may compile at once.
"""

import hashlib
import os
import sys
from functools import cache
from pathlib import Path

import numba
from platformdirs import user_cache_path

from graphbandits.common.digests import digest, source_digest
from graphbandits.common.files import replacing
from graphbandits.errors import say_once
from graphbandits.provenance.watching import unwatched


@cache
def cache_folder() -> Path:
    """The folder for this engine, this Numba and this Python."""
    root = os.environ.get("NUMBA_CACHE_DIR") or user_cache_path("graphbandits")
    versions = numba.__version__, sys.implementation.cache_tag
    return Path(root) / digest(source_digest("engine", "compiling"), versions)


@unwatched()
def stored(name: str) -> bytes | None:
    """What was stored under this name, unless it is missing or damaged."""
    try:
        checksum, _, content = (cache_folder() / name).read_bytes().partition(b"\n")
    except OSError:
        return None
    return content if checksum == _checksum(content) else None


@unwatched()
def store(name: str, content: bytes) -> None:
    try:
        with replacing(cache_folder() / name) as temporary:
            temporary.write_bytes(_checksum(content) + b"\n" + content)
    except OSError as error:
        say_once(
            f"Compiled code cannot be kept in {cache_folder().parent} ({error.strerror}), so each "
            "process compiles it again. Set NUMBA_CACHE_DIR to a folder that you can write to."
        )


def _checksum(content: bytes) -> bytes:
    return hashlib.sha256(content).hexdigest().encode()
