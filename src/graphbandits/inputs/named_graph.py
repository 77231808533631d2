"""A graph whose nodes have names, and how those nodes become arms."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from graphbandits.common.arrays import Floats, Ints
from graphbandits.errors import UserError
from graphbandits.inputs.means import Means
from graphbandits.inputs.names import are_numbers, places_in, ranks
from graphbandits.inputs.numbers import MISSING


@dataclass(frozen=True, eq=False)
class NamedGraph:
    names: pd.Index
    pairs: Ints  # a row for each edge: the places of its ends in `names`. Edges may repeat
    read_as: str = ""  # in words
    lists_nodes: bool = True  # whether the file gives all nodes in an order, as no edge list does
    other_names: Sequence[pd.Index] = ()  # by which a file of means may know the same nodes
    unnamed: bool = False  # whether the names are only the numbers of a matrix's rows
    directed: bool = False
    chances: Floats | None = None  # for each pair, of being there in a round
    lines: Callable[[int], int] | None = None  # gives the first row that names a node

    def arms_by_id(self, ids: pd.Index) -> Ints:
        """The arm of each node, if the arms have these names."""
        for names in (self.names, *self.other_names):
            if ((arms := places_in(ids, names)) >= 0).all():
                return arms
        if self.unnamed and len(ids) == len(self.names):
            return np.arange(len(ids))
        stranger = int((places_in(ids, self.names) < 0).argmax())
        raise self._fault(stranger, "is not in the `id` column of the means. Add it there.")

    def arms_by_row(self, arms: int, means: Means | None) -> Ints:
        """The arm of each node, if the means are listed and no column of ids is chosen."""
        by_row = self._by_row(arms)
        if means:
            self.check_join_by_row(by_row, means)
        if by_row is not None:
            return by_row
        rule = f"With no `id` column, the means are those of the nodes 0 to {arms - 1}."
        if self.lists_nodes:
            raise UserError(f"It has {len(self.names):,} nodes, but there are {arms:,} means.")
        strangers = places_in(pd.RangeIndex(arms), self.names) < 0
        if strangers.any():
            raise self._fault(int(strangers.argmax()), f"is not an arm. {rule}")
        raise UserError(
            f"There is no node 0, so the nodes may count from 1. {rule} Name an `id` column, or "
            "add the row `0 0` to show that they count from 0."
        )

    def check_join_by_row(self, by_row: Ints | None, means: Means) -> None:
        """Ask, if a column of the means would join the nodes to other arms than their rows do."""
        for (column, ids), names in product(
            means.id_like_columns(), [self.names, *self.other_names]
        ):
            by_id = places_in(ids, names)
            if (by_id >= 0).all() and (by_row is None or (by_id != by_row).any()):
                raise UserError(
                    f"The column {column} of the means names this graph's nodes, but not in the "
                    f"order of the rows. Add `id: {column}` to the means to join by that column, "
                    "or `id: false` to join by row."
                )

    def arms_in_any_order(self, arms: int) -> Ints:
        """The arm of each node, if the means are drawn. It does not depend on the file's order."""
        if arms < len(self.names):
            raise UserError(
                f"It has {len(self.names):,} nodes, but there are {arms:,} arms. Set `arms` to "
                f"{len(self.names):,} or more, or leave it out."
            )
        self._check_names()
        return ranks(self.names)

    def edges_between(self, arm_of: Ints, arms: int) -> Any:
        """Each edge once, as a pair of arms, and then its chance if it has one."""
        a, b = arm_of.astype(np.int32)[self.pairs.T]
        if not self.directed:
            a, b = np.minimum(a, b), np.maximum(a, b)
        keys = np.multiply(a, arms, dtype=np.int64)
        keys += b
        keys[a == b] = -1
        if self.chances is not None:
            return self._with_chances(keys, arms)
        keys.sort()
        keys = keys[np.diff(keys, prepend=-1) > 0]
        edges = np.empty((len(keys), 2), np.int64)
        np.divmod(keys, arms, out=(edges[:, 0], edges[:, 1]))
        return edges

    def _with_chances(self, keys: Ints, arms: int) -> Floats:
        rows = (
            pd.DataFrame({"key": keys, "chance": self.chances}).query("key >= 0").drop_duplicates()
        )
        if (repeats := rows["key"].duplicated()).any():
            a, b = self.names[self.pairs[repeats.idxmax()]]
            raise UserError(f"The edge from '{a}' to '{b}' has two different probabilities.")
        rows = rows.sort_values("key")
        return np.column_stack([*np.divmod(rows["key"].to_numpy(), arms), rows["chance"]])

    def _by_row(self, arms: int) -> Ints | None:
        if self.lists_nodes and len(self.names) == arms:
            return ranks(self.names) if are_numbers(self.names) else np.arange(arms)
        if not are_numbers(self.names) or self.unnamed:
            return None
        numbers = self.names.to_numpy()
        if numbers.min() == 0 and numbers.max() < arms:
            return numbers
        return numbers - 1 if numbers.min() > 0 and numbers.max() == arms else None

    def _check_names(self) -> None:
        """With no ids to check the nodes by, a damaged cell of an edge list must not become one."""
        if self.lists_nodes or are_numbers(self.names):
            return
        numbered = np.asarray(self.names.str.fullmatch(r"-?\d+"))
        odd = np.asarray(self.names.str.fullmatch(MISSING))
        if 2 * numbered[self.pairs].sum() > self.pairs.size:
            odd = odd | ~numbered
        if odd.any():
            raise self._fault(
                int(odd.argmax()),
                "does not look like the other nodes. Fix the row, or list the nodes in the `id` "
                "column of a file of means.",
            )

    def _fault(self, node: int, text: str) -> UserError:
        place = "" if self.lines is None else f"row {self.lines(node)}: "
        return UserError(f"{place}the node '{self.names[node]}' {text}")
