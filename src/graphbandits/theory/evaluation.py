"""Evaluates and judges bounds on the very instances that an experiment simulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats
from graphbandits.common.text import rounded
from graphbandits.problems.cell import Cell
from graphbandits.results.comparisons import slope
from graphbandits.results.experiment import Results
from graphbandits.results.frames import keyed
from graphbandits.results.sweeps import HORIZON, series
from graphbandits.theory.bounds import Bound
from graphbandits.theory.evidence import above
from graphbandits.theory.facts import Facts, NoValue, horizons_for
from graphbandits.theory.verdict_rows import row_without_value, verdict_row
from graphbandits.theory.verdicts import Case, Repeats, Verdict, as_stored, judge, unplayed_seeds

_HEAVY = 1_000_000  # stored edges, past which only a few graphs are measured unless a bound asks
_FEW = 2


@dataclass
class Values:
    """The values of one bound for one cell, with a row for each seed and a column for each horizon.

    Where the graph is not known exactly, a bound has a range of values. The weak end of that range
    is a bound in any case, and is the one that is stored and drawn.
    """

    cell: Cell
    bound: Bound
    weak: list[Floats] = field(default_factory=list)
    strong: list[Floats] = field(default_factory=list)
    worst: list[Floats] = field(default_factory=list)  # the trivial bound
    least: list[Floats] = field(default_factory=list)  # the least regret that is possible
    can_repeat: bool = True  # whether every instance can be played with other rewards
    random_play: list[float] = field(default_factory=list)  # its regret at the horizon
    notes: dict[str, None] = field(default_factory=dict)  # a set that keeps its order
    doubt: str = ""  # why it has a range
    may_not_apply: bool = False  # whether it has a value at only some ends of a range

    def add(self, facts: Facts) -> None:
        fits = self._fits(facts)
        if not self.cell.policy.side_observations:
            facts = facts.without_edges
        values = [self._evaluate(facts) if fits else np.full(len(facts.t), np.nan)]
        values += map(self._evaluate, facts.other_extremes() if fits else [])
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        weak, strong = (low, high) if self.bound.kind == "lower" else (high, low)
        self.weak.append(weak)
        self.strong.append(strong)
        self.worst.append(facts.worst)
        self.least.append(facts.least)
        self.can_repeat &= facts.traits.rewards.can_be_redrawn
        self.random_play.append(facts.random_play)
        self.may_not_apply |= len(set(np.isnan(values)[:, -1])) > 1
        if low[-1] < high[-1]:
            self.doubt = facts.doubt
            self.notes[f"the weaker end of a range, as {facts.doubt}"] = None

    def _fits(self, facts: Facts) -> bool:
        """Whether the instance meets the bound's assumptions. A user's problem's may differ."""
        if not facts.problem.is_own:
            return True
        fits = self.bound.applies(replace(self.cell, problem=facts.problem.as_on(facts.instance)))
        if not fits:
            self.notes["no value: its assumptions are not met"] = None
        return fits

    def _evaluate(self, facts: Facts) -> Floats:
        delta = self.cell.policy.parameters.get("delta", 1 / facts.t)
        try:
            with np.errstate(divide="ignore", over="ignore"):
                values = self.bound.formula(facts, facts.t, delta + 0 * facts.t)
        except NoValue as reason:
            self.notes[f"no value: {reason}"] = None
            return np.full(len(facts.t), np.nan)
        self.notes |= dict.fromkeys(filter(None, self.bound.caveat(facts).split("; ")))
        if self.bound.bayesian:
            self.notes["Bayesian"] = None
        if np.isinf(values[-1]):
            self.notes["infinite on some instances, as where two means tie"] = None
        return np.asarray(values)

    @property
    def has_value(self) -> bool:
        return not np.isnan(np.array(self.weak)[:, -1]).all()

    def case(self, values: list[Floats], regret: Floats) -> Case:
        problem = self.cell.problem
        return Case(
            is_lower=self.bound.kind == "lower",
            values=np.array(values)[:, -1],
            regret=regret,
            worst=np.array(self.worst)[:, -1],
            random_play=np.array(self.random_play),
            is_averaged=self.bound.bayesian and problem.varies_by_seed,
            worst_of_all=problem.most_regret,
            least=np.array(self.least)[:, -1],
            can_repeat=self.can_repeat,
            is_published=not self.bound.is_own,
        )

    def frame(self, t: Floats, regret: Floats) -> pd.DataFrame:
        """Its rows of bounds.parquet. Instances on which it has no value are left out."""
        values, bound = np.array(self.weak), self.bound
        valued = ~np.isnan(values[:, -1])
        mean, median, drawn, exceeded = (np.full(len(t), np.nan) for _ in range(4))
        note = "; ".join(self.notes)
        if valued.any():
            mean, median = values[valued].mean(axis=0), np.median(values[valued], axis=0)
            drawn = self._on_the_mean_regret(median)
            note = note.replace("no value:", "no value on some instances:")
        if valued.any() and bound.kind != "shape":
            exceeded[-1] = self.case(self.weak, regret).exceeded[valued].mean()
        columns = {"bound": bound.name, "t": t.astype(int), "value": mean, "kind": bound.kind}
        more = {"median": median, "exceeded": exceeded, "title": bound.title, "drawn": drawn}
        return pd.DataFrame(columns | {"note": note} | more)

    def _on_the_mean_regret(self, median: Floats) -> Floats:
        """Choose the line to draw beside the mean regret: the median, unless that claims too much.

        The bound's mean is always a bound on that regret, but one near-tie can dominate it. The
        least and the most possible regret stand in on the instances that have no finite value.
        """
        values, is_lower = np.array(self.weak), self.bound.kind == "lower"
        if self.bound.kind == "shape":
            return median
        if self.bound.bayesian:
            return np.asarray(values[~np.isnan(values[:, -1])].mean(axis=0))
        trivial = np.array(self.least if is_lower else self.worst)
        stronger = np.fmax if is_lower else np.fmin
        implied = stronger(values, trivial)[:, -1].mean()  # the most that the theorem says
        if stronger(median[-1], implied) == implied:
            return median
        return np.asarray(np.where(np.isfinite(values[:, -1:]), values, trivial).mean(axis=0))

    def verdict(self, regret: Floats, repeats: Repeats) -> dict[str, Any]:
        """Its row of verdicts.parquet. A range of values is judged at both its ends."""
        about = {"bound": self.bound.name, "title": self.bound.title, "kind": self.bound.kind}
        weak, strong = self.case(self.weak, regret), self.case(self.strong, regret)
        if not self.has_value:
            return about | row_without_value(regret)
        if reason := self.bound.why_untestable:
            row = verdict_row(weak, as_stored(weak, Verdict.UNTESTABLE))
            return about | row | {"evidence": f"{reason} {row['evidence']}"}
        row = self._judged(weak, repeats)
        if not np.array_equal(weak.values, strong.values, equal_nan=True):
            row = _of_both_ends(row, self._judged(strong, repeats), self.doubt)
        if self.may_not_apply and row["verdict"] == Verdict.FAILS:
            row["verdict"] = Verdict.INCONCLUSIVE.value
            row["evidence"] += (
                " But the bound has no value on some graphs that the runs may have had."
            )
        return about | row

    def _judged(self, case: Case, repeats: Repeats) -> dict[str, Any]:
        """Rare instances may make a Bayesian upper bound true, so it fails only after a search."""
        problem = self.cell.problem
        judged = judge(case, repeats, problem.varies_by_seed)
        if judged.verdict == Verdict.FAILS and case.is_averaged and not case.is_lower:
            further, t = Values(self.cell, self.bound), horizons_for(problem)
            for seed in unplayed_seeds(self.cell.seeds, repeats):
                further.add(Facts(repeats.problem, self.cell.seed(seed), t))
            case = replace(case, unplayed=[values[-1] for values in further.weak])
            judged = judge(case, repeats, problem.varies_by_seed)
        return verdict_row(case, judged)


def _of_both_ends(weak: dict[str, Any], strong: dict[str, Any], doubt: str) -> dict[str, Any]:
    """A bound that is met at the strong end of its range is met whatever its value."""
    if weak["verdict"] == strong["verdict"]:
        return weak
    is_met = (strong["verdict"], weak["verdict"]) == (Verdict.HOLDS, Verdict.VACUOUS)
    evidence = (
        f"{strong['evidence']} The bound has a range, as {doubt}. That is its strong end, where "
        f"the verdict is '{strong['verdict']}'. At the weak end, {rounded(weak['value'])}, it is "
        f"'{weak['verdict']}'."
    )
    verdict = Verdict.HOLDS if is_met else Verdict.INCONCLUSIVE
    return strong | {"verdict": verdict.value, "evidence": evidence}


def evaluate(
    results: Results, bounds: Sequence[Bound], repeats_of: Callable[[Cell], Repeats]
) -> tuple[pd.DataFrame, pd.DataFrame, pd.DataFrame]:
    """The bounds of each cell, the verdicts on them, and the quantities of each instance."""
    repeats_of = cache(repeats_of)
    evaluated, measured = [], []
    verdicts: dict[tuple[Cell, str], dict[str, Any]] = {}
    for cells in results.manifest.by_problem:
        problem = results.problem_played_by(cells)
        cells, t = [replace(cell, problem=problem) for cell in cells], horizons_for(problem)
        values = [Values(cell, bound) for cell in cells for bound in bounds if bound.applies(cell)]
        measured.append((cells[0], _visit_instances(cells, t, values)))
        for each in values:
            regret = results.runs_of(each.cell).regret[:, -1]
            evaluated.append((each.cell, each.frame(t, regret)))
            if each.has_value or each.bound.is_own:
                verdicts[each.cell, each.bound.name] = each.verdict(regret, repeats_of(each.cell))
    for bound in bounds:
        if bound.slope_tested_in == results.manifest.name:
            _judge_slopes(results, bound, verdicts)
    judged = [(cell, pd.DataFrame([row])) for (cell, _), row in verdicts.items()]
    every = results.manifest.cells
    return (
        keyed(evaluated, every),
        keyed(judged, every).astype({"seed": "Int64"}),
        keyed(measured, every, without="algorithm"),
    )


def _judge_slopes(
    results: Results, bound: Bound, verdicts: dict[tuple[Cell, str], dict[str, Any]]
) -> None:
    """Set a lower bound of the form c·ln T against the growth of regret from horizon to horizon."""
    for cells in series(results.manifest.papers_cells, HORIZON):
        if len(cells) < 2:
            continue
        rows = [verdicts[cell, bound.name] for cell in cells]
        logs = np.log([cell.problem.horizon for cell in cells])
        measured = slope(logs, [results.runs_of(cell).regret[:, -1] for cell in cells])
        claimed = rows[-1]["value"] / logs[-1]
        evidence = (
            f"From T = {cells[0].problem.horizon:,} to {cells[-1].problem.horizon:,}, mean regret "
            f"grows by {measured} for each unit of ln T, and the bound by {rounded(claimed)}."
        )
        for row in rows:
            row |= {"verdict": above(measured, claimed).value, "evidence": evidence}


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
