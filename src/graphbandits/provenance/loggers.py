"""Keeps the logging that a user's file sets up apart from that of the program around it."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_Settings = dict[logging.Logger, tuple[int, list[logging.Handler]]]


class OwnLogging:
    """The levels and handlers that one execution of a file has set, which end with it."""

    def __init__(self) -> None:
        self._own: _Settings = {}

    @contextmanager
    def in_force(self) -> Iterator[None]:
        usual = _settings()
        _apply(self._own)
        try:
            yield
        finally:
            untouched: tuple[int, list[logging.Handler]] = logging.NOTSET, []
            now = _settings()
            self._own = {log: now[log] for log in now if now[log] != usual.get(log, untouched)}
            _apply({log: usual.get(log, untouched) for log in self._own})


def _settings() -> _Settings:
    """A library's loggers are left out, since it sets them up only once."""
    loggers = [logging.root] + [
        logger
        for name, logger in list(logging.root.manager.loggerDict.items())
        if isinstance(logger, logging.Logger) and name.partition(".")[0] not in sys.modules
    ]
    return {logger: (logger.level, logger.handlers[:]) for logger in loggers}


def _apply(settings: _Settings) -> None:
    for logger, (level, handlers) in settings.items():
        logger.setLevel(level)
        logger.handlers = handlers[:]
