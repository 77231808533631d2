"""The sizes at which an experiment can be played again in a few seconds."""

from collections.abc import Sequence

from graphbandits.problems.cell import Cell

_ROUNDS, _ARMS, _SEEDS = 5000, 500, 5


def has_free_arms(cells: Sequence[Cell]) -> bool:
    """Whether each problem would work with another number of arms."""
    return all(
        not problem.ballooning
        and not problem.is_own
        and not problem.distribution.data
        and not (problem.graph.data or problem.graph.source)
        for problem in (cell.problem for cell in cells)
    )


def small_sizes(cells: Sequence[Cell]) -> dict[str, int]:
    """Arguments for `graphbandits.rerun`. The arms are cut only where no parameter counts them."""
    sizes = {"horizon": min(max(cell.problem.horizon for cell in cells), _ROUNDS)}
    if any(cell.problem.is_own for cell in cells):  # its function may allow no other horizon
        sizes = {}
    arms = {cell.problem.arms for cell in cells}
    counts = [value for cell in cells for value in cell.problem.graph.parameters.values()]
    if has_free_arms(cells) and max(arms) > _ARMS:
        fewest = max([2, *(value for value in counts if type(value) is int)])
        sizes["arms"] = min(max(arms), max(_ARMS, -(-fewest * max(arms) // min(arms))))
    return sizes | {"seeds": min(max(cell.seeds for cell in cells), _SEEDS)}
