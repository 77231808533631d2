"""The measurements that claims are judged on, and the rules of judgement."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats, Ints
from graphbandits.common.grouping import grouped
from graphbandits.common.text import rounded, with_interval
from graphbandits.problems.cell import Cell
from graphbandits.results.captions import captions, joined
from graphbandits.results.comparisons import paired
from graphbandits.results.experiment import Results
from graphbandits.results.frames import read_frame, rows_of
from graphbandits.results.intervals import mean_interval
from graphbandits.theory.verdicts import Verdict

LINEAR = 0.9  # growth exponents above this count as linear


@dataclass(frozen=True)
class Finding:
    """What one case says of a claim."""

    verdict: Verdict
    experiment: str
    place: str  # the case, as a label
    text: str  # what was measured, as a label


@dataclass(frozen=True)
class Interval:
    value: float
    low: float  # NaN, like `high`, if one run is all there is
    high: float

    @classmethod
    def of_mean(cls, samples: Floats) -> "Interval":
        return cls(*mean_interval(samples))

    def above(self, threshold: float) -> Verdict:
        return verdict_of(self.low > threshold, self.high < threshold)

    def below(self, threshold: float) -> Verdict:
        return verdict_of(self.high < threshold, self.low > threshold)

    def __str__(self) -> str:
        if math.isnan(self.value):
            return "undefined"
        return with_interval(self.value, self.low, self.high)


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
    verdicts: list[Any]  # its rows of verdicts.parquet
    quantities: pd.DataFrame  # a row for each instance

    @property
    def final(self) -> Floats:
        return self.regret[:, -1]

    def has(self, **wanted: Any) -> bool:
        """Whether each key has that value, or one in that tuple.

        A part goes by its kind and parameters, as in `random(p=0.1)`, whatever the user named it.
        """
        values = self.cell.keys | {key: part.definition for key, part in self.cell.parts.items()}
        return all(values[k] in (v if isinstance(v, tuple) else (v,)) for k, v in wanted.items())

    def finding(self, verdict: Verdict, text: str, *without: str) -> Finding:
        """One about this cell, or about those that differ from it in the keys `without`."""
        problem, labels = self.cell.problem, captions(self.cell)
        hidden = set(without)
        if problem.rewards.full_name == problem.distribution.usual_rewards:
            hidden.add("rewards")
        if problem.graph.joins_similar_means:
            hidden.add("graph")
        return Finding(verdict, self.experiment, joined(labels, labels.keys() - hidden), text)


def load_outcomes(experiments: Iterable[Results]) -> list[Outcome]:
    outcomes = []
    for results in experiments:
        manifest = results.manifest
        verdicts = read_frame(manifest.folder / "verdicts.parquet")
        quantities = read_frame(manifest.folder / "quantities.parquet")
        for cell in manifest.cells:
            runs, judged = results.runs_of(cell), rows_of(cell, verdicts).to_dict("records")
            measured = rows_of(cell, quantities)
            outcomes.append(Outcome(manifest.name, cell, runs.t, runs.regret, judged, measured))
    return outcomes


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
    return a.finding(saving.above(0), f"regret {sides}, a saving of {saving}", key)


def slope(outcomes: list[Outcome], x: Callable[[Outcome], float]) -> Interval:
    """Of final regret against x: a least-squares line for each seed, then their mean."""
    finals = paired([outcome.final for outcome in outcomes])
    return Interval.of_mean(np.polyfit(list(map(x, outcomes)), finals.T, 1)[0])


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
    verdict = exponent.above(LINEAR) if linearly else exponent.below(LINEAR)
    return outcome.finding(
        verdict, f"from round T/9 to T, regret grows as t to the power {exponent}"
    )


@dataclass(frozen=True)
class Claim:
    """One statement of a paper, or one question of our own about it."""

    source: str  # its place in the paper
    statement: str
    examine: Callable[[list[Outcome]], list[Finding]]  # gives nothing if no outcome bears on it
    is_control: bool = False  # whether the question is our own
    reason: str = ""  # why it fails, in a plain sentence
    reason_shown_by: str = ""  # the experiment that this sentence is about
