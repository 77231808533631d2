"""Makes the notebooks from their templates.

A template is Markdown, in which each fenced block of Python is a cell. `skip` after the opening
fence leaves that cell for the reader to run.
"""

import itertools
import json
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template
from urllib.parse import quote

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from graphbandits.common.files import replacing
from graphbandits.common.text import markdown, markdown_label
from graphbandits.figures.fonts import fallback_fonts
from graphbandits.papers import papers
from graphbandits.provenance.edits import CELLS, cells_digest, keep_unless_ours
from graphbandits.reporting import jupyter
from graphbandits.reporting.documents import TEMPLATES
from graphbandits.results.captions import captions, common, joined
from graphbandits.results.manifest import Manifest
from graphbandits.results.sizes import small_sizes
from graphbandits.results.sweeps import naming_keys, varying_keys

_KERNEL = {"display_name": "Python 3", "language": "python", "name": "python3"}
_FENCED = re.compile(r"^```python *(.*)\n([\s\S]*?)^```$", re.MULTILINE)
_MOST_PANELS = 12


def write_notebook(folder: Path, notebook: Path) -> None:
    """Write and execute the notebook of the experiment in this folder."""
    manifest = Manifest.read(folder)
    cells = manifest.cells
    keys = naming_keys(cells)
    shared = common([captions(cell) for cell in cells]) | dict.fromkeys(["arms", "horizon"])
    fonts = fallback_fonts("".join(str(cell.keys[key]) for cell in cells for key in keys))[0]
    settings = {"text.parse_math": False, "axes.formatter.limits": (-3, 4)} | (
        {"font.family": ["DejaVu Sans", *fonts]} if fonts else {}
    )
    values = {
        "title": markdown(manifest.heading),
        "question": markdown("" if manifest.question == manifest.heading else manifest.question),
        "keys": _literal(keys),
        "settings": _literal(settings),
        "shared": f" ({markdown_label(joined(shared))})" if joined(shared) else "",
        "sizes": ", ".join(f"{name}={size}" for name, size in small_sizes(cells).items()),
        **_plot_keys(manifest),
    }
    parts = ["experiment.md"]
    parts += ["experiment-published.md"] if manifest.published else []
    tested = {name for paper in papers() for claim in paper.claims for name in claim.experiments}
    parts += ["experiment-claims.md"] if manifest.papers_cells and manifest.name in tested else []
    _write([*parts, "experiment-end.md"], values, notebook)


def _plot_keys(manifest: Manifest) -> dict[str, str]:
    """The algorithm gets the colours, or else the first key that varies within a panel."""
    varying = varying_keys(manifest.cells)
    within = [key for key in varying if any(key in varying_keys(p.cells) for p in manifest.panels)]
    ranked = sorted(within, key=lambda key: (key != "algorithm", key == "epsilon"))
    ranked = [key for key in ranked if key != "horizon"]
    hue = "algorithm" if "algorithm" in varying or not ranked else ranked[0]
    few = [key for key in ranked if key != hue and len({c.keys[key] for c in manifest.cells}) <= 4]
    style = few[0] if few else hue
    panels = [key for key in varying if key not in (hue, style)] or ["distribution"]
    return {
        "hue": _literal(hue),
        "style": _literal(style),
        "palette": 'graphbandits.palette(".")' if hue == "algorithm" else '"colorblind"',
        "panel_keys": _literal(panels),
        "most_panels": str(_MOST_PANELS),
    }


def _literal(value: object) -> str:
    """As Python, with double quotes. No text of the user's is among the values."""
    return repr(value).replace("'", '"')


def write_overview(folders: list[Path], claims: Path, notebook: Path) -> None:
    """Write and execute the notebook that sums the study up and links the others."""
    rows = []
    for folder in folders:
        name, question = folder.name, Manifest.read(folder).question
        rows.append(f"| [{markdown(name)}]({quote(name)}/notebook.ipynb) | {markdown(question)} |")
    values = {
        "experiments": "\n".join(rows),
        "names": _literal([folder.name for folder in folders]),
        "summary": claims.read_text(encoding="utf-8").partition("\n## ")[0].strip(),
    }
    _write(["overview.md"], values, notebook)


def _write(templates: list[str], values: Mapping[str, str], path: Path) -> None:
    text = "\n".join((TEMPLATES / name).read_text(encoding="utf-8") for name in templates)
    notebook = new_notebook(cells=_cells(text, values))
    jupyter.execute(notebook, path.parent)
    notebook.metadata.update({"kernelspec": _KERNEL, CELLS: cells_digest(notebook)})
    with replacing(path) as temporary:
        temporary.write_text(json.dumps(notebook, indent=1, ensure_ascii=False), encoding="utf-8")
        keep_unless_ours(path)  # a reader may have saved it while this one was being made


def _cells(template: str, values: Mapping[str, str]) -> list[NotebookNode]:
    """The values are filled in after the template is split, so that text stays in its cell."""
    pieces = [Template(each).substitute(values).strip() for each in _FENCED.split(template)]
    cells = []
    for text, note, code in itertools.zip_longest(pieces[::3], pieces[1::3], pieces[2::3]):
        if text:
            cells.append(new_markdown_cell(text))
        if code:
            tags = {"tags": ["skip-execution"]} if note == "skip" else {}
            cells.append(new_code_cell(code, metadata=tags))
    for place, cell in enumerate(cells):
        cell.id = f"cell-{place}"
    return cells
