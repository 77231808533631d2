"""Judges a bound on one cell, instance by instance."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.results.intervals import mean_interval

SUSPECTS, REPEATS = 3, 20  # how many instances are looked into, and with how many more runs each
_LEVEL = 0.99  # of each one's interval, so that all three together still mislead rarely


class Verdict(StrEnum):
    """From the least favourable."""

    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"
    HOLDS = "holds"
    VACUOUS = "vacuous here"
    UNTESTABLE = "not testable"

    def of(self, number: int) -> str:
        """As the verb for so many statements."""
        if self in (Verdict.FAILS, Verdict.HOLDS):
            return self.value if number == 1 else self.value.removesuffix("s")
        return f"{'is' if number == 1 else 'are'} {self.value}"


@dataclass(frozen=True)
class Judgement:
    """A row of verdicts.parquet. From `seed` on, it is about the instance that decided it."""

    verdict: str
    instances: int  # on which the bound has a value
    informative: int  # of those, on which it could have failed
    exceeded: int  # of those, whose run is on its wrong side
    seed: int
    value: float
    regret: float  # the mean over `runs` runs on that instance
    ci_low: float
    ci_high: float
    runs: int
    repeated: bool  # whether those runs were made to settle the verdict


def on_wrong_side(kind: str, values: Floats, regret: Floats) -> np.ndarray:
    """Rounding is no excess: a run can meet the trivial bound exactly."""
    excess = values - regret if kind == "lower" else regret - values
    return excess > 1e-9 * np.maximum(abs(regret), 1)


def judge(
    kind: str,
    values: Floats,
    trivial: Floats,
    regret: Floats,
    repeat: Callable[[int], Floats] | None,
    testable: bool = True,
) -> Judgement:
    """Each array has an entry for each seed, at the horizon, and some value is not NaN.

    A bound is on expected regret, so one run on its wrong side proves nothing. `repeat(seed)` gives
    the regret of more runs on that seed's instance. It is None if all seeds have the same instance.
    """
    informative = values > 0 if kind == "lower" else values < trivial
    wrong = on_wrong_side(kind, values, regret)
    suspects = _most_suspect_first(kind, values, regret, informative)

    def row(seed: int, samples: Floats, verdict: Verdict | None) -> Judgement:
        """With no verdict given, the samples' interval decides."""
        mean, low, high = map(float, mean_interval(samples, _LEVEL if repeat else 0.95))
        return Judgement(
            verdict=(verdict or _by_interval(kind, values[seed], low, high)).value,
            instances=int((~np.isnan(values)).sum()),
            informative=int(informative.sum()),
            exceeded=int(wrong.sum()),
            seed=int(seed),
            value=values[seed],
            regret=mean,
            ci_low=low,
            ci_high=high,
            runs=len(samples),
            repeated=bool(repeat) and len(samples) > 1,
        )

    worst = suspects[0]
    stored = regret[[worst]] if repeat else regret
    if not testable:
        return row(worst, stored, Verdict.UNTESTABLE)
    if not wrong.any():
        return row(worst, stored, Verdict.HOLDS if informative.any() else Verdict.VACUOUS)
    if repeat is None:
        return row(worst, stored, None)
    found = []
    for seed in suspects[: min(SUSPECTS, wrong.sum())]:
        found.append(row(seed, repeat(seed), None))
        if found[-1].verdict == Verdict.FAILS:
            break
    return min(found, key=lambda each: list(Verdict).index(Verdict(each.verdict)))


def _most_suspect_first(kind: str, values: Floats, regret: Floats, informative: Any) -> Ints:
    """The seeds: by having a value, a run on its wrong side, a chance to fail, then closeness."""
    wrong = on_wrong_side(kind, values, regret)
    with np.errstate(divide="ignore", invalid="ignore"):
        closeness = values / regret if kind == "lower" else regret / values
        closeness = np.nan_to_num(np.where((values <= 0) & wrong, np.inf, closeness), nan=-np.inf)
    return np.lexsort((closeness, informative, wrong, ~np.isnan(values)))[::-1]


def _by_interval(kind: str, value: Any, low: float, high: float) -> Verdict:
    ends = on_wrong_side(kind, value, np.array([low, high]))
    if np.isnan(low) or ends[0] != ends[1]:
        return Verdict.INCONCLUSIVE
    return Verdict.FAILS if ends[0] else Verdict.HOLDS
