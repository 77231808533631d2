"""`graphbandits archive`: a study, its results and all that it takes to rerun it, as one zip."""

import os
import platform
import sys
import zipfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from graphbandits.common.files import read_text, replacing
from graphbandits.config.study import Study, read_study
from graphbandits.config.yaml_files import with_values_replaced
from graphbandits.errors import UserError
from graphbandits.provenance.modules import find, is_own
from graphbandits.provenance.records import Record
from graphbandits.reporting.documents import render
from graphbandits.workflow.packaging import own_wheel, pinned_requirements
from graphbandits.workflow.session import Session

_DATE = 1980, 1, 1, 0, 0, 0  # for every member, since a time zone says something of the author


def write_archive(config: Path, default: Path) -> Path:
    """Write the zip beside the config, and return its path."""
    session = Session(study := read_study([config], {}, default))
    if session.faults:
        raise UserError(
            f"{study.results / next(iter(session.faults))} is missing or out of date. First: "
            f"graphbandits run --cores all --configfile {config}"
        )
    inputs = _Inputs(study, session, config.parent.resolve())
    wheel_name, wheel = own_wheel()
    requirements = [f"./{wheel_name}", *pinned_requirements(inputs.libraries)]
    about: dict[str, Any] = {
        "config": config.name,
        "python": platform.python_version(),
        "variables": inputs.variables,
    }
    members = {
        "README.md": render("archive.md", **about).encode(),
        "requirements.txt": "".join(f"{line}\n" for line in requirements).encode(),
        wheel_name: wheel,
        config.name: with_values_replaced(read_text(config), inputs.path_in_archive).encode(),
    }
    for file, name in [*inputs.places.items(), *_results(session)]:
        content = file.read_bytes()
        if members.setdefault(name, content) != content:
            raise UserError(
                f"The archive needs the name {name} for a file of its own. Rename {file}."
            )
    _check_anonymous(members, [Path.home(), inputs.root])
    with (
        replacing(config.with_suffix(".zip")) as temporary,
        zipfile.ZipFile(temporary, "w") as book,
    ):
        for name, content in members.items():
            book.writestr(
                zipfile.ZipInfo(f"{config.stem}/{name}", _DATE), content, zipfile.ZIP_DEFLATED
            )
    return config.with_suffix(".zip")


class _Inputs:
    """The user's files that a study read, and where each goes in the archive."""

    def __init__(self, study: Study, session: Session, root: Path) -> None:
        self.root, self._results = root, study.results.resolve()
        self.places: dict[Path, str] = {}
        self.libraries: set[str] = set()
        self.variables: set[str] = set()
        self._outside: dict[Path, str] = {}  # the archive's folder for each one beyond the config's
        for job in session.plan.jobs.values():
            record = Record.of(study.results / job.outputs[0])
            for source, file in job.user_files.items():
                self._add(Path(file))
                for read in record.code[source].reads if record and source in record.code else ():
                    self._add_read(read, Path(file).parent)
        for cell in study.seeds_per_job:
            for data in filter(None, (part.file for part in cell.parts.values())):
                self._add(data.resolve())

    def path_in_archive(self, key: str, value: str) -> str:
        """A value of the config, as the archive's copy is to have it."""
        if key.lower() == "results":
            return "results"
        path = (
            Path(os.path.realpath(self.root / value))
            if "\0" not in value and len(value) < 255
            else self.root
        )
        if key.lower() in ("style", "depends_on"):
            self._add(path)
            return self._place(path)
        return self.places.get(path, value)

    def _add_read(self, read: str, beside: Path) -> None:
        kind, name = read.split(":", 1)
        if kind == "variable" and name in os.environ:
            self.variables.add(name)
        elif kind == "module" and (spec := find(name, [*sys.path, str(beside)])) and spec.origin:
            if is_own(spec.origin):  # wherever it is now, it goes beside the code that imports it
                depth = name.count(".") + Path(spec.origin).name.startswith("__init__.")
                inner = Path(spec.origin).relative_to(Path(spec.origin).parents[depth])
                self.places[Path(spec.origin)] = str(Path(self._place(beside)) / inner)
            else:
                self.libraries.add(name)
        elif kind == "declared":
            self._add((beside / name).resolve())
        elif kind in ("file", "exists") and Path(name).is_file():
            path = Path(name).resolve()
            if kind == "file" or path.is_relative_to(beside):
                self._add(path)

    def _add(self, path: Path) -> None:
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            self.places.setdefault(file, self._place(file))

    def _place(self, path: Path) -> str:
        if path.is_relative_to(self.root):
            return path.relative_to(self.root).as_posix()
        known = (folder for folder in self._outside if path.is_relative_to(folder))
        folder = next(known, path.parent)
        inside = self._outside.setdefault(folder, f"outside-{len(self._outside) + 1}")
        return (inside / path.relative_to(folder)).as_posix()


def _results(session: Session) -> Iterator[tuple[Path, str]]:
    """Without the logs and the records, which name this machine's folders."""
    files = [session.results / file for job in session.plan.jobs.values() for file in job.outputs]
    files += [data.path_in(session.results) for cell in session.plan.blocks for data in cell.data]
    for file in files:
        yield file, f"results/{file.relative_to(session.results).as_posix()}"


def _check_anonymous(members: dict[str, bytes], folders: list[Path]) -> None:
    for name, content in members.items():
        for folder in folders:
            if len(folder.parts) > 1 and os.fsencode(folder) + b"/" in content:
                raise UserError(
                    f"{name} names the folder {folder}, which would give you away and would not be "
                    "there for a reader. In code, start paths from Path(__file__).parent."
                )
