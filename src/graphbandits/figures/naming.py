"""Shares the words for a figure's data out among its curves, its panels and its heading.

Each states only what holds for all that it covers. The curves then get their looks.
"""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import pandas as pd

from graphbandits.common.text import as_label
from graphbandits.figures.facets import KEYS, Facet
from graphbandits.figures.looks import DASHES, FILLS, LOOKS, Look, assign_looks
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


def curve_looks(
    facets: list[Facet], algorithms: Mapping[str, int], options: FigureOptions
) -> dict[str, Look]:
    """Choose each curve's look. `algorithms` has each one's place in `LOOKS`, by its full name.

    An algorithm's first curve has its colour. Its others get colours that are kept for it, so that
    algorithms which are drawn one after another into a user's axes still differ.
    """
    curves = curves_in(*facets).drop_duplicates("curve").set_index("curve")
    shades = _shades(facets, curves)
    curves["colour"] = [
        f"{shade} {name}" for shade, name in zip(shades, curves["full_name"], strict=True)
    ]
    every = [[f"{shade} {name}"] for shade in range(shades.max() + 1) for name in algorithms]
    together = [curves.loc[facet.curves["curve"], "colour"].tolist() for facet in facets]
    fixed = {f"0 {name}": place for name, place in algorithms.items()}
    curves["place"] = curves["colour"].map(assign_looks(every + together, fixed))
    curves["fill"] = curves.groupby("colour").cumcount()
    dashed_by = _dashed_keys(facets, has_own_colours=curves["colour"].is_unique)
    curves["dashes"] = pd.Series(words(curves, dashed_by)).factorize()[0]
    is_highlighted = curves["name"] == options.highlight
    curves["weight"] = is_highlighted.map({True: 1.85, False: 0.75}) if is_highlighted.any() else 1
    return {
        curve.Index: Look(
            colour=LOOKS[curve.place][0],
            marker=LOOKS[curve.place][1],
            dashes=DASHES[curve.dashes % len(DASHES)],
            fill=FILLS[curve.fill % len(FILLS)],
            weight=curve.weight,
        )
        for curve in curves.itertuples()
    }


def _shades(facets: list[Facet], curves: pd.DataFrame) -> pd.Series:
    """Number each algorithm's curves from 0. In a panel that compares algorithms, all get 0."""
    comparing = [facet.curves for facet in facets if "algorithm" in varying_labels(facet.curves)]
    is_compared = curves.index.isin([curve for each in comparing for curve in each["curve"]])
    return curves.groupby("full_name").cumcount().mask(is_compared, 0)


def _dashed_keys(facets: list[Facet], has_own_colours: bool) -> list[str]:
    """Dashes show what differs within a panel but the algorithm, so that it shows in grey too."""
    differing = {key for facet in facets for key in varying_labels(facet.curves)}
    keys = [key for key in KEYS if key in differing - {"algorithm"}]
    if not keys and "is_published" in facets[0].data:  # where our lines have no markers
        return ["algorithm"]
    return keys[:1] if has_own_colours else keys
