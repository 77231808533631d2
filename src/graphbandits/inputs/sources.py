"""A data file's bytes, unpacked, and its text."""

import bz2
import gzip
import io
import json
import lzma
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path, PurePath
from typing import Any, TypeVar

from bs4 import UnicodeDammit

from graphbandits.common.digests import file_digest
from graphbandits.common.files import read_bytes
from graphbandits.common.values import located
from graphbandits.errors import UserError
from graphbandits.inputs.keys import Keys

Read = TypeVar("Read")
_UNPACK: dict[str, Any] = {".gz": gzip.decompress, ".bz2": bz2.decompress, ".xz": lzma.decompress}
_NOT_READ = """.xls .xlsb .ods .numbers .json .jsonl .cyjs .pkl .pickle .gpickle .joblib .pt .pth
.rds .rda .rdata .h5 .hdf5 .loom .dot .gv .g6 .s6 .col .clq .gr .dimacs .metis .gw .leda .dl .tlp
.gt .gdf .lgl .feather .arrow .dta .sav .db .sqlite .tar .tgz .7z .rar .zst"""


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

    def text(self, keys: Keys) -> str:
        """Decode the bytes. Line ends of any kind become line feeds."""
        if self.suffix in _NOT_READ.split():
            raise UserError(
                f"graphbandits does not read {self.suffix} files. Unpack an archive first, and "
                "save other data as CSV or, if it is a graph, as GraphML."
            )
        if encoding := keys.take("encoding"):
            with refused_as(f"text with `encoding: {encoding}`"):
                text = self.content.decode(encoding).removeprefix("\ufeff")
        else:
            decoded = UnicodeDammit(self.content or b" ", user_encodings=["utf-8", "cp1252"])
            text = decoded.unicode_markup or ""
            if not str(decoded.original_encoding).startswith(("utf", "cp1252")):
                raise UserError("Its encoding is not known. Name it, as in `encoding: cp1251`.")
        if "\0" in text:
            raise UserError(
                "It holds NUL characters, as plain text does not. Add `encoding: utf-16-le` if it "
                "is UTF-16 with no byte-order mark. Otherwise save it as CSV."
            )
        return text.replace("\r\n", "\n").replace("\r", "\n") if "\r" in text else text

    @property
    def stream(self) -> io.BytesIO:
        return io.BytesIO(self.content)


def read_once(reader: Callable[..., Read], path: Path, options: Mapping[str, Any]) -> Read:
    """Return `reader`'s result, which is reused only while the file's contents stay the same."""
    with located(path):
        contents = file_digest(path) if path.is_file() else ""
        return _read(reader, path, json.dumps(options, sort_keys=True, default=str), contents)


@lru_cache(maxsize=8)
def _read(reader: Any, path: Path, options: str, contents: str) -> Any:
    return reader(Source.read(path), json.loads(options))


def stem_of(path: Path) -> str:
    """A file's name without its suffix, or its two suffixes if it is compressed."""
    return PurePath(path.stem).stem if path.suffix.lower() in (*_UNPACK, ".zip") else path.stem


def chosen(found: Mapping[str, Any], keys: Keys, key: str) -> Any:
    """Return the sheet or variable that the config's `key` names, or else the only one."""
    name = keys.take(key)
    if name is None and len(found) == 1:
        return next(iter(found.values()))
    if name in found:
        return found[name]
    if not found:
        raise UserError(f"It holds no {key} of data.")
    raise UserError(f"Its {key}s are: {', '.join(found)}. Name one with the key `{key}`.")


@contextmanager
def refused_as(what: str) -> Iterator[None]:
    """Report whatever a library's reader raises as a fault of the file."""
    try:
        yield
    except UserError:
        raise
    except Exception as error:
        raise UserError(f"It cannot be read as {what}: {str(error) or repr(error)}") from None


def _only_member(content: bytes) -> tuple[bytes, PurePath]:
    archive = zipfile.ZipFile(io.BytesIO(content))
    names = [member.filename for member in archive.infolist() if not member.is_dir()]
    data = [n for n in names if not PurePath(n.lower()).name.startswith((".", "readme", "licen"))]
    if len(data) != 1:
        raise UserError(f"It holds {', '.join(names) or 'nothing'}. Unpack it, and name one file.")
    return archive.read(data[0]), PurePath(data[0].lower())
