"""Judges a bound on one cell. docs/bounds.md gives the rules, and how often they err.

A bound is on the expected regret on each instance, so no single run settles it. Regret is often
skewed: a rare run that gets stuck can make up most of its mean. A bound therefore fails only by a
test that assumes nothing but the range of regret.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol

import numpy as np
from scipy.special import logsumexp

from graphbandits.common.arrays import Floats, Ints
from graphbandits.problems.problem import Problem
from graphbandits.results.intervals import mean_interval

_SUSPECTS = 3  # instances that are tested one by one, before all are tested together
_ODDS = 100 * (_SUSPECTS + 1)  # so a true bound fails one of those tests once in 100 times at most
_STAKES = np.array([1, 0.5, 0.2, 0.05, 0.01])
# The most runs of one test while they agree with the bound, and while they do not:
_MOST_TO_CONFIRM, _MOST_TO_SETTLE = 500, 5000
# The most estimated seconds for them. A published bound gets fewer, while the runs agree with it.
_SECONDS, _FEW_SECONDS = 200, 20
_UNPLAYED = 20, 1000  # further instances of a Bayesian bound: so many a seed, and so many at least
_FIRST_RUNS = 20  # that a doubtful bound gets, however long they take


class Verdict(StrEnum):
    """From the least favourable."""

    FAILS = "fails"
    INCONCLUSIVE = "inconclusive"
    HOLDS = "holds"
    VACUOUS = "vacuous here"
    UNTESTABLE = "not testable"

    @property
    def rank(self) -> int:
        return list(Verdict).index(self)

    def of(self, number: int) -> str:
        """As the verb for so many statements."""
        if self in (Verdict.FAILS, Verdict.HOLDS):
            return self.value if number == 1 else self.value.removesuffix("s")
        return f"{'is' if number == 1 else 'are'} {self.value}"


class Repeats(Protocol):
    """Further runs of one cell on the instances that it has played."""

    @property
    def problem(self) -> Problem:
        """The cell's problem, which can also give the instances of further seeds."""

    def regret(self, seed: int, repeat: int) -> float:
        """Return the final regret of a further run on a seed's instance. Repeats count from 1."""

    def affordable(self, seconds: float) -> int:
        """Estimate how many runs take that long, without looking at the clock."""


@dataclass(frozen=True)
class Case:
    """A bound and the stored runs of a cell, at the horizon. Each array has an entry a seed."""

    is_lower: bool
    values: Floats  # of the bound, or NaN where it has none
    regret: Floats
    worst: Floats  # the regret of pulling the worst arm in every round
    random_play: Floats  # the expected regret of pulling arms uniformly at random
    is_averaged: bool = False  # whether the bound is on the mean over instances, and not on each
    worst_of_all: float = math.inf  # like `worst`, on any instance that could have been drawn
    unplayed: Sequence[float] = ()  # the bound's values on further instances, with no runs
    is_published: bool = False
    least: Floats | float = 0.0  # the regret of pulling a best arm in every round
    # A table of rewards is one draw, on which regret says little of its expectation. So where the
    # rewards cannot be drawn again, no instance is singled out or played again.
    can_repeat: bool = True

    def excess(self, seeds: Any, regret: Floats) -> Floats:
        """Measure how far runs on these seeds' instances end on the wrong side of the bound."""
        excess = self.values[seeds] - regret if self.is_lower else regret - self.values[seeds]
        return np.where(abs(excess) <= 1e-9 * np.maximum(regret, 1), 0, excess)  # mere rounding

    @property
    def exceeded(self) -> Any:
        """Whether each stored run is on the wrong side."""
        return self.excess(slice(None), self.regret) > 0

    @property
    def gains_by_repeats(self) -> bool:
        """Whether further runs on the same instances are evidence, or only further seeds are."""
        return self.can_repeat and not self.is_averaged

    @property
    def room_within(self) -> Floats:
        """The farthest that a run can end on the right side."""
        if self.is_averaged:
            room = np.full_like(self.values, self._room_on_any_instance())
        else:
            room = self.worst - self.values if self.is_lower else self.values - self.least
        return np.maximum(room, 1e-12)

    def _room_on_any_instance(self) -> float:
        """A mean over instances takes in those that were not drawn, which may have more room.

        An upper bound is allowed to leap three times as far above its median as it was seen to.
        """
        if self.is_lower:
            return self.worst_of_all - min(np.nanmin(self.values), 0)
        seen = np.r_[self.values, self.unplayed]
        largest = float(np.nanmax(seen))
        leap = 2 * (largest - np.nanmedian(seen)) if largest < math.inf else 0
        return largest + leap - np.min(self.least)

    @property
    def room_beyond(self) -> Floats:
        """The farthest that a run can end on the wrong side."""
        return self.values - self.least if self.is_lower else self.worst - self.values

    @property
    def informative(self) -> Any:
        """Whether the bound says anything on each instance."""
        values, random_play = self.values, self.random_play
        if self.is_averaged:
            values, random_play = (
                np.full_like(values, np.nanmean(v)) for v in (values, random_play)
            )
        if self.is_lower:
            return values > (np.mean(self.least) if self.is_averaged else self.least)
        return values < random_play - 1e-9 * abs(random_play)

    def overturning_share(self, seeds: Ints, regret: Floats) -> float:
        """Find the share of runs at the far extreme that would overturn a bound that is met."""
        slack = -self.excess(seeds, regret).mean()
        return (
            float(slack / (slack + self.room_beyond[seeds].clip(min=0).mean())) if slack > 0 else 1
        )


@dataclass(frozen=True)
class Judgement:
    """A verdict, and the runs that it rests on."""

    verdict: Verdict
    seeds: Ints  # whose instance each run played
    regret: Floats
    singled_out: bool = False  # whether they are further runs on one suspect instance


def as_stored(case: Case, verdict: Verdict) -> Judgement:
    seeds = np.flatnonzero(~np.isnan(case.values))
    return Judgement(verdict, seeds, case.regret[seeds])


def judge(case: Case, repeats: Repeats, instances_differ: bool) -> Judgement:
    """Test the instances whose runs look worst, one by one, and then all of them together."""
    if not case.informative.any() and not case.exceeded.any():
        return as_stored(case, Verdict.VACUOUS)
    if case.is_averaged:
        return _judge_average(case, repeats)
    found = []
    for seed in _suspects(case) if instances_differ and case.can_repeat else []:
        found.append(_test(case, np.array([seed]), repeats, singled_out=True))
        if found[-1].verdict == Verdict.FAILS:
            return found[-1]
    together = _test(case, np.flatnonzero(case.room_beyond > 0), repeats, singled_out=False)
    least = min([together, *found], key=lambda each: each.verdict.rank)
    if least.verdict == Verdict.HOLDS and not case.informative.any():
        return as_stored(case, Verdict.VACUOUS)
    return least


def unplayed_seeds(seeds: int, repeats: Repeats) -> range:
    """Choose the further instances on which a Bayesian upper bound is computed before it fails."""
    for_each, least = _UNPLAYED
    return range(seeds, seeds + min(max(for_each * seeds, least), repeats.affordable(_SECONDS)))


def _judge_average(case: Case, repeats: Repeats) -> Judgement:
    """Test the stored runs together, as draws of an instance and of a run on it."""
    seeds = np.flatnonzero(~np.isnan(case.values))
    if not case.informative.any() and case.excess(seeds, case.regret[seeds]).mean() <= 0:
        return as_stored(case, Verdict.VACUOUS)
    return _test(case, seeds, repeats, singled_out=False)


def _suspects(case: Case) -> Ints:
    seeds = np.flatnonzero(case.exceeded)
    relative = case.excess(seeds, case.regret[seeds]) / case.room_within[seeds]
    return seeds[np.argsort(-relative, kind="stable")][:_SUSPECTS]


def _test(case: Case, group: Ints, repeats: Repeats, singled_out: bool) -> Judgement:
    """Double the runs on a group of instances, taken in turn, until they decide or cost too much.

    A run that singled its instance out stays among the reasons for doubt, but is no evidence that
    the bound fails, since it was picked for being extreme.
    """
    seeds, regret = group, case.regret[group]
    unpicked = slice(int(singled_out), None)
    while True:
        if _log_odds(case, seeds[unpicked], regret[unpicked]) >= math.log(_ODDS):
            verdict = Verdict.FAILS
            break
        excess = case.excess(seeds, regret)
        if excess.max() <= 0 or mean_interval(excess, level=0.99)[2] < 0:
            verdict, wanted = Verdict.HOLDS, _runs_to_confirm(case, seeds, regret, repeats)
        else:
            verdict, wanted = Verdict.INCONCLUSIVE, _runs_to_settle(case, seeds, excess, repeats)
        if len(seeds) >= wanted or not case.gains_by_repeats:
            break
        places = np.arange(len(seeds), min(max(2 * len(seeds), _FIRST_RUNS + 1), wanted))
        numbers, members = np.divmod(places, len(group))
        more = list(map(repeats.regret, group[members].tolist(), numbers.tolist()))
        seeds, regret = np.r_[seeds, group[members]], np.r_[regret, more]
    return Judgement(verdict, seeds[unpicked], regret[unpicked], singled_out)


def _log_odds(case: Case, seeds: Ints, regret: Floats) -> float:
    """Bet a share of one's wealth on each run's excess, and return the log of the final wealth.

    If the bound is true, no such bet is favourable. By Ville's inequality the wealth then ever
    reaches x with probability 1/x at most, however long one goes on. It is split over several
    stakes, since the best one is not known.
    """
    gains = (case.excess(seeds, regret) / case.room_within[seeds]).clip(min=-1)
    with np.errstate(divide="ignore"):
        wealth = np.log1p(np.outer(_STAKES, gains)).sum(axis=1)
    return float(logsumexp(wealth) - math.log(len(_STAKES)))


def _runs_to_confirm(case: Case, seeds: Ints, regret: Floats, repeats: Repeats) -> int:
    """Count the runs that show, 99 times in 100, a rare extreme that would overturn the bound."""
    share = case.overturning_share(seeds, regret)
    wanted = min(math.ceil(math.log(100) / share), _MOST_TO_CONFIRM)
    if wanted <= len(seeds):
        return wanted
    return min(wanted, repeats.affordable(_FEW_SECONDS if case.is_published else _SECONDS))


def _runs_to_settle(case: Case, seeds: Ints, excess: Floats, repeats: Repeats) -> int:
    """Allow all the affordable runs, or fewer if so many like these could refute nothing."""
    gains = excess / case.room_within[seeds]
    allowed = min(_MOST_TO_SETTLE, repeats.affordable(_SECONDS))
    if gains.min() > 0 and allowed * math.log1p(gains.max()) < math.log(_ODDS):
        allowed = min(_MOST_TO_CONFIRM, repeats.affordable(_FEW_SECONDS))
    return max(allowed, _FIRST_RUNS + 1)
