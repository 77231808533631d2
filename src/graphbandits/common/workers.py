"""Pools of clean worker processes, which leave Ctrl-C to their parent and never outlive it."""

import os
import signal
import threading
import time
from typing import Any

import loky
import psutil

from graphbandits.common.limits import ONE_THREAD


def worker_pool(size: int) -> Any:
    """A `concurrent.futures` executor. Its workers are not forks, so they inherit no threads."""
    return loky.ProcessPoolExecutor(
        size, initializer=_begin, initargs=(os.getpid(),), env=ONE_THREAD
    )


def _begin(parent: int) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # a terminal and Jupyter signal the whole group
    threading.Thread(target=_end_with, args=(parent,), daemon=True).start()


def _end_with(parent: int) -> None:
    while getattr(psutil.Process().parent(), "pid", None) == parent:
        time.sleep(0.2)
    os._exit(1)
