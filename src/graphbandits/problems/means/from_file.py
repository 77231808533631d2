"""Means that are listed in a data file."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from graphbandits.common.values import display_name, mapping, several
from graphbandits.errors import UserError
from graphbandits.problems.means.listed import Listed
from graphbandits.problems.parts import Data


@dataclass(frozen=True, eq=False)
class MeansFile(Listed):
    kind = key = "file"

    ids: Any = None

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> "MeansFile":
        from graphbandits.inputs.means_files import read_means

        options = mapping(entry, ["file", "column", "successes", "trials", "id", "name", "rewards"])
        given = {key for key in ("column", "successes", "trials") if options.get(key) is not None}
        if given not in ({"column"}, {"successes", "trials"}):
            raise UserError("A file of means needs either `column`, or `successes` and `trials`.")
        column, trials, id_column = (options.get(key) for key in ("column", "trials", "id"))
        successes = list(dict.fromkeys(several(options["successes"]))) if trials else []
        path = folder / str(options["file"])
        means, ids = read_means(path, column, successes, trials, id_column)
        return cls(display_name(options.get("name", path.stem)), data=Data.of(means), ids=ids)

    @property
    def arm_ids(self) -> Any:
        return self.ids

    def describe(self) -> dict[str, Any]:
        """Stored results know the means, and not where they were written down."""
        return super().describe() | {"kind": Listed.kind}
