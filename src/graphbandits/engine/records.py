"""An algorithm's *records*: numbers of its own, which are stored by round beside its regret."""

import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numba import types
from numba.extending import overload

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import hot
from graphbandits.engine.state import Bandit, VerbError


def record(bandit: Bandit, name: str, value: float) -> None:
    """Set one of its `records`. A round stores the last value that is set before the next pull."""
    _record(bandit, _code(name), float(value))


@overload(record, prefer_literal=True, strict=False)
def _compiled_record(bandit: Any, name: Any, value: Any) -> Any:
    """The name is turned into its number once, as the algorithm is compiled."""
    if not isinstance(name, types.StringLiteral):
        return None
    code = _code(name.literal_value)
    return lambda bandit, name, value: _record(bandit, code, value * 1.0)


@hot
def _record(bandit: Bandit, code: int, value: float) -> None:
    checkpoint = bandit.recorded  # the next one, unless the round just played is one
    if checkpoint and bandit.checkpoints[checkpoint - 1] == bandit.played:
        checkpoint -= 1
    for which in range(len(bandit.record_codes)):
        if bandit.record_codes[which] == code:
            entry = 2 * (which * len(bandit.checkpoints) + checkpoint)
            bandit.records[entry], bandit.records[entry + 1] = value, 1
            return
    raise VerbError("it records a name that is not in its list `records`")


def codes_of(names: Sequence[str]) -> Ints:
    return np.array(list(map(_code, names)), np.int64)


def _code(name: str) -> int:
    return zlib.crc32(name.encode())


def by_checkpoint(records: Floats, names: Sequence[str]) -> dict[str, Floats]:
    """Give each record's value at every checkpoint. Before it is first set, that is NaN."""
    found = {}
    for name, rows in zip(names, records.reshape(len(names), -1, 2) if names else (), strict=True):
        values, is_set = rows.T
        found[name] = np.r_[np.nan, values[is_set > 0]][np.cumsum(is_set > 0)]
    return found
