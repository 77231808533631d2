"""The two places where the workflow reaches into parts of Snakemake that are not public.

Snakemake judges by dates whether a file is current, and it deletes a job's outputs without looking
at them. One hook lets a study judge its own jobs by content, and the other lets it keep an output
that the user has edited. A user's own rules are left to Snakemake.
"""

import inspect
import sys
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from snakemake import __version__
from snakemake.dag import DAG
from snakemake.io import _IOFile


class Judge(Protocol):
    workflow: Any

    async def current_jobs(self, dag: Any) -> set[Any]:
        """Add the outputs that are out of date to `dag.forcefiles`, and return the other jobs."""

    def prepare(self, waiting: list[Any]) -> None:
        """Get ready for the jobs that Snakemake has decided to run."""

    def before_removal(self, file: Path) -> None: ...


_judges: list[Judge] = []  # one for each study in the workflow that was read last


def register(judge: Judge) -> None:
    _install()
    _judges[:] = [*(each for each in _judges if each.workflow is judge.workflow), judge]


@cache
def _install() -> None:
    update_needrun, remove = getattr(DAG, "update_needrun", None), getattr(_IOFile, "remove", None)
    _require(
        inspect.iscoroutinefunction(update_needrun)
        and inspect.iscoroutinefunction(remove)
        and all(hasattr(DAG, name) for name in ("needrun_jobs", "new_job", "toposorted"))
        and "update_needrun" in DAG.init.__code__.co_names
        and {"_finished", "_len", "forcefiles", "forcerules"} <= set(DAG.__init__.__code__.co_names)
    )
    usual_update, usual_remove = DAG.update_needrun, _IOFile.remove

    async def update_by_content(dag: Any, *arguments: Any, **options: Any) -> None:
        judges = [judge for judge in _judges if judge.workflow is dag.workflow]
        current = {job for judge in judges for job in await judge.current_jobs(dag)} - dag._finished
        dag._finished |= current  # so that Snakemake does not look at their dates
        await usual_update(dag, *arguments, **options)
        dag._finished -= current
        dag._len -= len(current)
        waiting = list(dag.needrun_jobs())
        _require(current.isdisjoint(waiting))
        for judge in judges:
            judge.prepare(waiting)

    async def keep_and_remove(file: Any, *arguments: Any, **options: Any) -> None:
        for judge in _judges:
            judge.before_removal(Path(file))
        await usual_remove(file, *arguments, **options)

    DAG.update_needrun = update_by_content
    _IOFile.remove = keep_and_remove


def _require(is_as_expected: bool) -> None:
    if not is_as_expected:
        sys.exit(
            f"Error: graphbandits cannot tell Snakemake {__version__} which results are out of "
            "date, since that release works differently inside. Install snakemake==9.27.2, or "
            "upgrade graphbandits."
        )
