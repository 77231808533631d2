"""The keys that a config gives for a file. Each is obeyed or refused."""

from collections.abc import Callable, Mapping
from typing import Any

from graphbandits.common.values import located, several
from graphbandits.errors import UserError


class Keys:
    """A reader takes the keys that it obeys, and any that are left at the end are refused."""

    def __init__(self, options: Mapping[str, Any]) -> None:
        self.given = {key: value for key, value in options.items() if value is not None}
        self._taken: set[str] = set()

    def take(self, key: str, parse: Callable[[Any], Any] = str) -> Any:
        """Return the key's parsed value, or None if the key is not given."""
        self._taken.add(key)
        with located(key):
            return parse(self.given[key]) if key in self.given else None

    def is_false(self, key: str) -> bool:
        """Say whether a key that names a column is `false`, which stands for no column."""
        return key in self.given and not self.names_in(key) and bool(self.take(key))

    def names_in(self, *keys: str) -> list[str]:
        """Return the columns that these keys name, each once, without taking the keys."""
        names = [
            str(name) for key in keys if key in self.given for name in several(self.given[key])
        ]
        return [name for name in dict.fromkeys(names) if name.lower() != "false"]

    def columns(self, key: str) -> list[str]:
        self.take(key, several)
        return self.names_in(key)

    def refuse_rest(self, read_as: str) -> None:
        for key in self.given:
            if key not in self._taken:
                raise UserError(
                    f"`{key}` does not apply to {read_as} in a file of this type. Leave it out."
                )
