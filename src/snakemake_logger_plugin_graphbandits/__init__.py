"""Snakemake's logger plugin `graphbandits`: on a terminal, one line of progress for a whole run."""

import logging
import sys
import threading
from typing import Any

from snakemake_interface_logger_plugins.base import LogHandlerBase
from snakemake_interface_logger_plugins.common import LogEvent


class LogHandler(LogHandlerBase):
    """It prints as Snakemake does, except that the line stands in for all short of a warning."""

    writes_to_stream = has_filter = True
    writes_to_file = has_formatter = needs_rulegraph = False

    def __post_init__(self) -> None:
        from snakemake.logging import ColorizingTextHandler, DefaultFilter

        settings: Any = self.common_settings
        stream = sys.stdout if settings.stdout else sys.stderr
        self._usual = ColorizingTextHandler(settings.nocolor, stream)
        self._usual.addFilter(
            DefaultFilter(
                settings.quiet,
                settings.debug_dag,
                settings.verbose,
                settings.dryrun,
                settings.printshellcmds,
            )
        )
        self._has_line = sys.stderr.isatty() and not (settings.verbose or settings.printshellcmds)
        self._progress: Any = None

    def emit(self, record: logging.LogRecord) -> None:
        event, fields = getattr(record, "event", None), vars(record)
        if fields.get("jobs_waiting") and self._has_line and not self._progress:
            from graphbandits.workflow.progress import Progress

            self._progress = Progress(fields["jobs_waiting"], fields["expected_seconds"])
        if not self._progress or record.levelno > logging.INFO:
            if self._progress:
                self._progress.make_room()
            self._usual.setFormatter(self.formatter)
            self._usual.handle(record)
        elif event == LogEvent.JOB_INFO:
            words = fields["rule_msg"] or fields["rule_name"]
            self._progress.start(fields["jobid"], fields["output"], words)
            if not fields["log"]:  # a user's rule, which may write to the terminal
                self._progress.make_room()
        elif event == LogEvent.JOB_FINISHED:
            self._progress.finish(fields["job_id"])

    def close(self) -> None:
        if self._progress:
            self._progress.close()
        for thread in threading.enumerate():  # the scheduler's timers would hold up the exit
            if isinstance(thread, threading.Timer):
                thread.cancel()
        super().close()
