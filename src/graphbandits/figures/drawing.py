"""Draws one of an experiment's figures from the files in its folder."""

from pathlib import Path

from graphbandits.figures.bounds import bounds_figure
from graphbandits.figures.layout import save
from graphbandits.figures.regret import regret_figure
from graphbandits.figures.sweep import sweep_figure
from graphbandits.results.loading import load
from graphbandits.results.manifest import Manifest


def write_figure(folder: Path, name: str) -> None:
    manifest, summary = Manifest(folder / "manifest.json"), load(folder)
    if name == "bounds":
        figure = bounds_figure(manifest, summary, load(folder, "bounds"))
    else:
        figure = {"regret": regret_figure, "sweep": sweep_figure}[name](manifest, summary)
    save(figure, folder / name)
