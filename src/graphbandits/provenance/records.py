"""The record that is kept beside each output, in a hidden folder."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path

from graphbandits.common.digests import digest, file_digest, text_digest
from graphbandits.common.files import write_text
from graphbandits.errors import UserError
from graphbandits.provenance.reads import Reads

_TEXT = (".csv", ".html", ".ipynb", ".json", ".md", ".tex")


@dataclass(frozen=True)
class CodeRecord:
    folder: str  # where the user's file was
    reads: Reads


@dataclass(frozen=True)
class Record:
    recipe: str  # a digest of the job's code and of the part of the config that it was given
    inputs: str  # a digest of the files that the job took from earlier jobs
    checksum: str  # of the output
    code: dict[str, CodeRecord] = field(default_factory=dict)  # for each of the user's files
    batch: str = ""  # shared by the run files of a user's algorithm that were planned together
    superseded: bool = False  # whether a trial has found that the algorithm now gives other runs

    @classmethod
    def of(cls, output: Path) -> "Record | None":
        """None if there is no record, or if it is damaged."""
        try:
            content, check = json.loads(_place(output).read_bytes())
            code = {name: CodeRecord(**each) for name, each in content["code"].items()}
            return cls(**content | {"code": code}) if digest(content) == check else None
        except (OSError, ValueError, TypeError, KeyError, AttributeError):
            return None

    def write(self, output: Path) -> None:
        write_text(_place(output), json.dumps([asdict(self), digest(asdict(self))], indent=1))


def checksum(output: Path) -> str:
    """Take an output's digest. The line ends of a text do not count, since git may change them."""
    return text_digest(output) if output.suffix in _TEXT else file_digest(output)


def _place(output: Path) -> Path:
    return output.parent / ".provenance" / f"{output.name}.json"


def forget(output: Path) -> None:
    _place(output).unlink(missing_ok=True)


def recorded_files(folder: Path) -> list[Path]:
    """Return the files in a folder that have a record."""
    return [file for file in folder.glob("*") if _place(file).is_file()]


def has_damaged_record(output: Path) -> bool:
    return _place(output).exists() and Record.of(output) is None


def require_intact(output: Path) -> str:
    """Return a file's checksum, unless it is missing or is not as its record, if any, says."""
    if not output.is_file():
        raise UserError(f"There is no {output}. Run the workflow to make it.")
    if has_damaged_record(output):
        raise UserError(
            f"{_place(output)} is damaged, so {output.name} cannot be checked. Run the workflow "
            "to remake both, or delete the former to read the file unchecked."
        )
    record, found = Record.of(output), checksum(output)
    if record and record.checksum != found:
        raise UserError(
            f"{output} is damaged, or was changed after it was made. Run the workflow to remake it."
        )
    return found
