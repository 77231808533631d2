"""A job: one rule of the workflow, applied to some files to make others."""

import json
from dataclasses import asdict, dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from graphbandits.common.digests import digest
from graphbandits.common.files import write_text
from graphbandits.errors import UserError
from graphbandits.provenance.code import Code


@dataclass(frozen=True)
class Request:
    """What a job is expected to need, and asks of a cluster at its first attempt."""

    minutes: int = 30
    megabytes: int = 1000
    is_small: bool = False  # if so, it is not worth the queue, and runs where the workflow does
    seconds: float = 0  # the estimate of its work


class UserText(dict[str, Any]):
    """A rule's parameter that prints as a digest, since Snakemake's report takes text for HTML."""

    def __repr__(self) -> str:
        return digest(self)


class UserFiles(dict[str, str]):
    """Where each of a user's files of code is now. Moving one does not bear on any output."""


@dataclass(frozen=True)
class Job:
    """Its paths start from the results folder. It is known by its first output."""

    code: Code
    inputs: list[str]
    outputs: list[str]
    parameters: dict[str, Any]  # all else that bears on the outputs
    request: Request = field(default_factory=Request)
    user_files: dict[str, str] = field(default_factory=dict)
    declared: dict[str, list[str]] = field(default_factory=dict)  # each such file's `depends_on`
    title: str = ""  # for the user to know it by
    batch: str = ""  # for the record of a user's runs. It does not bear on the outputs

    @property
    def step(self) -> str:
        return self.code.step.removesuffix("-own")

    @cached_property
    def recipe(self) -> str:
        """A digest of all that decides the outputs, but for the contents of what the job reads."""
        return digest(self.code.digest, self.inputs, self.outputs, self.parameters)

    def write(self, results: Path) -> None:
        """Leave it in the results folder, so that `graphbandits.repeat` can do it again."""
        write_text(_place(results, self.outputs[0]), json.dumps(asdict(self)))

    @classmethod
    def read(cls, results: Path, output: Path) -> "Job":
        try:
            content = json.loads(
                _place(results, output.relative_to(results).as_posix()).read_bytes()
            )
            parts = {"code": Code(**content["code"]), "request": Request(**content["request"])}
        except (FileNotFoundError, TypeError):
            raise UserError(
                f"This version of graphbandits has not simulated {output}. Repeat it with the "
                "version that did, or run the workflow again."
            ) from None
        return cls(**content | parts)


def _place(results: Path, output: str) -> Path:
    return results / ".plan" / "jobs" / f"{digest(output)}.json"
