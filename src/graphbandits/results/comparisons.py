"""Comparisons of final regret, paired by seed: runs with the same seed meet the same means."""

from collections.abc import Callable, Sequence
from itertools import combinations

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import stdtr

from graphbandits.common.arrays import Floats
from graphbandits.common.grouping import grouped
from graphbandits.problems.cell import KEYS, Cell
from graphbandits.problems.traits import BEST_ARM, EACH_ROUND, Traits
from graphbandits.results.frames import keyed
from graphbandits.results.intervals import Interval
from graphbandits.results.run_files import Runs

_ALPHA = 0.05
# What goes with a key: a graph may use no ε, and a distribution or a horizon may set the arms.
_FOLLOWS = {
    "graph": ["epsilon"],
    "distribution": ["rewards", "arms"],
    "horizon": ["arms"],
    "setting": ["arms"],
}


def paired(finals: Sequence[Floats]) -> Floats:
    """By seed and cell, on the seeds that all the cells share."""
    seeds = min(map(len, finals))
    return np.array([final[:seeds] for final in finals]).T


def paired_differences(cells: Sequence[Cell], runs_of: Callable[[Cell], Runs]) -> pd.DataFrame:
    """A row for each cell and each key in which it differs from an earlier cell alone."""
    parts = []
    finals = {cell: runs_of(cell).regret[:, -1] for cell in cells}
    for key in KEYS:
        for cell, first in _pairs(cells, key):
            regret = paired([finals[cell], finals[first]])
            interval = Interval.of_mean(regret[:, 0] - regret[:, 1])
            ours, theirs = cell.problem, first.problem
            possible = (
                ours.least_regret - theirs.most_regret,
                ours.most_regret - theirs.least_regret,
            )
            difference, low, high = interval.within(*possible)
            row = {"differs_in": key, "against": str(first.keys[key]), "difference": difference}
            parts.append((cell, pd.DataFrame([row | {"ci_low": low, "ci_high": high}])))
    columns = [*KEYS, "differs_in", "against", "difference", "ci_low", "ci_high"]
    return keyed(parts, cells) if parts else pd.DataFrame(columns=columns)


def _pairs(cells: Sequence[Cell], key: str) -> list[tuple[Cell, Cell]]:
    """Each cell with the first that differs from it in that key, and in nothing else by choice."""
    follows, pairs = _FOLLOWS.get(key, []), []
    for group in grouped(cells, lambda c: [c.keys[k] for k in KEYS if k not in (key, *follows)]):
        for place, cell in enumerate(group):
            earlier = [other for other in group[:place] if other.keys[key] != cell.keys[key]]
            earlier = [o for o in earlier if _counts_alike(o.problem.traits, cell.problem.traits)]
            alike = [
                o for o in earlier if all(_agree(cell, o, each, group, key) for each in follows)
            ]
            pairs += [(cell, other) for other in alike[:1]]
    return pairs


def _counts_alike(one: Traits, other: Traits) -> bool:
    """Whether two problems have the same kind of regret. Fixed means suit both kinds."""
    return {one.against, other.against} != {BEST_ARM, EACH_ROUND}


def _agree(cell: Cell, other: Cell, follower: str, group: list[Cell], key: str) -> bool:
    """Whether two cells have the same value of a key, or one of them could have no other."""

    def has_no_choice(one: Cell) -> bool:
        return len({c.keys[follower] for c in group if c.keys[key] == one.keys[key]}) == 1

    same = cell.keys[follower] == other.keys[follower]
    return same or has_no_choice(cell) or has_no_choice(other)


def slope(x: ArrayLike, finals: Sequence[Floats]) -> Interval:
    """Fit a line to each seed's final regret against x, and average the slopes."""
    return Interval.of_mean(np.polyfit(np.asarray(x), paired(finals).T, 1)[0])


def as_good_as_the_best(finals: Sequence[Floats]) -> list[bool]:
    """Say of each whether paired t-tests find none of the others better.

    The tests are two-sided, and Holm's correction covers every pair. Correcting only for the
    comparisons with the least mean would forget that the data picked it. So equally good
    algorithms all keep their mark at least 95 times in 100.
    """
    tests = []
    for first, second in combinations(range(len(finals)), 2):
        differences = np.subtract(*paired([finals[first], finals[second]]).T)
        tests.append((_p_value(differences), first if differences.mean() > 0 else second))
    marked = [True] * len(finals)
    for rank, (p, worse) in enumerate(sorted(tests)):
        if p > _ALPHA / (len(tests) - rank):
            break
        marked[worse] = False
    return marked


def _p_value(differences: Floats) -> float:
    if len(differences) < 2 or not differences.any():
        return 1.0
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error)) if error else 0
