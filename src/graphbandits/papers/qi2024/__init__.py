"""Qi, Fei and Zhu, on graphs that join arms with similar means."""

from graphbandits.papers.qi2024 import bounds, claims, errata, flaws, lemmas
from graphbandits.theory.bounds import bounds_in
from graphbandits.theory.paper import Paper

PAPER = Paper(
    citation="Qi, Fei and Zhu, Graph Feedback Bandits with Similar Arms (UAI 2024)",
    bounds=bounds_in(bounds),
    claims=claims.CLAIMS + lemmas.CLAIMS,
    flaws=flaws.FLAWS,
    published_curves=26,
    errata=errata.ERRATA,
)
