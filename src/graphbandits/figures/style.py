"""One look for every figure. An algorithm has one colour and one marker everywhere."""

import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import seaborn as sns
from matplotlib.colors import to_rgb

from graphbandits.common.text import plot_text
from graphbandits.results.wording import describe, varying

Keys = Mapping[str, Any]

# Colours from Okabe and Ito's and from Paul Tol's colour-blind-safe sets. Markers serve in grey.
_LOOKS: dict[str, tuple[str, Any]] = {
    "ucb-n": ("#0072B2", "o"),
    "d-ucb": ("#D55E00", "s"),
    "c-ucb": ("#009E73", "^"),
    "ucb-n-lykouris": ("#56B4E9", "D"),
    "ts-n": ("#CC79A7", "v"),
    "aae": ("#E69F00", "P"),
    "aae-least-observed": ("#332288", "X"),
    "ucb-ne": ("#117733", "<"),
    "ucb-maxn": ("#999933", ">"),
    "ts-maxn": ("#882255", "p"),
    "ucb-lp": ("#44AA99", "h"),
    "greedy-lp": ("#777777", "d"),
    "bl-moss": ("#CC6677", "H"),
}
# Users' own algorithms get stars, with so many points.
_SPARE = [
    ("#000000", (5, 1, 0)),
    ("#AA4499", (4, 1, 0)),
    ("#994F00", (6, 1, 0)),
    ("#EE3377", (4, 1, 45)),
    ("#225555", (3, 1, 0)),
]
DASHES: list[Any] = [
    "-",
    (0, (4, 1.5)),
    (0, (1, 1)),
    (0, (5, 1, 1, 1)),
    (0, (8, 2)),
    (0, (3, 1, 1, 1, 1, 1)),
]


def use_style() -> None:
    settings = {"pdf.fonttype": 42, "font.family": "DejaVu Sans", "axes.titlesize": 8.5}
    settings |= {"legend.fontsize": 7.5, "legend.frameon": False, "legend.handlelength": 3.6}
    settings |= {"axes.formatter.use_mathtext": True, "axes.formatter.limits": (-3, 5)}
    sns.set_theme("paper", "ticks", rc=settings | {"axes.grid": True, "grid.color": "0.92"})


def algorithm_name(keys: Keys) -> str:
    return str(keys["algorithm"]).split("(")[0]


def looks(curves: Sequence[Keys]) -> dict[str, tuple[str, Any]]:
    """Colour and marker by algorithm. A user's own gets one by its name, or the next free."""
    found = dict(_LOOKS)
    for name in sorted({algorithm_name(keys) for keys in curves} - found.keys()):
        first = zlib.crc32(name.encode()) % len(_SPARE)
        spare = _SPARE[first:] + _SPARE[:first]
        found[name] = min(spare, key=list(found.values()).count)
    return found


def line_styles(curves: Sequence[Keys]) -> list[dict[str, Any]]:
    """Matplotlib options that tell the curves of one panel apart, with their labels.

    Dashes show the first thing that varies beside the algorithm; shade and fill show the rest.
    """
    by_name = looks(curves)
    variants = [{**keys, "algorithm": _variant(keys, curves)} for keys in curves]
    factors = sorted(varying(variants), key=lambda key: key != "epsilon")
    firsts = [[variant[key] for key in factors[:1]] for variant in variants]
    rests = [[variant[key] for key in factors[1:]] for variant in variants]
    styles = []
    for keys, first, rest in zip(curves, firsts, rests, strict=True):
        colour, marker = by_name[algorithm_name(keys)]
        rank = _rank(rest, rests)
        shade = np.array(to_rgb(colour))
        shade = [shade, 0.4 * shade if shade.any() else shade + 0.55, 0.55 + 0.45 * shade][rank % 3]
        style = {"color": tuple(shade), "marker": marker, "linewidth": 1.3}
        style |= {"markersize": 4.5 if isinstance(marker, str) else 7}
        style |= {"linestyle": DASHES[_rank(first, firsts) % len(DASHES)]}
        style |= {"markerfacecolor": "white" if rank % 2 else tuple(shade)}
        styles.append(style | {"label": plot_text(describe(keys, ["algorithm", *varying(curves)]))})
    return styles


def _variant(keys: Keys, curves: Sequence[Keys]) -> int:
    """Which of its algorithm's parameter settings the curve has."""
    labels = [c["algorithm"] for c in curves if algorithm_name(c) == algorithm_name(keys)]
    return _rank(keys["algorithm"], labels)


def _rank(value: Any, values: list[Any]) -> int:
    return list(dict.fromkeys(map(repr, values))).index(repr(value))
