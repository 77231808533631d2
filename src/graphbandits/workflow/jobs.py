"""The program behind every rule: `python -m graphbandits.workflow.jobs STAGE RESULTS ...`.

Each stage imports what it needs when it runs, since start-up is much of a small job's cost.
"""

import gc
import json
import os
import sys
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from graphbandits.errors import UserError


def simulate(results: Path, folder: str, first: str, last: str) -> None:
    from tqdm import tqdm

    from graphbandits import catalogue
    from graphbandits.cells import Cell
    from graphbandits.results.run_files import write_runs

    planned = _planned(results, f"cells/{folder}")
    cell = Cell.described(planned["cell"], results)
    cell = replace(cell, algorithm=replace(cell.algorithm, source=planned["file"]))
    cell = replace(cell, algorithm_digest=catalogue.chosen(cell.algorithm).digest)
    if cell.folder != folder:
        raise UserError(
            "Code, data or libraries have changed since this job was planned. Run again."
        )
    print(cell.keys, file=sys.stderr)
    seeds = tqdm(range(int(first), int(last) + 1), desc="seeds", unit="run", mininterval=5)
    write_runs(cell, seeds, results / "runs" / folder / f"seeds-{first}-{last}.parquet")


def summarise(results: Path, experiment: str) -> None:
    from graphbandits.results.summary import write_summary

    write_summary(results / ".plan" / "experiments" / f"{experiment}.json", results / experiment)


def bounds(results: Path, experiment: str) -> None:
    from graphbandits.theory.evaluation import write_bounds

    write_bounds(results / experiment)


def draw(results: Path, experiment: str, figure: str) -> None:
    from graphbandits.figures.drawing import write_figure

    write_figure(results / experiment, figure)


def layering(results: Path) -> None:
    from graphbandits.figures.layering import layering_figure
    from graphbandits.figures.layout import save

    save(layering_figure(**_planned(results, "layering")), results / "layering")


def claims(results: Path) -> None:
    from graphbandits.claims.report import write_claims

    names = _planned(results, "study")["experiments"]
    write_claims([results / name for name in names], results / "claims.md")


def notebook(results: Path, template: str, experiment: str) -> None:
    from graphbandits.notebooks import write_notebook

    write_notebook(Path(template), results / experiment)


def overview(results: Path, template: str) -> None:
    from graphbandits.notebooks import write_overview

    write_overview(Path(template), results, **_planned(results, "study"))


def _planned(results: Path, name: str) -> Any:
    return json.loads((results / ".plan" / f"{name}.json").read_text(encoding="utf-8"))


def main(stage: str, results: str, *arguments: str) -> None:
    for library in ("OMP", "OPENBLAS", "MKL", "NUMBA"):
        os.environ[f"{library}_NUM_THREADS"] = "1"
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    stages: list[Callable[..., None]] = [
        simulate,
        summarise,
        bounds,
        draw,
        layering,
        claims,
        notebook,
        overview,
    ]
    try:
        {function.__name__: function for function in stages}[stage](Path(results), *arguments)
    except UserError as error:
        sys.exit(f"\nError: {error}")
    print(f"Done in {sum(os.times()[:4]):.2f} CPU seconds.")
    gc.freeze()  # spares the interpreter a last collection


if __name__ == "__main__":
    main(*sys.argv[1:])
