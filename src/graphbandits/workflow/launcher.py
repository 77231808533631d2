"""Starts jobs as forks of one process, so that the libraries are imported once and not by each.

Only jobs that run none of a user's code start in this way. The others need an interpreter of
their own, in which all that they import can be seen.
"""

import gc
import importlib
import json
import os
import select
import signal
import socket
import subprocess
import sys
import warnings
from contextlib import suppress
from pathlib import Path

from graphbandits.common.digests import digest, file_digest, source_files
from graphbandits.common.limits import ONE_THREAD

IS_AVAILABLE = sys.platform == "linux"  # elsewhere, system libraries may not survive a fork
_FIRST_MODULES = [
    "graphbandits.workflow.stages",
    "graphbandits.simulation.seeds",
    "graphbandits.verbs",
    "pandas",
    "pyarrow.parquet",
]
# These are imported while no job is waiting to start, in the order in which a run needs them.
_LATER_MODULES = [
    "graphbandits.papers",
    "graphbandits.theory.evaluation",
    "graphbandits.reporting.page",
    "pyarrow.dataset",
    "graphbandits.figures.pages",
    "matplotlib.backends.backend_agg",
    "fontTools.subset",
    "scipy.optimize",
]


class Launcher:
    """Its process ends when this one does, or if the package is edited while it is imported."""

    def __init__(self) -> None:
        self._requests, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        with theirs:
            command = [sys.executable, "-P", "-m", __name__, _package_digest()]
            environment = os.environ | ONE_THREAD
            self._process = subprocess.Popen(command, stdin=theirs.fileno(), env=environment)

    def run(self, results: Path, output: Path, log: Path) -> bool | None:
        """Do the job with this first output. Say if it succeeded, or None if it never began."""
        ours, theirs = socket.socketpair()
        with ours, log.open("ab") as file:
            with theirs, suppress(ConnectionError):
                request = json.dumps([str(results), str(output)]).encode()
                socket.send_fds(self._requests, [request], [theirs.fileno(), file.fileno()])
            if not ours.recv(1):  # the process has ended. After Ctrl-C, nothing else should begin
                return False if self._process.wait() == -signal.SIGINT else None
            if not (answer := ours.recv(1)):
                file.write(b"\nThe job was killed: by you, or perhaps for lack of memory.\n")
        return answer == b"y"

    def close(self) -> None:
        self._process.kill()
        self._process.wait()
        self._requests.close()


def _package_digest() -> str:
    return digest([file_digest(file) for file in source_files(".")])


def _serve(requests: socket.socket, planned: str) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # at Ctrl-C it ends at once
    signal.signal(signal.SIGCHLD, signal.SIG_IGN)  # finished jobs leave nothing behind
    warnings.filterwarnings("ignore", "This process")  # has a thread, PyArrow's, that can be forked
    gc.disable()
    _warm_up()
    waiting = list(_LATER_MODULES)
    while _package_digest() == planned:
        if waiting and not select.select([requests], [], [], 0)[0]:
            with suppress(Exception):  # the job that needs it will report the error
                importlib.import_module(waiting.pop(0))
            continue
        request, files, *_ = socket.recv_fds(requests, 2**16, 2)
        if not request:
            return
        gc.freeze()
        if os.fork() == 0:
            _do(json.loads(request), *files)
        for file in files:
            os.close(file)


def _warm_up() -> None:
    for name in _FIRST_MODULES:
        importlib.import_module(name)
    importlib.import_module("numba").njit(lambda: None)()  # it sets itself up at its first compile


def _do(arguments: list[str], answer: int, log: int) -> None:
    """The first byte of the answer says that the job has begun."""
    os.write(answer, b".")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(log, 1)
    os.dup2(log, 2)
    signal.signal(signal.SIGCHLD, signal.SIG_DFL)
    signal.signal(signal.SIGINT, signal.default_int_handler)
    gc.enable()
    succeeded = False
    try:
        from graphbandits.workflow.stages import main

        main(*arguments)
        succeeded = True
    except SystemExit as ending:
        print(ending, file=sys.stderr)
    except BaseException:
        sys.excepthook(*sys.exc_info())
    finally:
        sys.stdout.flush()
        sys.stderr.flush()
        os.write(answer, b"y" if succeeded else b"n")
        os._exit(0)


if __name__ == "__main__":
    _serve(socket.socket(fileno=0), sys.argv[1])
