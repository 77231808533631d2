"""The experiments that the key `papers:` adds, and what a config has left of them unchanged."""

from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits.common.digests import PACKAGE
from graphbandits.common.values import one_of, several
from graphbandits.config.experiment import Experiment, parse_experiment
from graphbandits.config.grid import Context
from graphbandits.results.published import Published


def paper_configs(asked: Any) -> list[Path]:
    found = PACKAGE.glob("papers/*/experiments.yaml")
    newest_first = sorted(found, key=lambda file: (file.parent.name[-4:], file), reverse=True)
    files = {file.parent.name: file for file in newest_first}
    names = [one_of(name, [*files, "all"], "paper") for name in several(asked)]
    return [files[name] for name in (files if "all" in names else names)]


def parse_papers_experiment(
    name: str, entry: dict[str, Any], context: Context, original: dict[str, Any], folder: Path
) -> Experiment:
    """Parse an experiment whose `original` entry lies in a paper's `folder`.

    The paper's claims and published curves hold only for the cells that the original has too.
    Their seeds and labels may differ.
    """
    keeps_published = entry.get("published") and context.folder("published") == folder
    original = original | {"published": entry["published"] if keeps_published else None}
    as_in_paper = replace(context, folders=dict.fromkeys(original, folder))
    experiment = unchanged = parse_experiment(name, original, as_in_paper)
    if {"published": None} | entry != original:
        own = entry | {"published": None} if keeps_published else entry
        experiment = parse_experiment(name, own, context)
    originals = {(cell.policy, cell.problem): cell for cell in unchanged.cells}
    counterparts = {
        cell: originals[cell.policy, cell.problem]
        for cell in experiment.cells
        if (cell.policy, cell.problem) in originals
    }
    if theirs := unchanged.published:
        curves = {
            c: theirs.curves[same] for c, same in counterparts.items() if same in theirs.curves
        }
        published = Published(theirs.source, curves, is_the_papers=True) if curves else None
        experiment = replace(experiment, published=published)
    return replace(experiment, papers_cells=list(counterparts))
