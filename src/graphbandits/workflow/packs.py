"""Puts short simulations together, so that the number of jobs follows the work, not the grid.

A *pack* is a job that makes several run files in one process. Its output in Snakemake's graph only
marks that it is done, so whatever it has finished is kept if it is killed.
"""

from collections.abc import Collection, Iterator
from dataclasses import dataclass

from graphbandits.common.digests import digest
from graphbandits.common.text import plain
from graphbandits.provenance.job import Job, Request
from graphbandits.store.resources import joint_request
from graphbandits.workflow.plan import Plan

FOLDER = "runs/.packs"
SMALL_FOLDER = "runs/.small"  # for the packs that are not worth a cluster's queue
_LEAST, _MOST = 10, 300  # estimated seconds of work in a pack


@dataclass(frozen=True)
class Pack:
    """What one job of the rule `simulate` does. It may be a single simulation."""

    simulations: list[Job]

    @property
    def request(self) -> Request:
        requests = [job.request for job in self.simulations]
        return requests[0] if len(requests) == 1 else joint_request(requests)

    @property
    def title(self) -> str:
        more = len(self.simulations) - 1
        return plain(self.simulations[0].title) + (f", and {more:,} more" if more else "")


def packs(plan: Plan, to_do: Collection[str], parts: int, has_queue: bool) -> dict[str, Pack]:
    """Pack the quick ones among these run files, to split the work into about `parts`."""
    groups: dict[tuple[str, ...], list[Job]] = {}
    alone: list[list[Job]] = []
    cells = set()
    for experiment in plan.study.experiments:
        for cell in (cell for cell in experiment.cells if cell not in cells):
            cells.add(cell)
            jobs = [job for job in plan.blocks[cell].jobs if job.outputs[0] in to_do]
            if plan.study.seeds_per_job[cell] == 1:
                alone += [[job] for job in jobs]
            else:  # a user's code gets processes of its own, where it can affect no other cell
                sources = [part.source for part in cell.own_code.values()]
                groups.setdefault((experiment.name, *sources), []).extend(jobs)
    seconds = sum(job.request.seconds for group in groups.values() for job in group)
    limit = min(max(seconds / parts, _LEAST), _MOST)
    found = {}
    for members in [*alone, *(each for group in groups.values() for each in _filled(group, limit))]:
        name = f"{digest([job.outputs[0] for job in members])}.done"
        if has_queue and Pack(members).request.is_small:
            found[f"{SMALL_FOLDER}/{name}"] = Pack(members)
        elif len(members) > 1:
            found[f"{FOLDER}/{name}"] = Pack(members)
    return found


def _filled(jobs: list[Job], limit: float) -> Iterator[list[Job]]:
    members: list[Job] = []
    seconds = 0.0
    for job in (job for job in jobs if job.request.seconds < limit):
        members.append(job)
        seconds += job.request.seconds
        if seconds >= limit:
            yield members
            members, seconds = [], 0.0
    if members:
        yield members
