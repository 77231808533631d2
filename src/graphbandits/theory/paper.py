"""What a folder of `papers/` provides."""

from collections.abc import Sequence
from dataclasses import dataclass

from graphbandits.theory.bounds import Bound
from graphbandits.theory.evidence import Claim


@dataclass(frozen=True)
class Erratum:
    place: str
    text: str
    shown_by: str


@dataclass(frozen=True)
class Paper:
    citation: str
    bounds: Sequence[Bound] = ()
    claims: Sequence[Claim] = ()  # its other statements, each judged only on its own experiments
    errata: Sequence[Erratum] = ()  # only those that change a number or a conclusion
