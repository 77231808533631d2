"""The names that an algorithm may give its records. Each becomes a column of the results."""

from typing import Any

from graphbandits.errors import UserError
from graphbandits.problems.cell import COLUMNS, KEYS


def parse_records(names: Any) -> tuple[str, ...]:
    """From a list of names, or a single one."""
    listed = list(names) if isinstance(names, list | tuple) else [names]
    for name in listed:
        if not (isinstance(name, str) and name.isidentifier()):
            raise UserError(f"records: {name!r} is not allowed. Give names such as 'active'.")
        if name.lower() in (*KEYS, *COLUMNS):
            raise UserError(f"records: the results have a column '{name}' already. Rename it.")
    return tuple(dict.fromkeys(listed))
