"""Checks that the algorithms, the bounds and the quantity which `figure:` names are there."""

from collections.abc import Callable, Iterable, Sequence

from graphbandits.errors import UserError, suggest
from graphbandits.problems.cell import Cell
from graphbandits.results.display import METRICS, FigureOptions, names_of


def check_figure_names(
    options: FigureOptions, cells: Sequence[Cell], bounds: Callable[[], Iterable[str]]
) -> None:
    """`bounds` lists the names of the bounds that apply. It is called only if one is asked for."""
    algorithms = {cell.policy.name for cell in cells}
    _check("highlight", "algorithm", [options.highlight] if options.highlight else [], algorithms)
    _check(
        "algorithms",
        "algorithm",
        options.algorithms,
        {n for cell in cells for n in names_of(cell.policy)},
    )
    _check("bounds", "bound", options.bounds, set(bounds()) if options.bounds else set())
    records = {name for cell in options.drawn(cells) for name in cell.policy.records}
    _check("metric", "metric or record", [options.metric], {*METRICS, *records})
    if options.x == "w" and not all(cell.problem.traits.is_fixed for cell in options.drawn(cells)):
        raise UserError("x: w has no one value on a graph whose edges are drawn in each round.")


def _check(key: str, what: str, names: Sequence[str], known: set[str]) -> None:
    for name in names:
        if name not in known:
            raise UserError(
                f"{key}: there is no {what} '{name}' here. {suggest(name, sorted(known))}"
            )
