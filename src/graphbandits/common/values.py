"""Single values of a config, as people type them."""

import math
import numbers
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import product
from typing import Any

import numpy as np

from graphbandits.common.limits import check_size
from graphbandits.errors import UserError, suggest

FALSE_WORDS = ("false", "no", "off")
_BOOLEANS = dict.fromkeys(["true", "yes", "on"], True) | dict.fromkeys(FALSE_WORDS, False)


class Unquoted(str):
    """A value that stands in a config with no quotes, and so may be a number or a truth value."""


@contextmanager
def located(where: object) -> Iterator[None]:
    """Put a key, a file or a row before the message of any UserError."""
    try:
        yield
    except UserError as error:
        raise UserError(f"{where}: {error}") from None


def number(value: Any) -> int | float:
    """A number, or text such as `1e5` or `100_000`. Whole numbers become int."""
    if isinstance(value, str) and value.strip().isdecimal() and len(value) < 100:
        return int(value)
    try:
        result = math.nan if isinstance(value, bool) else float(value)
    except (TypeError, ValueError):
        result = math.nan
    if not math.isfinite(result):
        raise UserError(
            f"{value!r} is not a finite number. Write one like 0.05, 1e5 or 100_000, and several "
            "in square brackets where they can be swept."
        )
    if isinstance(value, numbers.Integral):
        return int(value)
    return int(result) if result.is_integer() else result


def whole(value: Any, least: int = 1) -> int:
    result = number(value)
    if not isinstance(result, int) or result < least:
        raise UserError(f"{value} is not allowed. Give a whole number of {least} or more.")
    return result


def between(value: Any, low: float, high: float = math.inf) -> float:
    result = number(value)
    if not low <= result <= high:
        allowed = f"from {low} to {high}" if high < math.inf else f"of {low} or more"
        raise UserError(f"{value} is not allowed. Give a number {allowed}.")
    return float(result)


def boolean(value: Any) -> bool:
    if (word := str(value).strip().lower()) not in _BOOLEANS:
        raise UserError(f"{value!r} is not allowed. Give true or false.")
    return _BOOLEANS[word]


def number_or_boolean(value: Any) -> int | float:
    return boolean(value) if str(value).lower() in _BOOLEANS else number(value)


def loosely_typed(value: Any) -> Any:
    """A parameter for a library: a number or a truth value wherever it reads as one."""
    if isinstance(value, list | tuple):
        return [loosely_typed(item) for item in value]
    if isinstance(value, dict):
        return {key: loosely_typed(item) for key, item in value.items()}
    if value is None or value == "None":
        return None
    try:
        return number_or_boolean(value)
    except UserError:
        return str(value)


def as_written(value: Any) -> Any:
    """A parameter for a user's class: `5` is an integer, `5.0` a float and `"5"` text."""
    if isinstance(value, list) and any(map(_holds_unquoted, value)):
        return [as_written(item) for item in value]
    if isinstance(value, dict) and _holds_unquoted(value):
        return {str(key): as_written(item) for key, item in value.items()}
    if not isinstance(value, Unquoted):
        return value
    if value.lower() in _BOOLEANS:
        return boolean(value)
    for kind in (int, float):
        with suppress(ValueError):
            return kind(value.lower().replace(".inf", "inf"))
    return None if value == "None" else str(value)


def like_default(value: Any, default: Any) -> Any:
    """A parameter for a user's plain Python: as written, unless its default says what is meant."""
    if isinstance(default, str) and isinstance(value, str):
        return str(value)
    parsed = as_written(value)
    if isinstance(parsed, float) and parsed.is_integer():
        is_count = type(default) is int and isinstance(value, Unquoted) and "." not in value
        # Where the default is a float, 5 and 5.0 get one name, and `as_argument` hands over 5.0.
        return int(parsed) if is_count or isinstance(default, float) else parsed
    return parsed


def as_argument(parsed: Any, default: Any) -> Any:
    return float(parsed) if isinstance(default, float) and type(parsed) is int else parsed


def _holds_unquoted(value: Any) -> bool:
    """If it does not, then Python code handed it over, and the class gets that very object."""
    items = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return isinstance(value, Unquoted) or any(map(_holds_unquoted, items))


def swept(
    options: Mapping[str, Any], parsers: Mapping[str, Callable[[Any], Any]]
) -> list[dict[str, Any]]:
    """Every combination of the options' values, each of which may be a list."""
    axes = []
    for key, values in options.items():
        with located(key):
            axes.append([parsers[key](value) for value in several(values)])
    check_size("jobs", math.prod(map(len, axes)))
    return [dict(zip(options, values, strict=True)) for values in product(*axes)]


def several(value: Any) -> list[Any]:
    """A list, for which a single value may stand."""
    if isinstance(value, list) and not value:
        raise UserError("The list is empty. Give at least one value.")
    return value if isinstance(value, list) else [value]


def one_of(value: Any, choices: Iterable[str], what: str) -> str:
    choices, word = list(choices), str(value).strip().lower()
    if word not in choices:
        raise UserError(f"There is no {what} '{value}'. {suggest(word, choices)}")
    return word


def display_name(value: Any) -> str:
    """A name for legends and tables. Any text will do that a spreadsheet would not run."""
    name = unicodedata.normalize("NFC", str(value).strip())
    if value is None or not name or not name.isprintable() or len(name) > 80:
        raise UserError(f"The name {value!r} is not allowed. Give 1 to 80 printable characters.")
    if name[0] in "=+-@":
        raise UserError(
            f"The name '{name}' starts with '{name[0]}', which a spreadsheet reads as a formula. "
            "Start it with something else."
        )
    return name


def mapping(value: Any, keys: Iterable[str], others: bool = False) -> dict[str, Any]:
    """A mapping whose known keys are in lower case. Other keys are refused unless `others`."""
    keys = list(keys)
    if not isinstance(value, dict):
        raise UserError(f"{value!r} is not allowed. Give keys and values, like `{keys[0]}: ...`.")
    result = {}
    for typed, item in value.items():
        is_other = others and str(typed).lower() not in keys
        key = str(typed) if is_other else one_of(typed, keys, "key")
        if key in result:
            raise UserError(f"The key '{typed}' is there twice. Keep one.")
        result[key] = item
    return result


def spelling(name: str) -> str:
    """Of an algorithm's name, in which letter case, and `_` for `-`, make no difference."""
    return name.lower().replace("_", "-")


def positive(value: Any) -> int | float:
    if (result := number(value)) <= 0:
        raise UserError(f"{value} is not allowed. Give a number above 0.")
    return result


def only(parts: list[Any], what: str) -> Any:
    if len(parts) > 1:
        raise UserError(f"{what}: a parameter cannot be swept here. Give it a single value.")
    return parts[0]


def with_lists(value: Any) -> Any:
    """Give what Python code handed over as a config would have it."""
    if isinstance(value, dict):
        return {key: with_lists(item) for key, item in value.items()}
    if np.ma.is_masked(value):
        raise UserError(
            "Some values of an array are masked. Call `compressed()` to leave those out."
        )
    if hasattr(value, "tolist"):
        return value.tolist()
    return list(map(with_lists, value)) if isinstance(value, list | tuple | range) else value
