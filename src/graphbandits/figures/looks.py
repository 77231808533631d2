"""Gives each algorithm of a study one colour and one marker."""

from collections.abc import Sequence

# From Okabe and Ito's and from Paul Tol's sets, which suit colour-blind readers. The markers tell
# the curves apart in grey.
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
_USUAL = {"ucb-n": 0, "d-ucb": 1, "c-ucb": 2, "aae": 4, "ts-n": 5, "ucb-n-lykouris": 6}


def assign_looks(experiments: Sequence[Sequence[str]]) -> dict[str, int]:
    """A place in `LOOKS` for each name, given the names in each experiment.

    Two algorithms share one only if there are too few, and then if possible in no experiment.
    """
    names = list(dict.fromkeys(name for together in experiments for name in together))
    found = {name: _USUAL[name] for name in names if name in _USUAL}
    for name in (name for name in names if name not in _USUAL):
        beside = [
            found.get(n) for together in experiments if name in together for n in set(together)
        ]
        used = list(found.values())
        found[name] = min(range(len(LOOKS)), key=lambda p: (beside.count(p), used.count(p)))
    return found
