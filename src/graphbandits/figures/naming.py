"""Shares the words for a figure's data out among its curves, its panels and its heading.

Each states only what holds for all that it covers. The curves then get their looks.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from graphbandits.common.text import as_label
from graphbandits.figures.facets import KEYS, Facet
from graphbandits.figures.looks import DASHES, FILLS, LOOKS, Look, assign_looks


def curves_in(*facets: Facet) -> pd.DataFrame:
    return pd.concat([facet.curves for facet in facets], ignore_index=True)


def varying_keys(curves: pd.DataFrame) -> list[str]:
    return [key for key in KEYS if len(set(curves[key])) > 1]


def words(curves: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    """Join each row's labels under these keys."""
    columns = [curves[key].tolist() for key in KEYS if key in keys] or [[""] * len(curves)]
    return [", ".join(filter(None, labels)) for labels in zip(*columns, strict=True)]


def with_curve_names(facets: list[Facet]) -> list[Facet]:
    """Add the column `curve`, from the keys that differ within any one of the facets."""
    keys = {key for facet in facets for key in varying_keys(facet.curves)}
    every = curves_in(*facets)
    if "algorithm" in varying_keys(every) or "" in words(every, list(keys)):
        keys.add("algorithm")
    return [replace(f, data=f.data.assign(curve=words(f.data, list(keys)))) for f in facets]


def heading(facets: list[Facet]) -> str:
    """What holds in every panel."""
    curves = curves_in(*facets)
    fewest, most = curves["seeds"].min(), curves["seeds"].max()
    seeds = "1 seed" if most == 1 else f"{most:,} seeds"
    seeds = seeds if fewest == most else f"{fewest:,} to {seeds}"
    shared = words(curves, [key for key in KEYS if key not in varying_keys(curves)])[0]
    return ", ".join(filter(None, [shared, seeds]))


def panel_words(facets: list[Facet]) -> list[tuple[str, str]]:
    """Give each panel a title, and a note for its corner.

    A user's title stands alone. Where it heads several panels, the notes tell them apart.
    """
    found, every = [], curves_in(*facets)
    for place, facet in enumerate(facets):
        peers = curves_in(*(f for f in facets if f.title == facet.title)) if facet.title else every
        curves = facet.curves
        keys = set(varying_keys(peers)) - set(varying_keys(curves))
        own = words(curves, list(keys))[0]
        letter = f"({chr(ord('a') + place % 26)}) " if len(facets) > 1 else ""
        found.append((as_label(facet.title), own) if facet.title else ((letter + own).strip(), ""))
    return found


def curve_looks(
    facets: list[Facet], algorithms: Mapping[str, int], highlight: str | None
) -> dict[str, Look]:
    """Choose each curve's look. `algorithms` has the place in `LOOKS` of each one in the study.

    Where a panel compares algorithms, each has a colour, and dashes and hollow markers show what
    else differs. Where it has one algorithm, each curve has a colour. An algorithm's first colour
    is the same in all figures.
    """
    panels = [facet.curves for facet in facets]
    coloured_by: dict[str, str] = {}  # for each curve, the label that has its colour
    for curves in sorted(panels, key=lambda curves: "algorithm" not in varying_keys(curves)):
        column = "algorithm" if "algorithm" in varying_keys(curves) else "curve"
        coloured_by = dict(zip(curves["curve"], curves[column], strict=True)) | coloured_by
    every = pd.concat(panels).drop_duplicates("curve")
    firsts = every.drop_duplicates("name")
    fixed = {coloured_by[first.curve]: algorithms[first.name] for first in firsts.itertuples()}
    places = assign_looks([curves["curve"].map(coloured_by).tolist() for curves in panels], fixed)

    factors = [k for k in KEYS[1:] if any(k in varying_keys(curves) for curves in panels)]
    if not factors and "is_published" in facets[0].data:  # where the lines have no markers
        factors = ["algorithm"]
    has_own_colours = len(places) == len(every)
    variants = pd.factorize(pd.Series(words(every, factors[:1] if has_own_colours else factors)))[0]
    fills = every.groupby(every["curve"].map(coloured_by)).cumcount()  # among those of one colour
    is_highlighting = highlight in set(every["name"])
    return {
        curve: Look(
            *LOOKS[places[coloured_by[curve]]],
            dashes=DASHES[variant % len(DASHES)],
            fill=FILLS[fill % len(FILLS)],
            weight=1 if not is_highlighting else 1.85 if name == highlight else 0.75,
        )
        for curve, name, variant, fill in zip(
            every["curve"], every["name"], variants, fills, strict=True
        )
    }
