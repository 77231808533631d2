"""A cell in words, as labels for figures and tables."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from graphbandits.problems.cell import Cell
from graphbandits.results.sweeps import Axis

Captions = Mapping[str, Any]  # for each key of a cell, its label, or None if it has nothing to say


def captions(cell: Cell, without: Axis | None = None) -> dict[str, str | None]:
    """`without` leaves out the value on one axis."""
    problem = cell.problem
    found: dict[str, str | None] = {
        key: part.caption(without.parameter if without and without.key == key else "")
        for key, part in cell.parts.items()
    }
    found["epsilon"] = None if problem.epsilon is None else f"ε = {problem.epsilon:.12g}"
    found["arms"] = None if problem.ballooning else f"K = {problem.arms:,}"
    found["horizon"] = f"T = {problem.horizon:,}"
    return found | ({without.key: None} if without and not without.parameter else {})


def joined(labels: Captions, keys: Iterable[str] | None = None) -> str:
    """Like `uniform means, ε = 0.1`."""
    wanted = list(labels if keys is None else keys)
    return ", ".join(str(label) for key, label in labels.items() if key in wanted and label)


def varying(rows: Sequence[Captions]) -> list[str]:
    """The keys that tell the rows apart."""
    return [key for key in rows[0] if len({row[key] for row in rows}) > 1]


def telling_keys(rows: Sequence[Captions]) -> list[str]:
    """Likewise, but without the rewards where those follow from the rest."""
    keys = varying(rows)
    fewer = [key for key in keys if key != "rewards"]
    is_enough = len({joined(row, fewer) for row in rows}) == len({joined(r, keys) for r in rows})
    return fewer if is_enough else keys


def common(rows: Sequence[Captions]) -> dict[str, Any]:
    """The labels that every row has."""
    return {key: label for key, label in rows[0].items() if key not in varying(rows)}
