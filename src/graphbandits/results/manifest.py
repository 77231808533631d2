"""An experiment's manifest: its cells, and the run files that belong to it. No others are read."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import Any

from graphbandits.common.grouping import grouped
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.records import require_intact
from graphbandits.results.captions import captions, joined
from graphbandits.results.display import Display
from graphbandits.results.published import Curve, Published
from graphbandits.results.run_files import FORMAT, Runs, read_runs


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
    display: Display = field(default_factory=Display)
    title: str = ""
    published: Published | None = None
    papers_cells: Sequence[Cell] = ()  # those that a paper's own config has too
    _runs: dict[Cell, Runs] = field(default_factory=dict)

    @property
    def cells(self) -> list[Cell]:
        return list(self.files)

    @property
    def heading(self) -> str:
        return self.title or self.question or self.name

    @property
    def by_problem(self) -> list[list[Cell]]:
        """The cells, in groups that differ only in their algorithm."""
        return grouped(self.cells, lambda cell: cell.keys | {"algorithm": None})

    @property
    def results(self) -> Path:
        return self.folder.resolve().parent

    @property
    def shown_text(self) -> str:
        """All that its figures may have to typeset."""
        labels = {joined(captions(cell)) for cell in self.cells} | {p.title for p in self.panels}
        labels.add(self.published.source if self.published else "")
        labels.add(self.display.figure.title or "")
        return "".join(sorted(set("".join(labels))))

    @classmethod
    def read(cls, folder: Path) -> "Manifest":
        path = folder / "manifest.json"
        if not path.is_file():
            raise UserError(
                f"There is no {path}. Name an experiment's folder, like results/figure1, once the "
                "workflow has made it. The runs that `compare` keeps are read by calling it again."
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
        labels = {
            place[cell]: {key: [p.label, p.unshown] for key, p in cell.parts.items() if p.label}
            for cell in self.cells
        }
        shown = {"labels": labels, "display": asdict(self.display)}
        more: dict[str, Any] = {"title": self.title}
        more["papers_cells"] = [place[cell] for cell in self.papers_cells]
        more["published"] = self.published and {
            "source": self.published.source,
            "is_the_papers": self.published.is_the_papers,
            "curves": {place[cell]: asdict(curve) for cell, curve in self.published.curves.items()},
        }
        return about | {"panels": panels, "cells": cells} | shown | more

    @classmethod
    def described(cls, content: Mapping[str, Any], folder: Path) -> "Manifest":
        """The inverse of `describe`."""
        results, stored = folder.resolve().parent, content["cells"]
        cells = {k: Cell.described(c["parameters"], c["seeds"], results) for k, c in stored.items()}
        cells = {k: c.with_labels(content.get("labels", {}).get(k, {})) for k, c in cells.items()}
        panels = [Panel(p["title"], [cells[k] for k in p["cells"]]) for p in content["panels"]]
        files = {cells[key]: stored[key]["files"] for key in cells}
        display = Display.described(content["display"]) if "display" in content else Display()
        published = None
        if theirs := content.get("published"):
            curves = {cells[key]: Curve(**curve) for key, curve in theirs["curves"].items()}
            published = Published(theirs["source"], curves, is_the_papers=theirs["is_the_papers"])
        return cls(
            folder,
            content["name"],
            content["question"],
            panels,
            files,
            display,
            title=content.get("title", ""),
            published=published,
            papers_cells=[cells[key] for key in content.get("papers_cells", [])],
        )

    def runs_of(self, cell: Cell) -> Runs:
        if cell not in self._runs:
            blocks = [read_runs(self.results / file, cell) for file in self.files[cell]]
            self._runs[cell] = Runs.joined(blocks, self._seeds[cell])
        return self._runs[cell]

    @cached_property
    def _seeds(self) -> dict[Cell, int]:
        return {cell: cell.seeds for cell in self.files}
