"""Sizes past which a request is refused before any memory is taken."""

from graphbandits.errors import UserError

LIMITS = {
    "arms": 20_000_000,
    "edges": 200_000_000,
    "edges from NetworkX": 20_000_000,
    "rounds": 10_000_000_000,
    "recorded pulls": 200_000_000,
    "seeds": 100_000,
    "jobs": 100_000,
}


def check_size(what: str, size: float) -> None:
    if size > LIMITS[what]:
        raise UserError(
            f"That is {size:,.0f} {what}, and the limit is {LIMITS[what]:,}. Use fewer."
        )
