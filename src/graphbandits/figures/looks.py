"""The colours, markers and dashes that tell curves apart, in colour and in grey."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from graphbandits.results.manifest import Manifest

# From Okabe and Ito's and from Paul Tol's sets, which suit colour-blind readers.
LOOKS = [
    ("#0072B2", "o"),
    ("#D55E00", "s"),
    ("#009E73", "^"),
    ("#000000", "D"),
    ("#E69F00", "v"),
    ("#AA4499", "P"),
    ("#56B4E9", "X"),
    ("#999933", "<"),
    ("#332288", ">"),
    ("#994F00", "p"),
    ("#777777", "d"),
    ("#EE3377", "*"),
]
DASHES = [
    (),
    (4, 1.5),
    (1, 1),
    (5, 1, 1, 1),
    (8, 2),
    (3, 1, 1, 1, 1, 1),
    (2, 3),
    (8, 1, 1, 1, 1, 1),
]
FILLS = ["full", "none", "left", "top"]
USUAL_LOOKS = {"ucb-n": 0, "d-ucb": 1, "c-ucb": 2, "aae": 4, "ts-n": 5, "ucb-n-lykouris": 6}


@dataclass(frozen=True)
class Look:
    colour: str
    marker: str
    dashes: tuple[float, ...] = ()
    fill: str = "full"  # of its markers
    weight: float = 1  # its line's width, over the usual one

    def finish(self, line: Any) -> None:
        """Give a Matplotlib line the parts of this look for which seaborn has no argument."""
        line.set(
            fillstyle="full" if self.fill == "none" else self.fill,
            markerfacecolor="white" if self.fill == "none" else self.colour,
            markerfacecoloralt="white",
            markeredgecolor=self.colour,
            linewidth=self.weight * line.get_linewidth(),
            zorder=2 + self.weight,
        )


def assign_looks(
    groups: Sequence[Sequence[str]], fixed: Mapping[str, int] = USUAL_LOOKS, count: int = len(LOOKS)
) -> dict[str, int]:
    """Give each name one of `count` places, given the names that are seen together in each group.

    Two names share one only if there are too few, and then if possible in no group.
    """
    names = list(dict.fromkeys(name for together in groups for name in together))
    found = {name: fixed[name] for name in names if name in fixed}
    for name in (name for name in names if name not in fixed):
        beside = [found.get(n) for together in groups if name in together for n in set(together)]
        used = list(found.values())
        found[name] = min(range(count), key=lambda p: (beside.count(p), used.count(p)))
    return found


def policy_looks(manifest: Manifest) -> dict[str, int]:
    """A place in `LOOKS` for each algorithm of an experiment, by its full name with parameters.

    The first with each name has the look that the name has in the whole study.
    """
    policies = [cell.policy for cell in manifest.cells]
    by_name = manifest.display.looks or assign_looks([[policy.name for policy in policies]])
    firsts = {policy.name: policy.full_name for policy in reversed(policies)}
    fixed = {full_name: by_name[name] for name, full_name in firsts.items()}
    return assign_looks([[policy.full_name for policy in policies]], fixed)
