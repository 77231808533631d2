"""Fills in the notebook templates and executes them."""

import json
import shutil
from collections.abc import Iterable
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

from graphbandits.digests import digest
from graphbandits.files import write_text
from graphbandits.results.entries import sweeps
from graphbandits.text import markdown


def write_notebook(template: Path, folder: Path) -> None:
    from graphbandits.results.manifest import Manifest

    manifest = Manifest(folder / "manifest.json")
    first = manifest.entries[0].keys
    alike = [
        e.choice("algorithm") for e in manifest.entries if e.keys["setting"] == first["setting"]
    ]
    values = {
        "title": markdown(manifest.name),
        "question": markdown(manifest.question or "How does regret grow in these settings?"),
        "algorithms": repr(
            list(dict.fromkeys(a.kind for a in alike if not a.source))[:3] or ["ucb-n"]
        ),
        "ballooning": repr(first["setting"] == "ballooning"),
        "sweep": "![Final regret against the swept parameter](sweep.png)"
        * bool(sweeps(manifest.entries)),
    }
    _execute(template, values, folder / "notebook.ipynb")


def write_overview(template: Path, results: Path, experiments: list[str], layering: bool) -> None:
    from graphbandits.results.manifest import Manifest

    rows = []
    for name in experiments:
        question = Manifest(results / name / "manifest.json").question
        rows.append(f"| [{markdown(name)}]({quote(name)}/notebook.ipynb) | {markdown(question)} |")
    claims = (results / "claims.md").read_text(encoding="utf-8")
    values = {
        "experiments": "\n".join(rows),
        "names": repr(experiments),
        "layering": "## Layering\n\n![The layer of each pull](layering.png)" * layering,
        "claims": "#" + claims.replace("\n## ", "\n### "),
    }
    _execute(template, values, results / "overview.ipynb")


def keep_edited(paths: Iterable[Path]) -> list[Path]:
    """Copy aside each notebook whose cells a reader has changed, before it can be replaced."""
    copies = []
    for path in filter(Path.exists, paths):
        try:
            notebook = json.loads(path.read_bytes())
            now, written = _cells_digest(notebook), notebook["metadata"].get("graphbandits_cells")
        except (ValueError, KeyError):
            continue
        copy = path.with_name(f"{path.stem}-edited-{now[:6]}.ipynb")
        if now != written and not copy.exists():
            copies.append(Path(shutil.copy(path, copy)))
    return copies


def _cells_digest(notebook: Any) -> str:
    return digest(["".join(cell["source"]) for cell in notebook["cells"] if cell["source"]])


def _execute(template: Path, values: dict[str, str], path: Path) -> None:
    import jupytext
    import nbformat
    from nbclient import NotebookClient

    notebook = jupytext.read(template)
    del notebook.metadata["jupytext"]
    for index, cell in enumerate(notebook.cells):  # after parsing, so that text stays in its cell
        cell.source, cell.id = Template(cell.source).substitute(values).strip(), f"cell-{index}"
    notebook.metadata["graphbandits_cells"] = _cells_digest(notebook)
    NotebookClient(notebook, record_timing=False).execute(cwd=str(path.parent))
    for cell in notebook.cells:  # warnings name files on this machine, so they go to the log
        for output in [o for o in cell.get("outputs", []) if o.get("name") == "stderr"]:
            print(output.text)
            cell.outputs.remove(output)
    write_text(path, nbformat.writes(notebook))
