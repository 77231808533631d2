"""Shares the words for a figure's data out among its curves, its panels and its heading.

Each states only what holds for all that it covers.
"""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from graphbandits.common.text import as_label
from graphbandits.figures.facets import KEYS, Facet
from graphbandits.results.display import FigureOptions


def curves_in(*facets: Facet) -> pd.DataFrame:
    return pd.concat([facet.curves for facet in facets], ignore_index=True)


def varying_labels(curves: pd.DataFrame) -> list[str]:
    """List the keys under which the curves do not all have one label."""
    return [key for key in KEYS if len(set(curves[key])) > 1]


def words(curves: pd.DataFrame, keys: Sequence[str]) -> list[str]:
    """Join each row's labels under these keys."""
    columns = [curves[key].tolist() for key in KEYS if key in keys] or [[""] * len(curves)]
    return [", ".join(filter(None, labels)) for labels in zip(*columns, strict=True)]


def with_curve_names(facets: list[Facet], options: FigureOptions) -> list[Facet]:
    """Add the column `curve`, from the keys that differ within any one of the facets."""
    keys = {key for facet in facets for key in varying_labels(facet.curves)}
    every = curves_in(*facets)
    if options.algorithms or "algorithm" in varying_labels(every) or "" in words(every, list(keys)):
        keys.add("algorithm")
    return [replace(f, data=f.data.assign(curve=words(f.data, list(keys)))) for f in facets]


def heading(facets: list[Facet]) -> str:
    """What holds in every panel."""
    curves = curves_in(*facets)
    fewest, most = pd.concat(facet.data["seeds"] for facet in facets).agg(["min", "max"])
    seeds = "1 seed" if most == 1 else f"{most:,} seeds"
    seeds = seeds if fewest == most else f"{fewest:,} to {seeds}"
    shared = words(curves, [key for key in KEYS if key not in varying_labels(curves)])[0]
    return ", ".join(filter(None, [shared, seeds]))


def panel_words(facets: list[Facet], among: list[Facet]) -> list[tuple[str, str]]:
    """Give each panel a title, and a note for its corner, which tell it from those `among`.

    A user's title stands alone. Where it heads several panels, the notes tell them apart.
    """
    found, every = [], curves_in(*among)
    for place, facet in enumerate(facets):
        peers = curves_in(*(f for f in among if f.title == facet.title)) if facet.title else every
        curves = facet.curves
        keys = set(varying_labels(peers)) - set(varying_labels(curves))
        own = words(curves, list(keys))[0]
        letter = f"({chr(ord('a') + place % 26)}) " if len(facets) > 1 else ""
        found.append((as_label(facet.title), own) if facet.title else ((letter + own).strip(), ""))
    return found
