"""The one exception that is shown to users without a traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class UserError(ValueError):
    """Something the user can mend. The message names the cause and the mend."""


def suggest(word: object, choices: Iterable[str]) -> str:
    """The mend for a misspelt name: the nearest choice, then all of them."""
    choices = list(choices)
    nearest = get_close_matches(str(word).lower(), choices, n=1)
    hint = f"Did you mean '{nearest[0]}'? " if nearest else ""
    return (hint + f"Choose from: {', '.join(choices)}." * (len(choices) <= 30)).strip()
