"""Keeps a copy of a file that is not as we wrote it, before it is replaced or deleted."""

import json
from pathlib import Path
from typing import Any

from graphbandits.common.digests import digest, file_digest
from graphbandits.common.files import replacing, unused_name, write_text
from graphbandits.provenance.records import Record, checksum

CELLS = "graphbandits_cells"  # in a notebook's metadata: a digest of the cells as they were made
ORIGIN = "graphbandits_origin"  # likewise, of the recipe and the inputs of the job that made it


def cells_digest(notebook: Any) -> str:
    return digest(["".join(cell["source"]) for cell in notebook["cells"] if cell["source"]])


def mark_origin(path: Path, origin: str) -> None:
    """Write into a new notebook what it was made from, which tells it from those of other runs."""
    if (notebook := _notebook(path)) is not None:
        notebook["metadata"][ORIGIN] = origin
        write_text(path, json.dumps(notebook, indent=1, ensure_ascii=False))


def is_edit_of(path: Path, record: Record) -> bool:
    """Whether it is the recorded notebook with a reader's changes, and not an earlier one."""
    notebook = _notebook(path)
    if notebook is None or not _is_edited(notebook):
        return False
    return bool(notebook["metadata"].get(ORIGIN) == digest(record.recipe, record.inputs))


def keep_unless_ours(path: Path) -> Path | None:
    """Copy the file, and return the copy, unless its record shows that we wrote it just so.

    A notebook that has only been run again is still ours.
    """
    if not path.is_file():
        return None
    record, notebook = Record.of(path), _notebook(path)
    if record and record.checksum == checksum(path):
        return None
    is_ours = notebook is not None and not _is_edited(notebook)
    return None if is_ours else keep_copy(path, path.read_bytes())


def keep_copy(path: Path, content: bytes) -> Path:
    """Write the content beside the file as `NAME-edited-….SUFFIX`, and return that path."""
    copy = path.with_name(f"{path.stem}-edited-{file_digest(path)[:8]}{path.suffix}")
    if not (copy.is_file() and copy.read_bytes() == content):
        copy = unused_name(copy)
        with replacing(copy) as temporary:
            temporary.write_bytes(content)
    return copy


def _notebook(path: Path) -> Any:
    if path.suffix != ".ipynb":
        return None
    try:
        notebook = json.loads(path.read_bytes())
        return notebook if cells_digest(notebook) and "metadata" in notebook else None
    except (ValueError, KeyError, TypeError):
        return None


def _is_edited(notebook: Any) -> bool:
    return bool(cells_digest(notebook) != notebook["metadata"].get(CELLS))
