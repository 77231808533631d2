"""Judges a bound on one cell, instance by instance."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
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
    with np.errstate(divide="ignore", invalid="ignore"):
        ratios = values / regret if kind == "lower" else regret / values
        ratios = np.where((values <= 0) & wrong, np.inf, ratios)
    order = np.lexsort((np.nan_to_num(ratios, nan=-np.inf), informative, wrong, ~np.isnan(values)))
    counts: Any = int((~np.isnan(values)).sum()), int(informative.sum()), int(wrong.sum())

    def on(seed: int, samples: Floats, verdict: Verdict | None = None) -> Judgement:
        mean, low, high = map(float, mean_interval(samples, _LEVEL if repeat else 0.95))
        if verdict is None:
            ends = on_wrong_side(kind, values[seed], np.array([low, high]))
            settled = not np.isnan(low) and ends[0] == ends[1]
            verdict = (
                (Verdict.FAILS if ends[0] else Verdict.HOLDS) if settled else Verdict.INCONCLUSIVE
            )
        repeated = bool(repeat) and len(samples) > 1
        numbers: Any = int(seed), values[seed], mean, low, high, len(samples), repeated
        return Judgement(verdict.value, *counts, *numbers)

    tightest = order[-1]
    samples = regret[[tightest]] if repeat else regret
    if not testable:
        return on(tightest, samples, Verdict.UNTESTABLE)
    if not wrong.any():
        return on(tightest, samples, Verdict.HOLDS if informative.any() else Verdict.VACUOUS)
    if repeat is None:
        return on(tightest, samples)
    found = []
    for seed in order[::-1][: min(SUSPECTS, wrong.sum())]:
        found.append(on(seed, repeat(seed)))
        if found[-1].verdict == Verdict.FAILS:
            break
    return min(found, key=lambda each: list(Verdict).index(Verdict(each.verdict)))
