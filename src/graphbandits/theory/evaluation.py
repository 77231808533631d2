"""Evaluates the bounds on the very instances that an experiment simulated."""

from dataclasses import asdict, dataclass, field
from pathlib import Path

import numpy as np
import pandas as pd
from tqdm import tqdm

from graphbandits.arrays import Floats
from graphbandits.cells import Cell
from graphbandits.grouping import grouped
from graphbandits.instances.instance import Seed
from graphbandits.results.entries import Entry
from graphbandits.results.manifest import Manifest
from graphbandits.results.summary import write_frame
from graphbandits.theory.bounds import BOUNDS, Bound
from graphbandits.theory.facts import Facts, NoValue, Setting
from graphbandits.theory.quantities import EXACT

_HEAVY = 1_000_000  # stored edges, past which only a few graphs are measured unless a bound asks
_FEW = 2


@dataclass
class Average:
    """One bound of one cell, over its seeds."""

    entry: Entry
    cell: Cell
    bound: Bound
    values: list[Floats] = field(default_factory=list)
    notes: dict[str, None] = field(default_factory=dict)  # a set that keeps its order

    def add(self, facts: Facts) -> None:
        t, problem = facts.setting.t, self.cell.problem
        delta = np.broadcast_to(self.cell.algorithm.parameters.get("delta", 1 / t), t.shape)
        try:
            with np.errstate(divide="ignore", over="ignore"):
                self.values.append(self.bound.formula(facts, t, delta))
        except NoValue as reason:
            self.values.append(np.full(len(t), np.nan))
            self.notes[f"no value: {reason}"] = None
            return
        if self.bound.caveat:
            self.notes[self.bound.caveat] = None
        if self.bound.uses and (status := getattr(facts.graph, f"{self.bound.uses}_is")) != EXACT:
            self.notes[f"{'α' if self.bound.uses == 'alpha' else 'W'}: {status}"] = None
        if self.bound.name.startswith("qi-") and problem.arms > problem.horizon:
            self.notes["the paper assumes K ≤ T"] = None
        if np.isinf(self.values[-1][-1]):
            self.notes["infinite because two means tie"] = None

    def frame(self, t: Floats) -> pd.DataFrame:
        value, note = np.mean(self.values, axis=0), "; ".join(self.notes)
        columns = {"bound": self.bound.name, "t": t.astype(int), "value": value}
        return pd.DataFrame(columns | {"kind": self.bound.kind, "note": note})


def evaluate(manifest: Manifest) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The bounds of each cell, and the quantities of each instance."""
    bounds, measured = [], []
    problems = grouped(manifest.entries, lambda entry: entry.keys | {"algorithm": None})
    for entries in tqdm(problems, desc="bounds", unit="problem"):
        cells = [Cell.described(entry.parameters, manifest.results) for entry in entries]
        horizon = cells[0].problem.horizon
        setting = Setting(
            cells[0].problem, np.unique(np.geomspace(min(10, horizon), horizon, 25).round())
        )
        averages = [
            Average(entry, cell, bound)
            for entry, cell in zip(entries, cells, strict=True)
            for bound in BOUNDS.values()
            if bound.applies(cell)
        ]
        rows, heavy = [], False
        for seed in range(max(entry.seeds for entry in entries)):
            facts = Facts(setting, Seed(cells[0].master_seed, seed))
            for average in averages:
                if seed < average.entry.seeds:
                    average.add(facts)
            if not heavy or seed < _FEW or "graph" in vars(facts):
                rows.append({"seed": seed} | asdict(facts.graph))
                heavy = len(getattr(facts.instance.graph, "edges", ())) > 2 * _HEAVY
        bounds += [(average.entry, average.frame(setting.t)) for average in averages]
        measured.append((entries[0], pd.DataFrame(rows)))
    quantities = pd.concat(
        [pd.DataFrame(entry.keys, index=part.index).join(part) for entry, part in measured]
    )
    return manifest.labelled(bounds), quantities.drop(columns="algorithm").astype(
        {"epsilon": float}
    )


def write_bounds(folder: Path) -> None:
    bounds, quantities = evaluate(Manifest(folder / "manifest.json"))
    write_frame(bounds, folder / "bounds.parquet")
    write_frame(quantities, folder / "quantities.parquet")
