"""Draws one of an experiment's figures from the files in its folder."""

from pathlib import Path

from graphbandits.figures.bounds import bounds_figure
from graphbandits.figures.layout import save
from graphbandits.figures.regret import regret_figure
from graphbandits.figures.sweep import sweep_figure
from graphbandits.results.frames import read_frame
from graphbandits.results.manifest import Manifest


def write_figure(folder: Path, name: str) -> None:
    manifest, summary = Manifest.read(folder), read_frame(folder / "summary.parquet")
    if name == "bounds":
        figure = bounds_figure(manifest, summary, read_frame(folder / "bounds.parquet"))
    else:
        figure = {"regret": regret_figure, "sweep": sweep_figure}[name](manifest, summary)
    save(figure, folder / name)
