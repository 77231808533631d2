"""A job: one stage of the workflow, applied to some files to make others."""

import json
from dataclasses import asdict, dataclass, field
from functools import cache, cached_property
from importlib import metadata
from pathlib import Path
from typing import Any

from graphbandits.common.digests import PACKAGE, digest, file_digest, source_digest
from graphbandits.common.files import write_text
from graphbandits.errors import UserError

_EVERY_STAGE = "__init__.py errors.py common problems provenance results/__init__.py"
_EVERY_STAGE += " results/run_files.py workflow/__init__.py workflow/stages.py"
_ENGINE = "algorithms/__init__.py authoring compiling engine simulation verbs.py"
# For each stage: the files and folders of this package that it imports, and its libraries.
_STAGES = {
    "simulate": (_ENGINE, "numba"),
    "summarise": ("results reporting", ""),
    "bounds": (f"{_ENGINE} results theory papers", "numba"),
    "draw": ("results figures", "matplotlib"),
    "layering": ("results figures theory papers", "matplotlib"),
    "claims": ("results theory papers reporting", ""),
    "notebook": ("results figures reporting", "matplotlib"),
    "overview": ("results reporting", ""),
}


def stage_sources(stage: str) -> list[str]:
    return [*_EVERY_STAGE.split(), *_STAGES[stage][0].split()]


@cache
def stage_digest(stage: str) -> str:
    """A digest of a stage's code, of its templates, and of its libraries' minor releases."""
    folders = [PACKAGE / part / "templates" for part in stage_sources(stage)]
    templates = [file_digest(file) for folder in folders for file in sorted(folder.glob("*.*"))]
    libraries = ["numpy", "scipy", *_STAGES[stage][1].split()]
    releases = [version(library).split(".")[:2] for library in libraries]
    return digest(source_digest(*stage_sources(stage)), templates, releases)


@cache
def version(library: str) -> str:
    """The installed one. Looking it up takes milliseconds, and a plan asks for each cell."""
    return metadata.version(library)


@dataclass(frozen=True)
class Request:
    """What a job is expected to need, and asks of a cluster at its first attempt."""

    minutes: int = 30
    megabytes: int = 1000
    is_small: bool = False  # if so, it is not worth the queue, and runs where the workflow does
    seconds: float = 0  # the estimate of its work


@dataclass(frozen=True)
class Job:
    """Its paths start from the results folder. It is known by its first output."""

    stage: str
    inputs: list[str]
    outputs: list[str]
    arguments: dict[str, Any]  # all else that the stage is told
    code: str  # the stage's digest when the job was planned
    request: Request = field(default_factory=Request)
    user_files: dict[str, str] = field(default_factory=dict)  # where each source is now
    declared: list[str] = field(default_factory=list)  # the paths of an algorithm's `depends_on`
    title: str = ""  # for the user to know it by
    batch: str = ""  # for the record of a user's runs. It does not bear on the outputs

    @cached_property
    def recipe(self) -> str:
        """A digest of all that decides the outputs, but for the contents of what the job reads."""
        return digest(self.stage, self.code, self.inputs, self.outputs, self.arguments)

    def write(self, results: Path) -> None:
        """Leave it for the process that will do it, which then need not read any config."""
        write_text(_place(results, self.outputs[0]), json.dumps(asdict(self)))

    @classmethod
    def read(cls, results: Path, output: Path) -> "Job":
        place = _place(results, output.relative_to(results).as_posix())
        if not place.is_file():
            raise UserError(f"No run of the workflow has planned {output}.")
        content = json.loads(place.read_bytes())
        return cls(**content | {"request": Request(**content["request"])})


def _place(results: Path, output: str) -> Path:
    return results / ".plan" / "jobs" / f"{digest(output)}.json"
