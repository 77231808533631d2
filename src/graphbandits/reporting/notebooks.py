"""Fills in the notebook templates."""

import json
from pathlib import Path
from urllib.parse import quote

from graphbandits.common.files import replacing
from graphbandits.common.text import markdown
from graphbandits.problems.cell import KEYS
from graphbandits.provenance.edits import CELLS, cells_digest, keep_unless_ours
from graphbandits.reporting.documents import TEMPLATES
from graphbandits.reporting.notebook_cells import executed_cells
from graphbandits.results.manifest import Manifest
from graphbandits.results.sweeps import swept_axes

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def write_notebook(folder: Path, notebook: Path) -> None:
    """Write the notebook of the experiment in this folder."""
    manifest = Manifest.read(folder)
    policies = [cell.policy for cell in manifest.cells]
    built_in = list(dict.fromkeys(policy.algorithm for policy in policies if not policy.source))
    varying = [key for key in KEYS if len({cell.keys[key] for cell in manifest.cells}) > 1]
    sweep = "![Final regret against the swept parameter](attachment:sweep.png)"
    values = {
        "title": markdown(manifest.name),
        "question": markdown(manifest.question or "How does regret grow on these problems?"),
        "algorithms": repr(built_in[:3] or ["ucb-n"]),
        "keys": repr(list(dict.fromkeys(["algorithm", *varying]))),
        "sweep": sweep if swept_axes(manifest.cells) else "",
    }
    _write("experiment.md", values, notebook)


def write_overview(folders: list[Path], claims: Path, layering: bool, notebook: Path) -> None:
    """Write the notebook that sums the study up and links the others."""
    rows = []
    for folder in folders:
        name, question = folder.name, Manifest.read(folder).question
        rows.append(f"| [{markdown(name)}]({quote(name)}/notebook.ipynb) | {markdown(question)} |")
    layers = "## Layering\n\n![The layer of each pull](attachment:layering.png)"
    values = {
        "experiments": "\n".join(rows),
        "names": repr([folder.name for folder in folders]),
        "layering": layers if layering else "",
        "summary": claims.read_text(encoding="utf-8").partition("\n## ")[0].strip(),
    }
    _write("overview.md", values, notebook)


def _write(template: str, values: dict[str, str], path: Path) -> None:
    text = (TEMPLATES / template).read_text(encoding="utf-8")
    cells = {"cells": executed_cells(text, values, path.parent)}
    metadata = {"kernelspec": _KERNEL, CELLS: cells_digest(cells)}
    notebook = cells | {"metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), encoding="utf-8")
        keep_unless_ours(path)  # a reader may have saved it while this one was being made
