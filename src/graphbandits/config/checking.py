"""`graphbandits check`: what a config would run, and the trial of the user's algorithms."""

from collections.abc import Iterator

from graphbandits.common.grouping import grouped
from graphbandits.config.study import Study
from graphbandits.results.captions import captions, joined
from graphbandits.simulation.trial import (
    SECONDS,
    Attempt,
    TimeLimit,
    size,
    try_algorithm,
    try_instances,
)


def check_study(study: Study) -> Iterator[str]:
    """Lines to print. An algorithm or a problem that fails its trial raises a UserError."""
    yield from (f"Read {line}" for line in study.readings)
    for experiment in study.experiments:
        yield f"{experiment.name}:"
        for cell in experiment.cells:
            yield f"  {cell.seeds} × {joined(captions(cell))}"
        try_instances(experiment.cells)
        for bound in experiment.bounds:
            bound.tried_on(experiment.cells)
        own = [cell for cell in experiment.cells if cell.policy.source]
        for cells in grouped(own, lambda cell: cell.policy.name):
            # The trial leaves an algorithm's own errors to its jobs, so one play comes first.
            Attempt.of(min(cells, key=size)).play(TimeLimit(SECONDS / 3))
            try_algorithm(cells)
            yield f"  {cells[0].policy.name} passes its trial run"
