"""A graph as a file gives it: with names for its nodes, which are not arms yet."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats, Int32s, Ints
from graphbandits.common.text import counted


@dataclass(frozen=True, eq=False)
class NamedGraph:
    names: pd.Index
    pairs: Ints  # a row for each edge: the places of its ends in `names`. Edges may repeat
    read_as: str = ""  # in words
    other_names: Sequence[pd.Index] = ()  # by which a file of means may know the same nodes
    unnamed: bool = False  # whether the names are only the numbers of a matrix's rows
    one_way: bool = False  # whether the file says of some edge that it goes one way only
    directed: bool = False
    chances: Floats | None = None  # for each pair, of being there in a round
    negative: Ints | None = None  # the pairs whose weight is below 0
    lines: Int32s | None = None  # for each pair of an edge list, its row

    @property
    def lists_nodes(self) -> bool:
        """Whether the file gives all nodes in an order, as no edge list does."""
        return self.lines is None

    def weighted(self, weights: Any) -> "NamedGraph":
        """Drop the edges whose weight is 0, and note those whose weight is negative."""
        graph, kept = replace(self, negative=self.pairs[weights < 0]), weights != 0
        if kept.all():
            return graph
        return replace(
            graph,
            pairs=self.pairs[kept],
            chances=None if self.chances is None else self.chances[kept],
            lines=None if self.lines is None else self.lines[kept],
            read_as=f"{self.read_as}, without {counted(int((~kept).sum()), 'pair')} of weight 0",
        )

    def with_directions(self) -> "NamedGraph":
        """Note whether some edge goes one way only, for a format that gives directions."""
        a, b = self.pairs.T
        size = len(self.names)
        return replace(self, one_way=not np.isin(b * size + a, a * size + b).all())
