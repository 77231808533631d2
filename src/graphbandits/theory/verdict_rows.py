"""A verdict as a row of verdicts.parquet, with its evidence in words."""

from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.text import counted, rounded
from graphbandits.results.intervals import Interval
from graphbandits.theory.verdicts import Case, Judgement, Verdict


def verdict_row(case: Case, judged: Judgement) -> dict[str, Any]:
    seeds, stored = judged.seeds, int((~np.isnan(case.values)).sum())
    regret = Interval.of_mean(judged.regret).within(np.min(case.least), case.worst[seeds].max())
    was_tested = judged.verdict not in (Verdict.VACUOUS, Verdict.UNTESTABLE)
    # One near-tie can dominate the mean of a vacuous bound.
    average = np.mean if was_tested or case.is_averaged else np.median
    row = {
        "verdict": judged.verdict.value,
        "instances": stored,
        "informative": int(case.informative.sum()),
        "exceeded": int(case.exceeded.sum()),
        "seed": int(seeds[0]) if judged.singled_out else None,
        "value": float(average(case.values[seeds])),
        "regret": regret.value,
        "ci_low": regret.low,
        "ci_high": regret.high,
        "runs": len(seeds),
        "repeated": judged.singled_out or len(seeds) > len(set(seeds)),
        "random_play": float(case.random_play[seeds].mean()),
    }
    return row | {"evidence": _in_words(case, judged, regret, row, was_tested)}


def row_without_value(regret: Floats) -> dict[str, Any]:
    counts = dict.fromkeys(["instances", "informative", "exceeded", "runs"], 0)
    numbers = dict.fromkeys(["value", "ci_low", "ci_high", "random_play"], np.nan)
    evidence = "It gave NaN on every instance, and so applies to none."
    words = {"verdict": Verdict.UNTESTABLE.value, "evidence": evidence}
    return words | counts | numbers | {"regret": regret.mean(), "seed": None, "repeated": False}


def _in_words(
    case: Case, judged: Judgement, regret: Interval, row: dict[str, Any], was_tested: bool
) -> str:
    runs = counted(row["runs"], "further run" if judged.singled_out else "run")
    where = f" on the instance of seed {row['seed']}" if judged.singled_out else ""
    covered, every = len(set(judged.seeds)), len(case.values)
    is_partial = covered < every and not judged.singled_out
    where += f" on {covered:,} of the {every:,} instances" if is_partial else ""
    is_constant = len(set(case.values[judged.seeds])) == 1
    average = "mean" if was_tested or case.is_averaged else "median"
    bound = "bound" if is_constant else f"{average} bound"
    words = f"Over {runs}{where}, mean regret is {regret}, against a {bound} of "
    words += f"{rounded(row['value'])}."
    if is_partial:
        words += " On the other instances it has no value, or no run could break it."
    if judged.verdict == Verdict.VACUOUS and not case.is_lower:
        words += f" Random play has a regret of {rounded(row['random_play'])}."
    if was_tested:
        side = "below" if case.is_lower else "above"
        words += f" Stored runs {side} their own bound: {row['exceeded']} of {row['instances']}."
    if judged.verdict == Verdict.INCONCLUSIVE:
        rare = "instances or runs" if case.is_averaged else "runs"
        words += f" Rare extreme {rare} could put the expected regret on either side."
        words += "" if case.gains_by_repeats else " More seeds may settle it."
    if judged.verdict == Verdict.FAILS and len(case.unplayed):
        words += f" On {len(case.unplayed):,} further instances, the bound is at most "
        words += f"{rounded(np.nanmax([*case.unplayed, -np.inf]))}."
    if judged.verdict == Verdict.HOLDS and not case.is_lower:
        rarity = 1 / case.overturning_share(judged.seeds, judged.regret)
        if 3 * rarity > row["runs"]:
            words += f" If 1 run in {rarity:,.0f} got stuck, the bound would be false, and these "
            words += "runs are too few to rule that out."
    return words
