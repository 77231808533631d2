"""An experiment's tables, as rows of labels that any kind of document can set."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.text import as_label, rounded, with_interval
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, common, joined, varying
from graphbandits.results.comparisons import as_good_as_the_best
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of

BOLD_MEANS = (
    "Bold marks the least regret on each problem, and any that a paired t-test cannot tell from it "
    "(two-sided, at the 5% level after Holm's correction)."
)


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    caption: str = ""
    bold: frozenset[tuple[int, int]] = field(default_factory=frozenset)  # (row, column)


def best_cells(results: Results) -> set[Cell]:
    """Where algorithms share a problem, the best and those that cannot be told from it."""
    best: set[Cell] = set()
    for cells in results.manifest.by_problem:
        if len(cells) > 1:
            marks = as_good_as_the_best([results.runs_of(cell).regret[:, -1] for cell in cells])
            best |= {cell for cell, marked in zip(cells, marks, strict=True) if marked}
    return best


def regret_table(results: Results) -> Table:
    """A row for each cell."""
    cells, best = results.manifest.cells, best_cells(results)
    order = [cell for same in results.manifest.by_problem for cell in same]
    numbers = dict(zip(cells, results.table.to_dict("records"), strict=True))
    header, places, shared = _places(order)
    rows = []
    for cell, place in zip(order, places, strict=True):
        row = numbers[cell]
        regret = with_interval(row["mean"], max(row["ci_low"], 0), row["ci_high"])
        rows.append(
            [*place, regret, f"{row['best_share']:.1%}", f"{row['seconds']:.2g}", str(cell.seeds)]
        )
    caption = f"Final regret, with its 95% interval: {shared}." + (f" {BOLD_MEANS}" if best else "")
    bold = frozenset((row, len(header)) for row, cell in enumerate(order) if cell in best)
    titles = ["Regret", "Pulls to a best arm", "CPU seconds a run", "Seeds"]
    return Table([*header, *titles], rows, caption, bold)


def bounds_table(results: Results, verdicts: pd.DataFrame) -> Table:
    """A row for each bound of each cell, at the horizon."""
    cells = results.manifest.cells
    header, places, _ = _places(cells)
    final, rows = results.bounds[results.bounds["t"] == results.bounds["horizon"]], []
    for cell, place, regret in zip(cells, places, results.table["mean"], strict=True):
        judged = rows_of(cell, verdicts).set_index("bound")["verdict"]
        for bound in rows_of(cell, final).to_dict("records"):
            value = "" if np.isnan(bound["median"]) else rounded(bound["median"])
            share = "" if np.isnan(bound["exceeded"]) else f"{bound['exceeded']:.0%}"
            words = [judged.get(bound["bound"], ""), as_label(bound["note"])]
            rows.append(
                [
                    *place,
                    rounded(regret),
                    bound["title"],
                    bound["kind"],
                    value,
                    share,
                    *words,
                ]
            )
    titles = [
        "Regret",
        "Bound",
        "Kind",
        "Median value",
        "Runs on the wrong side",
        "Verdict",
        "Note",
    ]
    caption = "The bounds at the horizon, with those that are negative or off the figure's scale."
    return Table([*header, *titles], rows, caption)


def _places(cells: list[Cell]) -> tuple[list[str], list[list[Any]], str]:
    """The columns that tell cells apart, their labels in each, and what they all share."""
    labels = [captions(cell) for cell in cells]
    others = [key for key in varying(labels) if key != "algorithm"]
    places = [([joined(row, others)] if others else []) + [str(row["algorithm"])] for row in labels]
    shared = joined(common(labels) | {"algorithm": None})
    return (["Problem"] if others else []) + ["Algorithm"], places, shared
