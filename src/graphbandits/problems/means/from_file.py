"""Means that are listed in a data file."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphbandits.common.values import display_name, mapping
from graphbandits.problems.means.listed import Listed
from graphbandits.problems.parts import Data

if TYPE_CHECKING:
    from graphbandits.inputs.means import Means


@dataclass(frozen=True, eq=False)
class MeansFile(Listed):
    kind = key = "file"

    read: "Means | None" = None

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> "MeansFile":
        from graphbandits.inputs.means import MEANS_KEYS, read_means
        from graphbandits.inputs.sources import read_once, stem_of

        options = mapping(entry, ["file", *MEANS_KEYS, "name", "rewards"])
        path = folder / str(options.pop("file"))
        name = display_name(options.pop("name", stem_of(path)))
        read = read_once(read_means, path, options)
        return cls(name, data=Data.of(read.values), file=path, summary=read.summary, read=read)

    @property
    def table(self) -> "Means | None":
        return self.read

    def describe(self) -> dict[str, Any]:
        """Stored results know the means, and not where they were written down."""
        return super().describe() | {"kind": Listed.kind}
