"""The names of nodes and arms. They are held as integers if they all are whole numbers."""

import re
from decimal import Decimal
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from graphbandits.common.arrays import Ints
from graphbandits.errors import UserError
from graphbandits.inputs.rows import Cells, mask

_WHOLE = r"\d{1,30}(\.\d+)?([eE]\+\d\d?)?"
_INVISIBLE = {r"[\pZ\s]": " ", "[\u00ad\u200b\u2060\ufeff]": ""}  # differences that nobody can see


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
    if mask(pc.ascii_is_printable(names)).all() and not numeric.any():
        return codes, pd.Index(names.to_pandas())
    names = pc.utf8_normalize(names, "NFC")
    for looks_alike, usual in _INVISIBLE.items():
        names = pc.replace_substring_regex(names, looks_alike, usual)
    plain = pa.array(map(canonical, names.filter(numeric).to_pylist()), names.type)
    names = pc.replace_with_mask(names, numeric, plain)
    numbers = _as_integers(names)
    merged, distinct = pd.factorize(names.to_pandas() if numbers is None else numbers)
    return merged[codes], pd.Index(distinct)


def encode_nodes(cells: Cells, match_case: bool | None) -> tuple[Ints, pd.Index]:
    """Encode names, and ask about those that differ only in letter case."""
    codes, names = encode(pc.utf8_lower(cells) if match_case is False else cells)
    if match_case is None and not are_numbers(names) and not (lower := names.str.lower()).is_unique:
        twins = names[lower == lower[lower.duplicated()][0]]
        raise UserError(
            f"'{twins[0]}' and '{twins[1]}' differ only in letter case.\n"
            "Add `match_case: true` if they are two nodes.\n"
            "Add `match_case: false` if they are one."
        )
    return codes, names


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


def _as_integers(cells: Cells) -> Ints | None:
    digits_only = len(cells) and pc.all(pc.ascii_is_decimal(cells)).as_py()
    if digits_only and pc.max(pc.binary_length(cells)).as_py() <= 18:
        return pc.cast(cells, pa.int64()).to_numpy()
    return None
