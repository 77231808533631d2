"""The one exception that is shown to users without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Something that the user can fix. The message names the cause and the fix."""


def suggest(word: object, choices: Iterable[str]) -> str:
    """The fix for a misspelt name: the nearest choice, and all of them if they are few."""
    choices = list(choices)
    nearest = get_close_matches(str(word).lower(), choices, n=1)
    sentences = [f"Did you mean '{nearest[0]}'?"] if nearest else []
    if len(choices) <= 30:
        sentences.append(f"Choose from: {', '.join(choices)}.")
    return " ".join(sentences)
