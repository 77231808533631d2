"""Refuses those of a user's rules that would get an earlier run's numbers unnoticed."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from graphbandits.provenance.job import Job

if TYPE_CHECKING:
    from graphbandits.config.study import Study


def refuse_making_study_files(makers: Sequence[Any], study: "Study") -> None:
    """The study is planned from its files before any job starts. `makers` are rules or jobs."""
    for maker in makers:
        for file in maker.output:
            path = Path(file).resolve()
            if not study.files.isdisjoint([path, *path.parents]):
                sys.exit(
                    f"Error: The rule {maker.name} makes {file}, but the study reads that file "
                    "before any job starts. Move the rule to a Snakefile of its own, and run that "
                    "first."
                )


def refuse_other_spellings(jobs: Sequence[Any], ours: Sequence[Job], results: Path) -> None:
    """Snakemake matches paths as text, so it would not wait for `./results/…` to be remade."""
    outputs = {file for job in ours for file in job.outputs}
    for job in jobs:
        for file in job.input:
            inner = os.path.relpath(Path(file).resolve(), results.resolve())
            if inner in outputs and str(file) != str(results / inner):
                sys.exit(
                    f"Error: The rule {job.name} reads {file}, which Snakemake does not know for "
                    f"an output of the study. Write it as {results / inner}"
                )
