"""Lykouris, Tardos and Wali, on UCB, Thompson sampling and elimination with any fixed graph."""

from graphbandits.papers.lykouris2020 import bounds, claims
from graphbandits.theory.bounds import bounds_in
from graphbandits.theory.paper import Paper

PAPER = Paper(
    citation="Lykouris, Tardos and Wali, Feedback graph regret bounds for Thompson Sampling and "
    "UCB (ALT 2020)",
    bounds=bounds_in(bounds),
    claims=claims.CLAIMS,
    numbering="We use the preprint's numbers. In the proceedings, Definition 3.1 is Definition 2, "
    "Lemma 3.2 is Lemma 3, Theorem 3.3 is Theorem 4, Remark 3.1 is Remark 5, Theorem 4.1 is "
    "Theorem 6, Corollary 4.2 is Corollary 7, Remark 4.1 is Remark 8, Theorem 5.4 is Theorem 12 "
    "and Corollary 5.5 is Corollary 13.",
)
