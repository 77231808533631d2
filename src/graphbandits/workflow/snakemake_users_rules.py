"""Refuses those of a user's rules that would get an earlier run's numbers unnoticed."""

import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from snakemake.io import regex_from_filepattern

from graphbandits.provenance.job import Job


def refuse_making(files: set[Path], rules: Sequence[Any], jobs: Sequence[Any]) -> None:
    """The study is planned from these files and folders before any job starts."""
    places = {str(place): file for file in files for place in (file, *file.parents)}
    for rule in rules:
        for output in rule.output:
            pattern = re.compile(regex_from_filepattern(str(Path(output).resolve())))
            if place := next(filter(pattern.match, places), None):
                _refuse(rule, places[place])
    for maker in [*rules, *jobs]:
        for output in maker.output:
            if not files.isdisjoint(Path(output).resolve().parents):
                _refuse(maker, output)


def _refuse(maker: Any, file: str | Path) -> None:
    sys.exit(
        f"Error: The rule {maker.name} can make {os.path.relpath(file)}, but the study reads that "
        "file before any job starts. Move the rule to a Snakefile of its own, and run that first. "
        "If the rule is not meant for that file, narrow it with `wildcard_constraints`."
    )


def refuse_other_spellings(
    dag: Any, jobs: Sequence[Any], ours: Sequence[Job], results: Path
) -> None:
    """Snakemake matches paths as text, so it would not wait for `./results/…` to be remade."""
    outputs = {file for job in ours for file in job.outputs}
    for job in jobs:
        for file in job.input:
            inner = os.path.relpath(Path(file).resolve(), results.resolve())
            earlier = dag.bfs(dag.dependencies, job)  # one of these may have linked to the file
            if inner in outputs and not any(str(results / inner) in j.input for j in earlier):
                sys.exit(
                    f"Error: The rule {job.name} reads {file}, which Snakemake does not know for "
                    f"an output of the study. Write it as {results / inner}"
                )
