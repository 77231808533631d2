"""Lykouris, Tardos and Wali, on UCB, Thompson sampling and elimination with any fixed graph."""

from graphbandits.papers.lykouris2020 import bounds, claims
from graphbandits.theory.bounds import bounds_in
from graphbandits.theory.paper import Paper

PAPER = Paper(
    citation="Lykouris, Tardos and Wali, Feedback graph regret bounds for Thompson Sampling and "
    "UCB (ALT 2020)",
    bounds=bounds_in(bounds),
    claims=claims.CLAIMS,
)
