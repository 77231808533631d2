"""`graphbandits check`: what a config would run, and a short trial of the user's algorithms."""

from collections.abc import Iterator

from graphbandits.algorithms import algorithm_of
from graphbandits.config.study import Study
from graphbandits.engine.runner import run
from graphbandits.results.captions import captions, joined

_ROUNDS = 100


def check_study(study: Study) -> Iterator[str]:
    """Lines to print. An algorithm that fails its trial raises a UserError."""
    yield from (f"Read {line}" for line in study.readings)
    for experiment in study.experiments:
        yield f"{experiment.name}:"
        for cell in experiment.cells:
            yield f"  {cell.seeds} × {joined(captions(cell))}"
        own = {cell.policy.name: cell for cell in experiment.cells if cell.policy.source}
        for name, cell in own.items():
            seed, rounds = cell.seed(0), min(cell.problem.horizon, _ROUNDS)
            instance = cell.problem.instance(seed)
            run(algorithm_of(cell.policy), cell.policy.parameters, instance, rounds, seed)
            yield f"  {name} compiles, and plays {rounds} rounds"
