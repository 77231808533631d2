"""Puts short simulation jobs together, so that the number of jobs follows the work, not the grid.

A *pack* is a job that does several others in one process. Its own output only marks that it is
done, so whatever it has finished is kept if it is killed.
"""

from collections.abc import Collection, Iterator

from graphbandits.common.digests import digest
from graphbandits.provenance.job import Job
from graphbandits.workflow.plan import Plan
from graphbandits.workflow.resources import Estimate

FOLDER = "runs/.packs"
_LEAST, _MOST = 10, 300  # estimated seconds of work in a pack


def packs(plan: Plan, to_do: Collection[str], parts: int) -> list[Job]:
    """Packs for those of these run files that are quick, to split the work into about `parts`."""
    groups: dict[tuple[str, str], list[Job]] = {}
    cells = set()
    for experiment in plan.study.experiments:
        for cell in experiment.cells:
            jobs = plan.blocks[cell].jobs
            if cell not in cells and plan.study.seeds_per_job[cell] > 1:
                # A user's code gets processes of its own, where it can affect no other algorithm.
                group = groups.setdefault((experiment.name, cell.policy.source), [])
                group += [job for job in jobs if job.outputs[0] in to_do]
            cells.add(cell)
    seconds = sum(job.request.seconds for group in groups.values() for job in group)
    limit = min(max(seconds / parts, _LEAST), _MOST)
    return [
        _pack(members, name)
        for (name, _), group in groups.items()
        for members in _filled(group, limit)
        if len(members) > 1
    ]


def _filled(jobs: list[Job], limit: float) -> Iterator[list[Job]]:
    members: list[Job] = []
    seconds = 0.0
    for job in (job for job in jobs if job.request.seconds < limit):
        members.append(job)
        seconds += job.request.seconds
        if seconds >= limit:
            yield members
            members, seconds = [], 0.0
    yield members


def _pack(members: list[Job], experiment: str) -> Job:
    outputs, requests = [job.outputs[0] for job in members], [job.request for job in members]
    size = Estimate.behind(requests)
    title = f"{members[0].title}, and {len(members) - 1:,} more for {experiment}"
    marker = f"{FOLDER}/{digest(outputs)}.done"
    arguments, files = {"members": outputs}, members[0].user_files
    return Job("pack", [], [marker], arguments, "", size.request(1), files, title=title)
