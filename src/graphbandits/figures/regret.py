"""Regret against time, as the papers draw it."""

import pandas as pd

from graphbandits.common.grouping import grouped
from graphbandits.figures.bounds import requested_bounds
from graphbandits.figures.facets import (
    MOST_IN_LEGEND,
    Facet,
    by_round,
    drawn_panels,
    labelled,
)
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, varying
from graphbandits.results.display import FigureOptions
from graphbandits.results.experiment import Results


def regret_facets(results: Results, options: FigureOptions) -> list[Facet]:
    return [
        Facet(
            pd.concat(
                [labelled(by_round(results, cell, options), cell) for cell in cells],
                ignore_index=True,
            ),
            xlabel="Round",
            ylabel=options.metric_title,
            title=panel.title,
            xscale=options.xscale or "linear",
            bounds=requested_bounds(
                results, [[cell] for cell in cells], list(map(captions, cells)), options
            ),
            is_by_round=True,
            family=(place, cells[0].problem.horizon),
        )
        for place, panel in enumerate(drawn_panels(results, options))
        for cells in readable_parts(panel.cells)
    ]


def readable_parts(cells: list[Cell]) -> list[list[Cell]]:
    """Split a panel by horizon, then while it has over 8 curves or over 4 of one algorithm."""
    rows = [captions(cell) for cell in cells]
    factors = [key for key in varying(rows) if key != "algorithm"]
    most_alike = max(map(len, grouped(cells, lambda cell: cell.policy.name)))
    is_crowded = len(cells) > MOST_IN_LEGEND or most_alike > 4
    if "horizon" not in factors and not (factors and is_crowded):
        return [cells]
    by = max(factors, key=lambda key: (key == "horizon", len({row[key] for row in rows})))
    groups = grouped(cells, lambda cell: captions(cell)[by])
    return [part for group in groups for part in readable_parts(group)]
