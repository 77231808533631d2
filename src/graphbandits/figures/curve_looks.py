"""Chooses a colour, a marker and dashes for each of a figure's named curves."""

from collections.abc import Mapping

import pandas as pd

from graphbandits.figures.facets import KEYS, Facet
from graphbandits.figures.looks import DASHES, FILLS, LOOKS, Look, assign_looks
from graphbandits.figures.naming import curves_in, varying_labels, words
from graphbandits.results.display import FigureOptions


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
