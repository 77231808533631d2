"""What the workflow does when Snakemake logs that jobs have started, or that one has failed."""

import logging
import os
import signal
import threading
from functools import cache, partial
from pathlib import Path
from types import FrameType

from snakemake.logging import logger
from snakemake_interface_logger_plugins.common import LogEvent

from graphbandits.workflow import processes

_LOG_LINES, _LOG_BYTES = 40, 4000


@cache
def listen(is_local: bool) -> None:
    logger.addFilter(partial(_heard, is_local))


def _heard(is_local: bool, record: logging.LogRecord) -> bool:
    event, fields = getattr(record, "event", None), vars(record)
    if event == LogEvent.JOB_STARTED and threading.current_thread() is threading.main_thread():
        # By now the scheduler has set its own handler, which would wait for the jobs to end.
        signal.signal(signal.SIGTERM, partial(_stop, is_local))
        if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
            signal.signal(signal.SIGINT, partial(_stop, is_local))
    elif event == LogEvent.JOB_ERROR and (ends := "".join(map(_end_of, fields["log"]))):
        fields["aux"] = {**fields["aux"], "the log ends with": ends}
    return True


def _stop(is_local: bool, number: int, frame: FrameType | None) -> None:
    # An exception inside `logging` can leave its lock held, and Snakemake's other threads would
    # then wait for ever. So the signal is sent again a moment later.
    if frame and frame.f_globals is vars(logging):
        threading.Timer(0.01, os.kill, (os.getpid(), number)).start()
        return
    if is_local:  # a command that is submitting a job must finish, so that it can be cancelled
        processes.terminate_descendants()
    processes.stop_all()
    raise KeyboardInterrupt  # at which Snakemake cancels the jobs on a cluster


def _end_of(log: str) -> str:
    """Return a log's last lines, which hold a failed job's error, or "" if there is no log."""
    path = Path(str(log))
    if not path.is_file():
        return ""
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - _LOG_BYTES, 0))
        lines = file.read().decode(errors="replace").strip().splitlines()
    return "".join(f"\n{line}" for line in lines[-_LOG_LINES:])
