"""The measurements that claims are judged on, and the rules of judgement."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats, Ints
from graphbandits.common.grouping import grouped
from graphbandits.common.text import rounded
from graphbandits.problems.cell import Cell
from graphbandits.results.frames import read_frame, rows_of
from graphbandits.results.intervals import mean_interval
from graphbandits.results.manifest import Manifest
from graphbandits.results.wording import describe


class Verdict(StrEnum):
    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"
    HOLDS = "holds"
    UNTESTED = "not tested by this config"


@dataclass(frozen=True)
class Finding:
    """What one setting says of a claim."""

    verdict: Verdict
    text: str


@dataclass(frozen=True)
class Interval:
    value: float
    low: float  # NaN, like `high`, if one seed is all there is
    high: float

    @classmethod
    def of_mean(cls, samples: Floats) -> "Interval":
        return cls(*mean_interval(samples))

    def above(self, threshold: float) -> Verdict:
        return _verdict(self.low > threshold, self.high < threshold)

    def below(self, threshold: float) -> Verdict:
        return _verdict(self.high < threshold, self.low > threshold)

    def __str__(self) -> str:
        if math.isnan(self.low):
            return f"{'undefined' if math.isnan(self.value) else rounded(self.value)} (no interval)"
        return f"{rounded(self.value)} [{rounded(self.low)}, {rounded(self.high)}]"


def _verdict(holds: bool, fails: bool) -> Verdict:
    return Verdict.HOLDS if holds else Verdict.FAILS if fails else Verdict.INCONCLUSIVE


@dataclass(frozen=True)
class Outcome:
    """One cell's results."""

    experiment: str
    cell: Cell
    t: Ints
    regret: Floats  # by seed and round
    bounds: dict[str, float]  # at the horizon
    quantities: pd.DataFrame  # a row for each instance

    @property
    def final(self) -> Floats:
        return self.regret[:, -1]

    def has(self, **wanted: Any) -> bool:
        """Whether each key has that value, or one in that tuple. Parts go by their kind."""
        policy, problem = self.cell.policy, self.cell.problem
        kinds = {"distribution": problem.distribution.kind, "graph": problem.graph.kind}
        kinds["algorithm"] = "" if policy.source else policy.algorithm
        for key, values in wanted.items():
            value = kinds.get(key, self.cell.keys[key])
            if value not in (values if isinstance(values, tuple) else (values,)):
                return False
        return True

    def identity(self, *without: str) -> dict[str, Any]:
        """All that defines it, but for these keys."""
        ignored = {*without, "algorithm_digest"}
        return {key: value for key, value in self.cell.describe().items() if key not in ignored}

    def place(self, *without: str) -> str:
        """Its experiment and settings, in words."""
        keys = self.cell.keys
        hidden, problem = {*without, "setting"}, self.cell.problem
        if problem.rewards.kind == problem.distribution.usual_rewards:
            hidden.add("rewards")
        if problem.graph.joins_similar_means:
            hidden.add("graph")
        return f"{self.experiment} ({describe(keys, [key for key in keys if key not in hidden])})"


def load_outcomes(manifests: Iterable[Manifest]) -> list[Outcome]:
    """A cell that several experiments share counts once."""
    outcomes = []
    for manifest in manifests:
        bounds = read_frame(manifest.folder / "bounds.parquet").query("t == horizon")
        quantities = read_frame(manifest.folder / "quantities.parquet")
        for cell in manifest.cells:
            values = rows_of(cell, bounds).set_index("bound")["value"].to_dict()
            measured = rows_of(cell, quantities)
            outcomes.append(Outcome(manifest.name, cell, *manifest.regret(cell), values, measured))
    twins = grouped(outcomes, lambda outcome: outcome.cell.digest)
    return [max(same, key=lambda outcome: outcome.cell.seeds) for same in twins]


def families(outcomes: Iterable[Outcome], *differing: str) -> list[list[Outcome]]:
    """The groups of two or more outcomes that differ in these keys alone."""
    groups = grouped(outcomes, lambda outcome: outcome.identity(*differing))
    return [group for group in groups if len(group) > 1]


def paired(outcomes: list[Outcome]) -> Floats:
    """Final regret by seed and outcome, on the seeds that they share."""
    seeds = min(len(outcome.final) for outcome in outcomes)
    return np.array([outcome.final[:seeds] for outcome in outcomes]).T


def slope(outcomes: list[Outcome], x: Callable[[Outcome], float]) -> Interval:
    """Of final regret against x: a least-squares line for each seed, then their mean."""
    return Interval.of_mean(
        np.polyfit([x(outcome) for outcome in outcomes], paired(outcomes).T, 1)[0]
    )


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
    enough = len(gains) >= 5 and outcome.t[-1] >= 100  # the bootstrap is too sure of fewer seeds
    return Interval(
        exponents[0], *(np.quantile(exponents[1:], [0.025, 0.975]) if enough else [np.nan] * 2)
    )


def everywhere(findings: list[Finding]) -> Verdict:
    """For a claim about every setting: the least favourable finding decides."""
    verdicts = {finding.verdict for finding in findings}
    return next((verdict for verdict in Verdict if verdict in verdicts), Verdict.UNTESTED)


def somewhere(findings: list[Finding]) -> Verdict:
    """For a claim that something can happen: one example proves it, and none disproves nothing."""
    if any(finding.verdict == Verdict.HOLDS for finding in findings):
        return Verdict.HOLDS
    return Verdict.INCONCLUSIVE if findings else Verdict.UNTESTED


@dataclass(frozen=True)
class Claim:
    statement: str
    source: str
    examine: Callable[[list[Outcome]], list[Finding]]
    judge: Callable[[list[Finding]], Verdict] = everywhere
