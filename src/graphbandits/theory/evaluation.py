"""Evaluates bounds on the very instances that an experiment simulated."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd
from tqdm import tqdm

from graphbandits.common.arrays import Floats
from graphbandits.common.grouping import grouped
from graphbandits.problems.cell import Cell
from graphbandits.results.frames import keyed, keyed_and_swept
from graphbandits.results.manifest import Manifest
from graphbandits.theory.bounds import Bound
from graphbandits.theory.facts import Facts, NoValue

_HEAVY = 1_000_000  # stored edges, past which only a few graphs are measured unless a bound asks
_FEW = 2


@dataclass
class Values:
    """The values of one bound for one cell, with a row for each seed."""

    cell: Cell
    bound: Bound
    rows: list[Floats] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)  # a set that keeps its order

    def add(self, facts: Facts) -> None:
        delta = np.broadcast_to(
            self.cell.policy.parameters.get("delta", 1 / facts.t), facts.t.shape
        )
        try:
            with np.errstate(divide="ignore", over="ignore"):
                self.rows.append(self.bound.formula(facts, facts.t, delta))
        except NoValue as reason:
            self.rows.append(np.full(len(facts.t), np.nan))
            self.notes[f"no value: {reason}"] = None
            return
        self.notes |= dict.fromkeys(filter(None, self.bound.caveat(facts).split("; ")))
        if np.isinf(self.rows[-1][-1]):
            self.notes["infinite because two means tie"] = None

    def frame(self, t: Floats) -> pd.DataFrame:
        value, note = np.mean(self.rows, axis=0), "; ".join(self.notes)
        columns = {"bound": self.bound.name, "t": t.astype(int), "value": value}
        return pd.DataFrame(columns | {"kind": self.bound.kind, "note": note})


def evaluate(manifest: Manifest, bounds: Sequence[Bound]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The bounds of each cell, and the quantities of each instance."""
    evaluated, measured = [], []
    same_problem = grouped(manifest.cells, lambda cell: cell.keys | {"algorithm": None})
    for cells in tqdm(same_problem, desc="bounds", unit="problem"):
        problem = cells[0].problem
        t = np.unique(np.geomspace(min(10, problem.horizon), problem.horizon, 25).round())
        values = [Values(cell, bound) for cell in cells for bound in bounds if bound.applies(cell)]
        quantities, heavy = [], False
        for seed in range(max(cell.seeds for cell in cells)):
            facts = Facts(problem, cells[0].seed(seed), t)
            for each in values:
                if seed < each.cell.seeds:
                    each.add(facts)
            if not heavy or seed < _FEW or facts.has_quantities:
                quantities.append({"seed": seed} | facts.quantities.columns())
                heavy = facts.instance.graph.stored_edges > _HEAVY
        evaluated += [(each.cell, each.frame(t)) for each in values]
        measured.append((cells[0], pd.DataFrame(quantities)))
    return keyed_and_swept(evaluated), keyed(measured).drop(columns="algorithm")
