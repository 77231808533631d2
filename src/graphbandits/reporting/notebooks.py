"""Fills in the notebook templates and executes them."""

import base64
import os
import re
import tempfile
from pathlib import Path
from string import Template
from typing import Any
from urllib.parse import quote

import jupytext
import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient

from graphbandits.common.files import replacing
from graphbandits.common.text import markdown
from graphbandits.problems.cell import KEYS
from graphbandits.provenance.edits import CELLS, ORIGIN, cells_digest, keep_if_edited
from graphbandits.reporting.documents import TEMPLATES
from graphbandits.results.manifest import Manifest
from graphbandits.results.sweeps import swept_axes

_PICTURE = re.compile(r"\]\(attachment:(\w+\.png)\)")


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
    notebook = jupytext.read(TEMPLATES / template)
    del notebook.metadata["jupytext"]
    for index, cell in enumerate(notebook.cells):  # after parsing, so that text stays in its cell
        cell.source, cell.id = Template(cell.source).substitute(values).strip(), f"cell-{index}"
        # The pictures go inside the notebook, so that a copy of it keeps those of its own run.
        for name in _PICTURE.findall(cell.source):
            picture = base64.b64encode((path.parent / name).read_bytes()).decode()
            cell.setdefault("attachments", {})[name] = {"image/png": picture}
    notebook.metadata |= {CELLS: cells_digest(notebook), ORIGIN: origin}
    _execute(notebook, path.parent)
    with replacing(path) as temporary:
        temporary.write_text(nbformat.writes(notebook), encoding="utf-8")
        keep_if_edited(path)  # a reader may have saved it while this one was being made


def _execute(notebook: Any, folder: Path) -> None:
    """Run it on this very Python, without the user's own kernels, backend or start-up files."""
    kernels = AsyncKernelManager(
        kernel_name="python3", kernel_spec_manager=KernelSpecManager(kernel_dirs=[])
    )
    client = NotebookClient(notebook, km=kernels, record_timing=False)
    with tempfile.TemporaryDirectory() as empty:
        own = {"MPLBACKEND": "module://matplotlib_inline.backend_inline", "IPYTHONDIR": empty}
        client.execute(cwd=str(folder), env=os.environ | own, cleanup_kc=True)
    for cell in notebook.cells:  # warnings name files on this machine, so they go to the log
        for output in [o for o in cell.get("outputs", []) if o.get("name") == "stderr"]:
            print(output.text)
            cell.outputs.remove(output)
