"""A data file's bytes, unpacked, and the arrays or sheets that binary formats hold."""

import bz2
import gzip
import io
import lzma
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import Any

import numpy as np

from graphbandits.common.files import as_text, read_bytes
from graphbandits.errors import UserError

ARRAYS = (".npy", ".npz", ".mat")
_UNPACK: dict[str, Any] = {".gz": gzip.decompress, ".bz2": bz2.decompress, ".xz": lzma.decompress}
_NOT_READ = {
    "a spreadsheet of an older or another kind": ".xls .xlsb .ods .numbers",
    "JSON": ".json .jsonl .cyjs",
    "a Python pickle, which could run any code": ".pkl .pickle .gpickle .joblib .pt .pth",
    "R's own format": ".rds .rda .rdata",
    "HDF5": ".h5 .hdf5 .loom",
    "Graphviz's format": ".dot .gv",
    "graph6 or sparse6": ".g6 .s6",
    "a DIMACS or METIS graph": ".col .clq .gr .dimacs .metis",
    "LEDA, UCINET, Tulip, graph-tool or GDF": ".gw .leda .dl .tlp .gt .gdf .lgl",
    "Arrow, Stata, SPSS or a database": ".feather .arrow .dta .sav .db .sqlite",
    "an archive that must be unpacked first": ".tar .tgz .7z .rar .zst",
}


@dataclass(frozen=True)
class Source:
    content: bytes
    suffix: str  # in lower case, and of the file inside if it was compressed

    @classmethod
    def read(cls, path: Path) -> "Source":
        content, name = read_bytes(path), PurePath(path.name.lower())
        with refused_as(f"a {name.suffix} file"):
            if name.suffix in _UNPACK:
                content, name = _UNPACK[name.suffix](content), PurePath(name.stem)
            elif name.suffix == ".zip":
                content, name = _only_member(content)
        return cls(content, name.suffix)

    @property
    def text(self) -> str:
        return as_text(self.content)

    @property
    def stream(self) -> io.BytesIO:
        return io.BytesIO(self.content)

    def check_suffix(self) -> None:
        for what, suffixes in _NOT_READ.items():
            if self.suffix in suffixes.split():
                raise UserError(
                    f"{self.suffix} stands for {what}, and graphbandits does not read that. Save "
                    "it as CSV or, if it is a graph, as GraphML."
                )

    def arrays(self) -> dict[str, Any]:
        """The dense and sparse arrays of a NumPy or MATLAB file, by name."""
        from scipy import sparse
        from scipy.io import loadmat

        with refused_as(f"a {self.suffix} file"):
            if self.suffix == ".npy":
                return {"": np.load(self.stream)}
            if self.suffix == ".mat":
                return dict(_variables(loadmat(self.stream, simplify_cells=True)))
            stored = np.load(self.stream)
            is_sparse = {"format", "shape", "data"} <= set(stored)
            return {"": sparse.load_npz(self.stream)} if is_sparse else dict(stored)


def stem_of(path: Path) -> str:
    """A file's name without its suffix, or its two suffixes if it is compressed."""
    return PurePath(path.stem).stem if path.suffix.lower() in (*_UNPACK, ".zip") else path.stem


def chosen(found: Mapping[str, Any], name: object, key: str) -> Any:
    """The sheet or variable that the config's `key` names, or else the only one."""
    if name is None and len(found) == 1:
        return next(iter(found.values()))
    if str(name) in found:
        return found[str(name)]
    if not found:
        raise UserError(f"It holds no {key} of data.")
    raise UserError(
        f"Its {key}s are: {', '.join(found)}. Choose one, as in `{key}: {next(iter(found))}`."
    )


@contextmanager
def refused_as(what: str) -> Iterator[None]:
    """Report whatever a library's reader raises as a fault of the file."""
    try:
        yield
    except (UserError, MemoryError):
        raise
    except Exception as error:
        raise UserError(f"It cannot be read as {what}: {error or type(error).__name__}") from None


def _only_member(content: bytes) -> tuple[bytes, PurePath]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = [member.filename for member in archive.infolist() if not member.is_dir()]
    data = [n for n in names if not PurePath(n.lower()).name.startswith((".", "readme", "licen"))]
    if len(data) != 1:
        raise UserError(f"It holds {', '.join(names) or 'nothing'}. Unpack it, and name one file.")
    return archive.read(data[0]), PurePath(data[0].lower())


def _variables(struct: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in struct.items():
        if isinstance(value, dict):
            yield from _variables(value, f"{prefix}{name}.")
        elif getattr(value, "ndim", 0) and value.dtype.kind in "biuf" and name[:2] != "__":
            yield prefix + name, value
