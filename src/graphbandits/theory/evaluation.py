"""Evaluates and judges bounds on the very instances that an experiment simulated."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from functools import cache, partial

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats
from graphbandits.problems.cell import Cell
from graphbandits.results.experiment import Results
from graphbandits.results.frames import keyed, keyed_and_swept
from graphbandits.theory.bounds import Bound
from graphbandits.theory.facts import Facts, NoValue, horizons_for
from graphbandits.theory.verdicts import REPEATS, judge, on_wrong_side

_HEAVY = 1_000_000  # stored edges, past which only a few graphs are measured unless a bound asks
_FEW = 2

Repeat = Callable[
    [Cell, int, int], Floats
]  # the final regret of so many more runs on a seed's instance


@dataclass
class Values:
    """The values of one bound for one cell, with a row for each seed."""

    cell: Cell
    bound: Bound
    rows: list[Floats] = field(default_factory=list)
    trivial: list[float] = field(default_factory=list)  # at the horizon
    notes: dict[str, None] = field(default_factory=dict)  # a set that keeps its order

    def add(self, facts: Facts) -> None:
        delta = self.cell.policy.parameters.get("delta", 1 / facts.t)
        self.trivial.append(facts.t[-1] * facts.spread[-1])
        try:
            with np.errstate(divide="ignore", over="ignore"):
                self.rows.append(self.bound.formula(facts, facts.t, delta + 0 * facts.t))
        except NoValue as reason:
            self.rows.append(np.full(len(facts.t), np.nan))
            self.notes[f"no value: {reason}"] = None
            return
        self.notes |= dict.fromkeys(filter(None, self.bound.caveat(facts).split("; ")))
        if np.isinf(self.rows[-1][-1]):
            self.notes["infinite on some instances, as where two means tie"] = None

    def frame(self, t: Floats, regret: Floats) -> pd.DataFrame:
        """Its rows of bounds.parquet. Instances on which it has no value are left out."""
        values, bound = np.array(self.rows), self.bound
        valued = ~np.isnan(values[:, -1])
        mean, median, exceeded = (np.full(len(t), np.nan) for _ in range(3))
        if valued.any():
            mean, median = values[valued].mean(axis=0), np.median(values[valued], axis=0)
        if valued.any() and bound.kind != "shape":
            exceeded[-1] = on_wrong_side(bound.kind, values[:, -1], regret)[valued].mean()
        columns = {"bound": bound.name, "t": t.astype(int), "value": mean, "kind": bound.kind}
        more = {"median": median, "exceeded": exceeded, "title": bound.title}
        return pd.DataFrame(columns | {"note": "; ".join(self.notes)} | more)

    def verdict(self, regret: Floats, repeat: Callable[[int], Floats]) -> pd.DataFrame:
        """Its row of verdicts.parquet, or none if it has no value."""
        values, bound = np.array(self.rows)[:, -1], self.bound
        if np.isnan(values).all():
            return pd.DataFrame()
        repeated = repeat if self.cell.problem.varies_by_seed else None
        testable = bound.kind != "shape" and not bound.asymptotic
        judged = judge(bound.kind, values, np.array(self.trivial), regret, repeated, testable)
        about = {"bound": bound.name, "title": bound.title, "kind": bound.kind}
        return pd.DataFrame([about | asdict(judged)])


def evaluate(
    results: Results, bounds: Sequence[Bound], repeat: Repeat
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The bounds of each cell, the verdicts on them, and the quantities of each instance."""
    evaluated, judged, measured, repeat = [], [], [], cache(repeat)
    for cells in results.manifest.by_problem:
        t = horizons_for(cells[0].problem)
        values = [Values(cell, bound) for cell in cells for bound in bounds if bound.applies(cell)]
        measured.append((cells[0], _visit_instances(cells, t, values)))
        for each in values:
            regret = results.runs_of(each.cell).regret[:, -1]
            evaluated.append((each.cell, each.frame(t, regret)))
            judged.append((each.cell, each.verdict(regret, partial(repeat, each.cell, REPEATS))))
    verdicts = keyed([(cell, row) for cell, row in judged if len(row)])
    return keyed_and_swept(evaluated), verdicts, keyed(measured).drop(columns="algorithm")


def _visit_instances(cells: list[Cell], t: Floats, values: list[Values]) -> pd.DataFrame:
    """Add each instance of one problem to the values, and return the instances' quantities."""
    problem, quantities, heavy = cells[0].problem, [], False
    facts = Facts(problem, cells[0].seed(0), t)
    for seed in range(max(cell.seeds for cell in cells)):
        if problem.varies_by_seed:
            facts = Facts(problem, cells[0].seed(seed), t)
        for each in values:
            if seed < each.cell.seeds:
                each.add(facts)
        if not heavy or seed < _FEW or facts.has_quantities:
            quantities.append({"seed": seed} | facts.quantities.columns())
            heavy = facts.instance.graph.stored_edges > _HEAVY
    return pd.DataFrame(quantities)
