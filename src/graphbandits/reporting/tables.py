"""An experiment's tables, as rows of labels that any kind of document can set."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from typing import Any

from graphbandits.common.text import as_label, with_interval
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, common, joined, varying
from graphbandits.results.comparisons import as_good_as_the_best
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of

BOLD_MEANS = (
    "Bold marks each algorithm that no other beats on that problem by a paired t-test (two-sided, "
    "at the 5% level after Holm's correction over all pairs)."
)


@dataclass(frozen=True)
class Table:
    header: list[str]
    rows: list[list[str]]
    caption: str = ""
    bold: frozenset[tuple[int, int]] = field(default_factory=frozenset)  # (row, column)
    notes: Sequence[str] = ()  # below it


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
        regret = with_interval(row["mean"], row["ci_low"], row["ci_high"])
        rows.append(
            [*place, regret, f"{row['best_share']:.1%}", f"{row['seconds']:.2g}", str(cell.seeds)]
        )
    caption = f"Final regret, with its 95% interval: {shared}." + (f" {BOLD_MEANS}" if best else "")
    bold = frozenset((row, len(header)) for row, cell in enumerate(order) if cell in best)
    titles = ["Regret", "Pulls to a best arm", "CPU seconds a run", "Seeds"]
    return Table([*header, *titles], rows, caption, bold)


def bounds_table(results: Results, names: Collection[str]) -> Table:
    """A row for each of these bounds on each cell that it is about."""
    cells = results.manifest.cells
    _, places, _ = _places(cells)
    final = results.bounds[results.bounds["t"] == results.bounds["horizon"]]
    rows = []
    for cell, place in zip(cells, places, strict=True):
        judged = {row["bound"]: row for row in rows_of(cell, results.verdicts).to_dict("records")}
        for bound in rows_of(cell, final).to_dict("records"):
            if bound["bound"] in names:
                row = judged.get(bound["bound"], {"verdict": "no value", "evidence": ""})
                note = f" ({as_label(bound['note'])})" if bound["note"] else ""
                title = f"{bound['title']} ({bound['kind']})"
                rows.append(
                    [row["verdict"], title, ", ".join(reversed(place)), row["evidence"] + note]
                )
    return Table(["Verdict", "Bound", "Case", "Measured at the horizon"], rows)


def _places(cells: list[Cell]) -> tuple[list[str], list[list[Any]], str]:
    """The columns that tell cells apart, their labels in each, and what they all share."""
    labels = [captions(cell) for cell in cells]
    others = [key for key in varying(labels) if key != "algorithm"]
    places = [([joined(row, others)] if others else []) + [str(row["algorithm"])] for row in labels]
    shared = joined(common(labels) | {"algorithm": None})
    return (["Problem"] if others else []) + ["Algorithm"], places, shared
