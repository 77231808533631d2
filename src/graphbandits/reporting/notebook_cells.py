"""Turns a template into a notebook's cells, and runs them here: starting Jupyter takes seconds.

A template is Markdown, in which each fenced block of Python is a cell. After the opening fence,
`skip` leaves that cell for the reader to run, and a picture's name says that the cell would draw
what that file holds already.
"""

import ast
import base64
import contextlib
import itertools
import re
from collections.abc import Mapping
from pathlib import Path
from string import Template
from typing import Any

import pandas as pd

_FENCED = re.compile(r"^```python *(.*)\n([\s\S]*?)^```$", re.MULTILINE)
_ATTACHED = re.compile(r"(?<!\\)\]\(attachment:(\w+\.png)\)")
_SHOWN_SIZE = 0.65  # of a stored picture, which is drawn for print

Cell = dict[str, Any]


def executed_cells(template: str, values: Mapping[str, str], folder: Path) -> list[Cell]:
    """The values are filled in after the template is split, so that text stays in its cell."""
    pieces = [Template(each).substitute(values).strip() for each in _FENCED.split(template)]
    cells, counts, scope = [], itertools.count(1), {"__name__": "__main__"}
    # Those are the options that pandas has in Jupyter.
    with contextlib.chdir(folder), pd.option_context("display.max_columns", 20):
        for text, note, code in itertools.zip_longest(pieces[::3], pieces[1::3], pieces[2::3]):
            if text:
                cells.append(_text_cell(text))
            if code:
                cells.append(_code_cell(code, note, counts, scope))
    return [cell | {"id": f"cell-{place}"} for place, cell in enumerate(cells)]


def _text_cell(text: str) -> Cell:
    """The pictures go inside the notebook, so that a copy of it keeps those of its own run."""
    pictures = {name: _picture(Path(name).read_bytes()) for name in _ATTACHED.findall(text)}
    cell = {"cell_type": "markdown", "metadata": {}, "source": text.splitlines(keepends=True)}
    return cell | ({"attachments": pictures} if pictures else {})


def _code_cell(code: str, note: str, counts: "itertools.count[int]", scope: dict[str, Any]) -> Cell:
    cell: Cell = {"cell_type": "code", "metadata": {}, "source": code.splitlines(keepends=True)}
    if note == "skip":
        return cell | {
            "metadata": {"tags": ["skip-execution"]},
            "execution_count": None,
            "outputs": [],
        }
    *statements, last = ast.parse(code).body  # which must be an expression
    exec(ast.unparse(ast.Module(statements, [])), scope)
    shown = _drawn(Path(note)) if note else _shown(eval(ast.unparse(last), scope))
    count = {"execution_count": next(counts)}
    return cell | count | {"outputs": [{"output_type": "execute_result"} | count | shown]}


def _shown(value: Any) -> dict[str, Any]:
    is_table = isinstance(value, pd.DataFrame)
    rich = {"text/html": value._repr_html_()} if is_table else _picture(value._repr_png_())
    return {"data": {"text/plain": repr(value)} | rich, "metadata": {}}


def _drawn(file: Path) -> dict[str, Any]:
    content = file.read_bytes()
    width = round(_SHOWN_SIZE * int.from_bytes(content[16:20]))  # where a PNG's header has it
    data = {"text/plain": file.name} | _picture(content)
    return {"data": data, "metadata": {"image/png": {"width": width}}}


def _picture(content: bytes) -> dict[str, str]:
    return {"image/png": base64.b64encode(content).decode()}
