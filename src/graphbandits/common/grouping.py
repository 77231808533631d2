"""Grouping that keeps the order of first appearance."""

from collections.abc import Callable, Iterable
from typing import TypeVar

Item = TypeVar("Item")


def grouped(items: Iterable[Item], by: Callable[[Item], object]) -> list[list[Item]]:
    """`by` may return dicts or lists: what has the same repr is one group."""
    groups: dict[str, list[Item]] = {}
    for item in items:
        groups.setdefault(repr(by(item)), []).append(item)
    return list(groups.values())
