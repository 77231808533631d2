"""`graphbandits archive`: a study, its results and all that it takes to rerun it, as one zip."""

import os
import platform
import posixpath
import shlex
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from graphbandits.common.files import read_text, replacing
from graphbandits.common.text import counted
from graphbandits.config.yaml_files import with_values_replaced
from graphbandits.errors import UserError
from graphbandits.provenance.edits import keep_copy
from graphbandits.reporting.documents import render
from graphbandits.workflow.archive_contents import Contents
from graphbandits.workflow.packaging import as_wheel, own_files, pinned_requirements
from graphbandits.workflow.session import Session
from graphbandits.workflow.snakemake_session import judged_study

_DATE = 1980, 1, 1, 0, 0, 0  # for every member, since a time zone says something of the author
_MOST_UNUSED = 20


def write_archive(configs: Sequence[Path]) -> list[str]:
    """Write the zip beside the first config, and return the lines that tell what it holds."""
    session = judged_study(configs).judge.session
    if session.faults:
        raise UserError(
            f"{session.results / next(iter(session.faults))} is missing or out of date. First: "
            f"graphbandits run --cores all --configfile {shlex.join(map(str, configs))}"
        )
    contents = Contents(session, configs)
    texts = {contents.place(config): _portable(config, contents) for config in configs}
    theirs = {name: file for name, file in contents.packed.items() if name not in texts}
    results, package = dict(_results(session)), own_files()
    wheel_name, wheel = as_wheel(package)
    requirements = [f"./{wheel_name}", *pinned_requirements(contents.libraries)]
    readme = render(
        "archive.md",
        configs=list(texts),
        python=platform.python_version(),
        variables=contents.variables,
        moved=contents.moved,
        missing=len(contents.left_out),
    )
    members = {name: text.encode() for name, text in texts.items()}
    members["RERUN.md" if "README.md" in theirs else "README.md"] = readme.encode()
    members["requirements.txt"] = "".join(f"{line}\n" for line in requirements).encode()
    members[wheel_name] = wheel
    listing = [*members, *theirs]
    for name, file in [*theirs.items(), *results.items()]:
        content = file.read_bytes()
        if members.setdefault(name, content) != content:
            raise UserError(
                f"The archive needs the name {name} for a file of its own. Rename {file}."
            )
    _check_anonymous(members | package, [Path.home(), contents.root])

    path = configs[0].with_suffix(".zip")
    lines = (
        [] if _is_free(path) else [f"Your {path} is kept as {keep_copy(path, path.read_bytes())}"]
    )
    with replacing(path) as temporary, zipfile.ZipFile(temporary, "w") as book:
        for name, content in members.items():
            member = zipfile.ZipInfo(f"{path.stem}/{name}", _DATE)
            book.writestr(member, content, zipfile.ZIP_DEFLATED)
    lines += ["Packed:", *(f"  {name}" for name in listing)]
    lines.append(f"  results/ ({counted(len(results), 'file')})")
    lines += _left_out(contents, [*configs, *results.values()])
    if contents.moved:
        lines.append(
            f"Your code reads files that the archive has elsewhere: {', '.join(contents.moved)}. "
            "For it to run there unchanged, keep the config in a folder that holds those files."
        )
    return [*lines, f"Wrote {path}"]


def _portable(config: Path, contents: Contents) -> str:
    """The config's text, with each path as it is in the archive."""
    here = posixpath.dirname(contents.place(config)) or "."

    def in_archive(key: str, value: str) -> str:
        if key.lower() == "results":
            return "results"
        could_be_path = value and "\0" not in value and len(value.encode()) < 255
        place = could_be_path and contents.place_of_value(key, config.parent / value)
        return posixpath.relpath(place, here) if place else value

    return with_values_replaced(read_text(config), in_archive)


def _results(session: Session) -> Iterator[tuple[str, Path]]:
    """Without the logs and the records, which name this machine's folders."""
    files = [session.results / file for job in session.jobs for file in job.outputs]
    files += [data.path_in(session.results) for cell in session.plan.blocks for data in cell.data]
    files += [session.results / name for name in sorted(session.store.inspector.instance_files)]
    for file in files:
        if not file.name.startswith("."):
            yield f"results/{file.relative_to(session.results).as_posix()}", file


def _left_out(contents: Contents, known: Sequence[Path]) -> Iterator[str]:
    yield "Left out:"
    for path, reason in contents.left_out.items():
        yield f"  {os.path.relpath(path, contents.root)}: {reason}, though the study refers to it"
    if unused := contents.unused(known):
        more = f" and {len(unused) - _MOST_UNUSED:,} more" if len(unused) > _MOST_UNUSED else ""
        yield f"  what no run was seen to read: {', '.join(unused[:_MOST_UNUSED])}{more}"
    yield "  the logs and records in the results folder"
    if contents.left_out or unused:
        yield "To pack a file or a folder, add it to the config: archive: {include: [PATH, ...]}"


def _check_anonymous(members: Mapping[str, bytes], folders: list[Path]) -> None:
    for name, content in members.items():
        for folder in folders:
            if len(folder.parts) > 1 and os.fsencode(folder) + b"/" in content:
                raise UserError(
                    f"{name} names the folder {folder}, which would give you away and would not be "
                    "there for a reader. In code, start paths from Path(__file__).parent."
                )


def _is_free(path: Path) -> bool:
    """Whether there is no file there, or only an archive that this command wrote."""
    if not path.is_file() or not zipfile.is_zipfile(path):
        return not path.is_file()
    with zipfile.ZipFile(path) as book:
        has_wheel = any(name.endswith(".whl") for name in book.namelist())
        return has_wheel and all(member.date_time == _DATE for member in book.infolist())
