"""Snakemake's cluster executors put the interpreter's path on a command line without quotes."""

import shlex
import sys
from contextlib import suppress
from pathlib import Path

from platformdirs import user_cache_path

from graphbandits.digests import digest


def unquoted_python() -> str:
    """This interpreter, through a link to its environment if its own path would need quotes."""
    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    link = user_cache_path("graphbandits", ensure_exists=True) / f"python-{digest(sys.prefix)}"
    with suppress(FileExistsError):
        link.symlink_to(sys.prefix)
    return str(link / Path(sys.executable).relative_to(sys.prefix))
