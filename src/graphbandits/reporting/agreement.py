"""How closely our curves agree with published ones, at the last published round of each."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from graphbandits.common.text import as_label, counted
from graphbandits.reporting.tables import Table
from graphbandits.results.captions import captions, joined, telling_keys
from graphbandits.results.experiment import Results
from graphbandits.results.intervals import Interval

CLOSE = 0.1  # the relative difference from which on a curve's note is shown


@dataclass(frozen=True)
class Comparison:
    curve: str  # a label
    t: int
    theirs: Interval
    ours: Interval
    note: str

    @property
    def overlaps(self) -> bool:
        """Whether the intervals meet. A value with no interval counts as a point."""
        return bool(
            np.nanmin(self.theirs) <= np.nanmax(self.ours)
            and np.nanmin(self.ours) <= np.nanmax(self.theirs)
        )

    @property
    def difference(self) -> float:
        """By which share of the published mean ours is higher."""
        if not self.theirs.value:
            return math.inf if self.ours.value else 0
        return (self.ours.value - self.theirs.value) / abs(self.theirs.value)


def comparisons(results: Results) -> list[Comparison]:
    published = results.manifest.published
    if published is None:
        return []
    keys = telling_keys([captions(cell) for cell in results.manifest.cells]) or ["algorithm"]
    found = []
    for cell, curve in published.curves.items():
        last = published.beside(cell, results.summary).iloc[-1]
        theirs = Interval(last["published"], last["published_low"], last["published_high"])
        ours = Interval(last["mean"], last["ci_low"], last["ci_high"])
        found.append(
            Comparison(joined(captions(cell), keys), curve.t[-1], theirs, ours, curve.note)
        )
    return found


def median_difference(compared: Sequence[Comparison]) -> float:
    return float(np.median([abs(each.difference) for each in compared]))


def agreement_in_words(compared: Sequence[Comparison]) -> str:
    has_intervals = not any(math.isnan(each.theirs.low) for each in compared)
    ours = "our 95% interval" if not any(math.isnan(c.ours.low) for c in compared) else "our result"
    meets = "overlaps the published one" if has_intervals else "reaches the published result"
    return (
        f"At the last published round, {ours} {meets} on {sum(c.overlaps for c in compared)} of "
        f"{counted(len(compared), 'curve')}. The means differ by "
        f"{median_difference(compared):.1%} in the median and by "
        f"{max(abs(each.difference) for each in compared):.1%} at most."
    )


def agreement_table(compared: Sequence[Comparison]) -> Table:
    """A row for each curve, with what is known of each disagreement."""
    rows, notes = [], []
    for each in compared:
        numbers = [str(each.theirs), str(each.ours), f"{each.difference:+z.1%}", f"{each.t:,}"]
        rows.append(["yes" if each.overlaps else "no", each.curve, *numbers])
        if each.note and (not each.overlaps or abs(each.difference) > CLOSE):
            notes.append(
                f"{each.curve}: ours differs by {each.difference:+.1%}. {as_label(each.note)}"
            )
    header = ["Overlap", "Curve", "Published", "Ours", "Difference", "Round"]
    bold = frozenset((row, 0) for row, each in enumerate(compared) if not each.overlaps)
    return Table(header, rows, agreement_in_words(compared), bold, notes)
