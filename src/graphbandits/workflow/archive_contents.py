"""Which of the user's files go into an archive, and under which names.

A file goes in if the study uses it, it lies in the study's folder, and it is not hidden. Any other
file goes in only if `archive: {include: ...}` names it. The *study's folder* is that of the first
config, and a symbolic link counts as lying where its target does.
"""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from graphbandits.errors import UserError
from graphbandits.provenance.modules import find, is_own
from graphbandits.provenance.reads import Reads
from graphbandits.provenance.records import Record
from graphbandits.workflow.session import Session

_HIDDEN, _OUTSIDE = "it is hidden", "it lies outside the study's folder"


def _reads_by_file(session: Session) -> dict[Path, Reads]:
    """What each of the user's files of code has read, in any job."""
    found: dict[Path, Reads] = {}
    for job in session.jobs:
        record = Record.of(session.results / job.outputs[0])
        for source, file in job.user_files.items():
            reads = record.code[source].reads if record and source in record.code else {}
            found.setdefault(Path(file), {}).update(reads)
    return found


class Contents:
    def __init__(self, session: Session, configs: Sequence[Path]) -> None:
        study = session.plan.study
        self.root = configs[0].parent.resolve()
        self.packed: dict[str, Path] = {}  # by name in the archive
        self.left_out: dict[Path, str] = {}  # files that the study uses or includes, and why
        self._read_by_code: set[Path] = set()
        self.libraries: set[str] = set()
        self.variables: set[str] = set()
        self._places: dict[Path, str] = {}  # for every file and folder that the study names
        self._outside: dict[Path, str] = {}  # the archive's folder for each one beyond the study's
        self._included = [path.resolve() for path in study.archive_includes]
        self._not_inputs = [study.results.resolve(), configs[0].with_suffix(".zip").resolve()]
        for file, reads in _reads_by_file(session).items():
            self._add(file)
            for read in sorted(reads, key=lambda read: not read.startswith("module:")):
                self._add_read(read, file.parent)
        for cell in study.seeds_per_job:
            for file in filter(None, (part.file for part in cell.parts.values())):
                self._add(file)
        for file in sorted(study.published_files):
            self._add(file)
        for path in study.archive_includes:
            if not path.exists():
                raise UserError(
                    f"archive: include: there is no {path}. A path starts from the config file's "
                    "folder."
                )
            self._add(path)

    def place_of_value(self, key: str, path: Path) -> str | None:
        """Where the archive has, or would have, the file that a config's value names."""
        if key.lower() in ("style", "depends_on") and path.exists():
            self._add(path)
        return self._places.get(self._as_named(path))

    def place(self, path: Path) -> str:
        """Its name in the archive, which says nothing of the folders around the study's."""
        path = self._as_named(path)
        if path.is_relative_to(self.root):
            return path.relative_to(self.root).as_posix()
        known = (folder for folder in self._outside if path.is_relative_to(folder))
        folder = next(known, path.parent)
        inside = self._outside.setdefault(folder, f"outside-{len(self._outside) + 1}")
        return (inside / path.relative_to(folder)).as_posix()

    @property
    def moved(self) -> list[str]:
        """The archive's names for files that the code reads, and will not find where they were."""
        places = {self.place(path) for path in self._read_by_code}
        outside = (place for place in places if place.startswith("outside-"))
        return sorted(p for p in outside if any(name.startswith(p) for name in self.packed))

    def unused(self, known: Iterable[Path]) -> list[str]:
        """What lies in the study's folder and is not packed, reported or among the known files."""
        named = {*self.left_out, *map(self._as_named, [*known, *self.packed.values()])}
        named |= {*self._not_inputs, *(file.resolve() for file in self.packed.values())}
        around = {folder for path in named for folder in path.parents}

        def within(folder: Path) -> Iterator[Path]:
            for entry in sorted(set(folder.iterdir()) - named):
                yield from within(entry) if entry in around else [entry]

        entries = (entry for entry in within(self.root) if entry.name != "__pycache__")
        return [entry.relative_to(self.root).as_posix() for entry in entries]

    def _add_read(self, read: str, beside: Path) -> None:
        kind, name = read.split(":", 1)
        if kind == "variable" and name in os.environ:
            self.variables.add(name)
        elif kind == "module" and (spec := find(name, [str(beside), *sys.path])) and spec.origin:
            self._add_module(name, Path(spec.origin), beside)
        elif kind == "declared":
            self._add(beside / name)
            self._read_by_code.add(beside / name)
        elif (
            kind in ("file", "exists")
            and Path(name).is_file()
            and is_own(str(Path(name).absolute()))
        ):
            self._add(Path(name))
            self._read_by_code.add(Path(name))

    def _add_module(self, name: str, file: Path, beside: Path) -> None:
        """Wherever an own module is now, it goes beside the code that imports it."""
        if not is_own(str(file)):
            self.libraries.add(name)
            return
        top = file.parents[name.count(".")] if file.stem == "__init__" else file
        if top.parent != beside:
            self._outside[self._as_named(top)] = Path(self.place(beside), top.name).as_posix()
        self._add(file)

    def _add(self, path: Path) -> None:
        self._places.setdefault(self._as_named(path), self.place(path))
        for file in self._files_in(path):
            self._places.setdefault(self._as_named(file), self.place(file))
            if reason := self._refusal(file):
                self.left_out[self._as_named(file)] = reason
            else:
                self.packed[self.place(file)] = file

    def _files_in(self, path: Path, around: Sequence[Path] = ()) -> Iterator[Path]:
        """A folder that may not be packed stands for all that it holds."""
        real = path.resolve()
        if around and (path.name == "__pycache__" or real in [*self._not_inputs, *around]):
            return
        if path.is_file() or (around and path.is_dir() and self._refusal(path)):
            yield path
        elif path.is_dir():
            for entry in sorted(path.iterdir()):
                yield from self._files_in(entry, [*around, real])

    def _refusal(self, file: Path) -> str:
        """Say why the file may not be packed, or return "" if it may."""
        real = file.resolve()
        homes = [folder for folder in [self.root, *self._included] if real.is_relative_to(folder)]
        if not homes:
            is_link = self._as_named(file).is_relative_to(self.root)
            return "it is a link to something outside the study's folder" if is_link else _OUTSIDE
        hidden = (any(p.startswith(".") for p in real.relative_to(home).parts) for home in homes)
        return _HIDDEN if all(hidden) else ""

    def _as_named(self, path: Path) -> Path:
        """The absolute path, with the links inside the study's folder left as they are."""
        path = Path(os.path.abspath(path))  # noqa: PTH100
        for folder in reversed([path, *path.parents]):
            if folder.resolve() == self.root:
                return self.root / path.relative_to(folder)
        return path.resolve()
