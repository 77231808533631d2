"""Sizes past which a request is refused before any memory is taken, and a job's threads."""

from graphbandits.errors import UserError

LIMITS = {
    "arms": 20_000_000,
    "edges": 200_000_000,
    "edges from NetworkX": 20_000_000,
    "edges in a matrix": 20_000_000,
    "entries in a table": 100_000_000,
    "rounds": 10_000_000_000,
    "recorded pulls": 200_000_000,
    "seeds": 100_000,
    "jobs": 100_000,
    "values repeated through YAML anchors": 1_000_000,
}
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def check_size(what: str, size: float, roughly: bool = False) -> None:
    if size > LIMITS[what]:
        if size > 1e18:
            amount = "over 10^18"
        else:
            amount = f"an estimated {float(f'{size:.2g}'):,.0f}" if roughly else f"{size:,.0f}"
        raise UserError(f"That is {amount} {what}, and the limit is {LIMITS[what]:,}. Use fewer.")
