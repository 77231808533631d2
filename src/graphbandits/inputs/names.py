"""The names of nodes and arms. They are held as integers if they all are whole numbers."""

import re
from decimal import Decimal
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphbandits.common.arrays import Ints
from graphbandits.inputs.rows import Cells, mask

_WHOLE = r"\d{1,30}(\.\d+)?([eE]\+\d\d?)?"


def canonical(text: str) -> str:
    """7, 07, 7.0 and 7e+00 are one name: spreadsheets, pandas and R turn one into another."""
    is_whole = re.fullmatch(_WHOLE, text) and Decimal(text) == int(Decimal(text))
    return str(int(Decimal(text))) if is_whole else text


def encode(cells: Cells) -> tuple[Ints, pd.Index]:
    """The distinct names in the order of their first appearance, and each cell's place in them."""
    if (numbers := _as_integers(cells)) is not None:
        codes, distinct = pd.factorize(numbers, size_hint=min(len(numbers), 2**18))
        return codes, pd.Index(distinct)
    encoded = cells.dictionary_encode()
    names, codes = encoded.dictionary, encoded.indices.to_numpy()
    numeric = mask(pc.ascii_is_decimal(pc.utf8_slice_codeunits(names, 0, 1)))
    if pc.all(pc.string_is_ascii(names)).as_py() is not False and not numeric.any():
        return codes, pd.Index(names.to_pandas())
    names = pc.utf8_normalize(names, "NFC")
    plain = pa.array(map(canonical, names.filter(numeric).to_pylist()), names.type)
    names = pc.replace_with_mask(names, numeric, plain)
    numbers = _as_integers(names)
    merged, distinct = pd.factorize(names.to_pandas() if numbers is None else numbers)
    return merged[codes], pd.Index(distinct)


def names_of(values: Any) -> pd.Index:
    """One name for each value, with any repeats."""
    codes, names = encode(pa.array([str(value).strip() for value in values], pa.large_string()))
    return names[codes]


def are_numbers(names: pd.Index) -> bool:
    return bool(names.dtype.kind == "i")


def places_in(known: pd.Index, names: pd.Index) -> Ints:
    """Where each name is among the known ones, or -1."""
    if are_numbers(known) != are_numbers(names):
        known, names = known.astype(str), names.astype(str)
    return known.get_indexer(names)


def ranks(names: pd.Index) -> Ints:
    """Each name's place once they are sorted, shortest first, so that numbers ascend."""
    if are_numbers(names):
        order = np.argsort(names.to_numpy())
    else:
        text = pa.array(names, pa.large_string())
        table = pa.table({"length": pc.utf8_length(text), "text": text})
        order = pc.sort_indices(table, [("length", "ascending"), ("text", "ascending")]).to_numpy()
    places = np.empty(len(order), np.int64)
    places[order] = np.arange(len(order))
    return places


def _as_integers(cells: Cells) -> Ints | None:
    digits_only = len(cells) and pc.all(pc.ascii_is_decimal(cells)).as_py()
    if digits_only and pc.max(pc.binary_length(cells)).as_py() <= 18:
        return pc.cast(cells, pa.int64()).to_numpy()
    return None
