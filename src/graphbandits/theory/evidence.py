"""The measurements that claims are judged on, and the rules of judgement."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats, Ints
from graphbandits.common.grouping import grouped
from graphbandits.common.text import rounded
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, joined
from graphbandits.results.comparisons import paired
from graphbandits.results.experiment import Results
from graphbandits.results.frames import rows_of
from graphbandits.results.intervals import Interval
from graphbandits.theory.verdicts import Verdict

LINEAR = 0.9  # growth exponents above this count as linear


@dataclass(frozen=True)
class Finding:
    """What one case says of a claim."""

    verdict: Verdict
    experiment: str
    place: str  # the case, as a label
    text: str  # what was measured, as a label


def above(measured: Interval, threshold: float) -> Verdict:
    return verdict_of(measured.low > threshold, measured.high < threshold)


def below(measured: Interval, threshold: float) -> Verdict:
    return verdict_of(measured.high < threshold, measured.low > threshold)


def verdict_of(holds: bool, fails: bool) -> Verdict:
    if holds:
        return Verdict.HOLDS
    return Verdict.FAILS if fails else Verdict.INCONCLUSIVE


def holds_if(condition: bool) -> Verdict:
    return Verdict.HOLDS if condition else Verdict.FAILS


@dataclass(frozen=True)
class Outcome:
    """A cell of one experiment, with its results."""

    experiment: str
    cell: Cell
    t: Ints
    regret: Floats  # by seed and round
    verdicts: dict[str, Any]  # its rows of verdicts.parquet, by bound
    quantities: pd.DataFrame  # a row for each instance
    is_the_papers: bool  # whether a paper's own config has this cell in this experiment

    @property
    def final(self) -> Floats:
        return self.regret[:, -1]

    def has(self, **wanted: Any) -> bool:
        """Say whether each of these parts is of that kind, or of a kind in that tuple."""
        kinds = {
            key: value if isinstance(value, tuple) else (value,) for key, value in wanted.items()
        }
        return all(self.cell.parts[key].kind in kinds[key] for key in kinds)

    def finding(self, verdict: Verdict, text: str, *without: str) -> Finding:
        """One about this cell, or about those that differ from it in the keys `without`."""
        problem, labels = self.cell.problem, captions(self.cell)
        hidden = set(without)
        if problem.rewards.full_name == problem.distribution.usual_rewards:
            hidden.add("rewards")
        return Finding(verdict, self.experiment, joined(labels, labels.keys() - hidden), text)


def load_outcomes(experiments: Iterable[Results]) -> list[Outcome]:
    outcomes = []
    for results in experiments:
        manifest, verdicts, quantities = results.manifest, results.verdicts, results.quantities
        for cell in manifest.cells:
            runs = results.runs_of(cell)
            outcome = Outcome(
                experiment=manifest.name,
                cell=cell,
                t=runs.t,
                regret=runs.regret,
                verdicts={row["bound"]: row for row in rows_of(cell, verdicts).to_dict("records")},
                quantities=rows_of(cell, quantities),
                is_the_papers=cell in manifest.papers_cells,
            )
            outcomes.append(outcome)
    return outcomes


def having(outcomes: Iterable[Outcome], **wanted: Any) -> list[Outcome]:
    return [outcome for outcome in outcomes if outcome.has(**wanted)]


def one_for_each_problem(outcomes: Iterable[Outcome], **wanted: Any) -> list[Outcome]:
    """For a claim about the instances, which are the same whatever algorithm played them."""
    return list({each.cell.problem: each for each in having(outcomes, **wanted)}.values())


def families(outcomes: Iterable[Outcome], *differing: str) -> list[list[Outcome]]:
    """The groups of two or more outcomes of one experiment that differ in these keys alone."""

    def rest(outcome: Outcome) -> Any:
        return outcome.experiment, [v for k, v in outcome.cell.keys.items() if k not in differing]

    return [group for group in grouped(outcomes, rest) if len(group) > 1]


def pairs(
    outcomes: Iterable[Outcome], key: str, first: Any, second: Any
) -> list[tuple[Outcome, Outcome]]:
    """Outcomes that differ only in that `key` is `first` in one and `second` in the other."""
    both = [pair for group in families(outcomes, key) for pair in product(group, group)]
    return [(a, b) for a, b in both if a.has(**{key: first}) and b.has(**{key: second})]


def is_lower(a: Outcome, b: Outcome, key: str) -> Finding:
    """Whether the first has less regret than the second, from which it differs in one key."""
    regret = paired([a.final, b.final])
    saving = Interval.of_mean(regret[:, 1] - regret[:, 0])
    means = zip((a, b), regret.mean(axis=0), strict=True)
    sides = " against ".join(f"{rounded(m)} ({captions(o.cell)[key]})" for o, m in means)
    return a.finding(above(saving, 0), f"Regret is {sides}, a saving of {saving}.", key)


def growth_exponent(outcome: Outcome) -> Interval:
    """The β of regret ≈ a + b·t^β, from the rounds T/9, T/3 and T, with a bootstrap interval.

    Comparing increments leaves out a, the cost of the first exploration.
    """
    rounds = outcome.t[-1] / np.array([9, 3, 1])
    gains = np.diff([np.interp(rounds, outcome.t, regret) for regret in outcome.regret])
    resampled = np.random.default_rng(0).integers(len(gains), size=(2000, len(gains)))
    means = np.vstack([gains.mean(axis=0), gains[resampled].mean(axis=1)])
    # Regret that has stopped growing counts as the slowest growth that is shown, t^-9.
    with np.errstate(divide="ignore", invalid="ignore"):
        exponents = np.nan_to_num(np.log(means[:, 1] / means[:, 0]) / np.log(3), nan=-9).clip(-9, 9)
    if len(gains) < 5:  # the bootstrap is too sure of so few seeds
        return Interval(exponents[0], np.nan, np.nan)
    return Interval(exponents[0], *np.quantile(exponents[1:], [0.025, 0.975]))


def grows(outcome: Outcome, linearly: bool) -> Finding:
    exponent = growth_exponent(outcome)
    verdict = above(exponent, LINEAR) if linearly else below(exponent, LINEAR)
    text = f"From round T/9 to T, regret follows a + b·t^β with β = {exponent}."
    return outcome.finding(verdict, text + (" It levels off." if exponent.high < 0 else ""))
