"""An experiment's manifest: its cells, and the run files that belong to it. No others are read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.records import require_intact
from graphbandits.results.run_files import FORMAT, read_runs


@dataclass(frozen=True)
class Panel:
    """Cells that are drawn together."""

    title: str  # the user's, to stand before the values that the cells share
    cells: list[Cell]


@dataclass(frozen=True)
class Manifest:
    folder: Path  # the experiment's
    name: str
    question: str
    panels: Sequence[Panel]
    files: Mapping[Cell, Sequence[str]]  # each cell's run files, from the results folder

    @property
    def cells(self) -> list[Cell]:
        return list(self.files)

    @property
    def results(self) -> Path:
        return self.folder.resolve().parent

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / "manifest.json"
        if not path.is_file():
            raise UserError(
                f"There is no {path}. Name an experiment's folder, like results/figure1, once the "
                "workflow has made it."
            )
        try:
            content = json.loads(path.read_bytes())
            if content["format"] > FORMAT:
                raise UserError(
                    f"{path} has results format {content['format']}. Upgrade graphbandits."
                )
            require_intact(path)
            return cls.described(content, folder)
        except UserError:
            raise
        except (ValueError, KeyError, TypeError):
            raise UserError(f"{path} is damaged. Run the workflow to remake it.") from None

    def describe(self) -> dict[str, Any]:
        """The contents of manifest.json, in which a cell goes by the folder of its runs."""
        place = {cell: PurePosixPath(files[0]).parent.name for cell, files in self.files.items()}
        panels = [{"title": p.title, "cells": [place[c] for c in p.cells]} for p in self.panels]
        cells = {
            place[c]: {"keys": c.keys, "parameters": c.describe(), "seeds": c.seeds, "files": files}
            for c, files in self.files.items()
        }
        about = {"format": FORMAT, "name": self.name, "question": self.question}
        return about | {"panels": panels, "cells": cells}

    @classmethod
    def described(cls, content: Mapping[str, Any], folder: Path) -> "Manifest":
        """The inverse of `describe`."""
        results, stored = folder.resolve().parent, content["cells"]
        cells = {k: Cell.described(c["parameters"], c["seeds"], results) for k, c in stored.items()}
        panels = [Panel(p["title"], [cells[k] for k in p["cells"]]) for p in content["panels"]]
        files = {cells[key]: stored[key]["files"] for key in cells}
        return cls(folder, content["name"], content["question"], panels, files)

    def regret(self, cell: Cell) -> tuple[Ints, Floats]:
        """The recorded rounds, and the regret by seed and round."""
        blocks = [read_runs(self.results / file, cell) for file in self.files[cell]]
        return blocks[0][0], np.concatenate([regret for _, regret in blocks])[: cell.seeds]
