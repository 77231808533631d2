"""How users are told of a fault: the exception that is shown with no traceback, and notices."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from typing import TextIO

SAID: list[str] = []  # the notices so far
_streams: list[TextIO] = []


class UserError(ValueError):
    """Something that the user can fix. The message names the cause and the fix."""


def say_once(notice: str) -> None:
    """Tell the user of something in their code that they may not expect, such as why it is slow."""
    if notice not in SAID:
        SAID.append(notice)
        print(notice, file=_streams[0] if _streams else sys.stderr)


@contextmanager
def notices_to(stream: TextIO) -> Iterator[None]:
    """For a block in which all else that is printed is muted."""
    _streams.append(stream)
    try:
        yield
    finally:
        _streams.pop()


def suggest(word: object, choices: Iterable[str]) -> str:
    """The fix for a misspelt name: the nearest choice, and all of them if they are few."""
    choices = list(choices)
    nearest = get_close_matches(str(word).lower(), choices, n=1)
    sentences = [f"Did you mean '{nearest[0]}'?"] if nearest else []
    if len(choices) <= 30:
        sentences.append(f"Choose from: {', '.join(choices)}.")
    return " ".join(sentences)
