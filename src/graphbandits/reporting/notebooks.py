"""Fills in the notebook templates."""

import json
from pathlib import Path
from urllib.parse import quote

from graphbandits.common.files import replacing
from graphbandits.common.text import markdown
from graphbandits.problems.cell import KEYS
from graphbandits.provenance.edits import CELLS, ORIGIN, cells_digest, keep_unless_ours
from graphbandits.reporting.documents import TEMPLATES
from graphbandits.reporting.notebook_cells import executed_cells
from graphbandits.results.manifest import Manifest
from graphbandits.results.sweeps import swept_axes

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}


def write_notebook(folder: Path, origin: str) -> None:
    """Write an experiment's notebook. `origin` tells it from the notebooks of other runs."""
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
    _write("experiment.md", values, folder / "notebook.ipynb", origin)


def write_overview(results: Path, experiments: list[str], layering: bool, origin: str) -> None:
    """Write the notebook that sums the study up and links the others."""
    rows = []
    for name in experiments:
        question = Manifest.read(results / name).question
        rows.append(f"| [{markdown(name)}]({quote(name)}/notebook.ipynb) | {markdown(question)} |")
    claims = (results / "claims.md").read_text(encoding="utf-8")
    layers = "## Layering\n\n![The layer of each pull](attachment:layering.png)"
    values = {
        "experiments": "\n".join(rows),
        "names": repr(experiments),
        "layering": layers if layering else "",
        "summary": claims.partition("\n## ")[0].strip(),
    }
    _write("overview.md", values, results / "overview.ipynb", origin)


def _write(template: str, values: dict[str, str], path: Path, origin: str) -> None:
    text = (TEMPLATES / template).read_text(encoding="utf-8")
    cells = {"cells": executed_cells(text, values, path.parent)}
    metadata = {"kernelspec": _KERNEL, CELLS: cells_digest(cells), ORIGIN: origin}
    notebook = cells | {"metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), encoding="utf-8")
        keep_unless_ours(path)  # a reader may have saved it while this one was being made
