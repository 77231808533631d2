"""`graphbandits.instance`: the instance on which a run was played."""

from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.values import located, one_of, whole
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.results.experiment import Results
from graphbandits.results.manifest import Manifest
from graphbandits.results.sweeps import differing_keys
from graphbandits.simulation.stored import check_same_instance
from graphbandits.theory.facts import Facts
from graphbandits.theory.own_bounds import StoredInstance


def instance(folder: str | Path | Results, *, seed: int, **keys: Any) -> StoredInstance:
    """Give the instance on which a run was played.

    Args:
        folder: an experiment's folder, such as "results/figure1", or what `compare` returned.
        seed: the run's number.
        **keys: values of the results' key columns, such as `epsilon=0.1`, which pick one problem
            if the experiment has several. The parameters of your own problem serve too.

    Returns:
        An object with `means`, `gaps`, `arms`, `graph` (a SciPy sparse matrix),
        `edge_probabilities`, `epsilon`, `against`, `parameters`, and the independence, domination
        and weak domination numbers `alpha`, `gamma` and `delta`. `alpha_range` and `gamma_range`
        give the limits of the first two where they are not exact.
    """
    results = folder if isinstance(folder, Results) else Results(Manifest.read(Path(folder)))
    cells = results.manifest.cells
    for key, value in keys.items():
        cells = _cells_with(key, value, cells)
    differing = [key for key in differing_keys(cells) if key != "algorithm"]
    if differing:
        example = f"{differing[0]}={cells[0].keys[differing[0]]!r}"
        raise UserError(
            f"Its problems differ in {', '.join(differing)}. Pick one, as in {example}."
        )
    cell = max(cells, key=lambda cell: cell.seeds)
    with located("seed"):
        seed = whole(seed, least=0)
    if seed >= cell.seeds:
        raise UserError(f"There is no seed {seed}: they are 0 to {cell.seeds - 1}.")
    facts = Facts(
        results.problem_played_by(cells), cell.seed(seed), np.array([cell.problem.horizon])
    )
    if cell.problem.libraries:
        check_same_instance(cell, seed, facts.instance, results.runs_of(cell))
    sees_neighbours = any(each.policy.side_observations for each in cells)
    return StoredInstance(facts if sees_neighbours else facts.without_edges)


def _cells_with(key: str, value: Any, cells: list[Cell]) -> list[Cell]:
    """Pick cells by a key or a parameter of their problem. A name may leave its parameters out."""
    families = [cell.problem.distribution for cell in cells]
    known = [{**c.keys, **f.defaults, **f.stated} for c, f in zip(cells, families, strict=True)]
    choices = dict.fromkeys(name for each in known for name in each)
    key = key if key in choices else one_of(key, choices, "key")
    found = [cell for cell, own in zip(cells, known, strict=True) if own.get(key) == value]
    found = found or [cell for cell in cells if key in cell.parts and cell.parts[key].name == value]
    if not found:
        values = list(dict.fromkeys(repr(own.get(key)) for own in known))
        raise UserError(f"No run has {key}={value!r}. Choose from: {', '.join(values)}.")
    return found
