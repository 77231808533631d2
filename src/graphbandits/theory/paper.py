"""What a folder of `papers/` provides."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphbandits.theory.bounds import Bound
from graphbandits.theory.evidence import Claim


@dataclass(frozen=True)
class Paper:
    citation: str
    bounds: Sequence[Bound] = ()
    claims: Sequence[Claim] = ()  # about how the algorithms behave; each bound is a claim too
