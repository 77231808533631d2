"""An experiment's manifest: its cells, and the run files that belong to it. No others are read."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow.parquet as pq

from graphbandits.arrays import Floats, Ints
from graphbandits.errors import UserError
from graphbandits.results.entries import FORMAT, Entry, sweeps

_TAKEN = {
    "seed",
    "seeds",
    "t",
    "regret",
    "mean",
    "ci_low",
    "ci_high",
    "bound",
    "value",
    "kind",
    "note",
}


class Manifest:
    def __init__(self, path: Path, results: Path | None = None) -> None:
        if not path.is_file():
            raise UserError(
                f"There is no {path}. Name an experiment's folder, like results/figure1."
            )
        content = json.loads(path.read_text(encoding="utf-8"))
        if content["format"] > FORMAT:
            raise UserError(f"{path} has results format {content['format']}. Upgrade graphbandits.")
        self.folder = path.parent
        self.results = results or path.resolve().parent.parent
        self.name: str = content["name"]
        self.question: str = content["question"]
        cells = {folder: Entry(**cell) for folder, cell in content["cells"].items()}
        self.entries = list(cells.values())
        self.panels: list[tuple[str, list[Entry]]] = [
            (panel["title"], [cells[folder] for folder in panel["cells"]])
            for panel in content["panels"]
        ]

    def regret(self, entry: Entry) -> tuple[Ints, Floats]:
        """The recorded rounds, and the regret by seed and round."""
        runs = pd.concat([self._read(self.results / file, entry) for file in entry.files])
        table = runs.pivot(index="seed", columns="t", values="regret").loc[range(entry.seeds)]
        return table.columns.to_numpy(), table.to_numpy()

    def labelled(self, parts: list[tuple[Entry, pd.DataFrame]]) -> pd.DataFrame:
        """One frame: each entry's keys, then its part, then the parameters that are swept."""
        swept = [axis for axis in sweeps(self.entries) if axis[1]]
        names = [parameter for _, parameter in swept]
        frames = []
        for entry, part in parts:
            frame = pd.DataFrame(entry.keys, index=part.index).astype({"epsilon": float}).join(part)
            for key, name in swept:
                clash = name in _TAKEN or name in entry.keys or names.count(name) > 1
                frame[f"{key}_{name}" if clash else name] = float(
                    entry.axes().get((key, name), np.nan)
                )
            frames.append(frame)
        return pd.concat(frames, ignore_index=True)

    @staticmethod
    def _read(path: Path, entry: Entry) -> pd.DataFrame:
        try:
            with path.open("rb") as stream:
                file = pq.ParquetFile(stream, page_checksum_verification=True)
                runs = file.read(["seed", "t", "regret"]).to_pandas()
            about = json.loads(file.schema_arrow.metadata[b"graphbandits"])
            first, last = map(int, path.stem.split("-")[1:])
            finished = runs["seed"][runs["t"] == entry.keys["horizon"]]
            whole = finished.tolist() == list(range(first, last + 1))
        except (OSError, ValueError, KeyError, TypeError):
            whole = False
        if not whole or about["parameters"] != entry.parameters:
            raise UserError(
                f"The run file {path} is missing, truncated or damaged. Delete it and run the "
                "workflow again: only that job is redone."
            )
        return runs
