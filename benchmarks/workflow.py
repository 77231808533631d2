"""How long a user waits, in this checkout and in another one that is run beside it.

Usage: python benchmarks/workflow.py OTHER [ROW ...]. OTHER is a checkout in which `make setup` has
been run. The rows are start, starter, grid, figures and paper; the default is all of them.
"""

import json
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[1]
DEFAULT_CONFIG = "config/config.yaml"
FIGURES = "figure1", "figure2", "figure3"
FIRST_CALL = "import graphbandits; graphbandits.simulate('ucb-n', [0, 1], epsilon=0.1, horizon=9)"


class Machine:
    """A checkout, with a folder to work in and no compiled code."""

    def __init__(self, checkout, scratch):
        self.checkout, self.folder = checkout, Path(tempfile.mkdtemp(dir=scratch))

    def seconds(self, program, *arguments):
        command, start = [self.checkout / ".venv" / "bin" / program, *arguments], time.monotonic()
        environment = os.environ | {"NUMBA_CACHE_DIR": str(self.folder / "cache")}
        subprocess.run(command, cwd=self.folder, env=environment, check=True, capture_output=True)
        return time.monotonic() - start

    def run(self, config, *arguments):
        (self.folder / "study.yaml").write_text(json.dumps(config))
        options = "--cores", "2", "--configfile", "study.yaml"
        return self.seconds("graphbandits", "run", *arguments, *options)


def config_in(file):
    return yaml.safe_load(file.read_bytes())


def start(machine, other):
    yield "The first `simulate` call on a new machine", machine.seconds("python", "-c", FIRST_CALL)


def starter(machine, other):
    config = config_in(ROOT / "config" / "starter.yaml")
    yield "The starter study, on a new machine", machine.run(config)
    shutil.rmtree(machine.folder / "results")
    yield "The starter study, compiled already", machine.run(config)
    shutil.rmtree(machine.folder / "results")
    yield "Its `regret.pdf` alone", machine.run(config, "results/my-study/regret.pdf")


def grid(machine, other):
    for cells in (2000, 20_000):
        experiment = {"algorithms": "ucb-n", "distributions": "uniform", "horizon": 100, "seeds": 2}
        experiment |= {
            "arms": list(range(2, 102)),
            "epsilons": [n / 1000 for n in range(cells // 100)],
        }
        yield (
            f"A dry run of {cells:,} small cells",
            machine.run({"experiments": {"e": experiment}}, "-n"),
        )
        if cells == 2000:
            for title in ("Their `table.csv`", "The same, with nothing to do"):
                yield title, machine.run({"experiments": {"e": experiment}}, "results/e/table.csv")
            shutil.rmtree(machine.folder / "results")


def figures(machine, other):
    """As the other checkout defines them, in its default config or with their paper."""
    experiments = {}
    for file in (other / DEFAULT_CONFIG, *other.glob("src/*/papers/*/experiments.yaml")):
        experiments |= config_in(file)["experiments"]
    config = {"experiments": {name: experiments[name] for name in FIGURES}}
    drawn = machine.run(config, *(f"results/{name}/regret.pdf" for name in FIGURES))
    yield "Figures 1 to 3, from nothing", drawn
    yield "The same, with their bounds, tables and notebooks", drawn + machine.run(config)


def paper(machine, other):
    config = config_in(other / DEFAULT_CONFIG)
    yield "All the other checkout's experiments, from nothing", machine.run(config)


def main(other, *wanted):
    other = Path(other).resolve()
    print("| | This checkout | The other | Ratio |\n|---|---|---|---|")
    for rows in (start, starter, grid, figures, paper):
        if wanted and rows.__name__ not in wanted:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            ours, theirs = (dict(rows(Machine(c, scratch), other)) for c in (ROOT, other))
        for title, seconds in ours.items():
            compared = f"{theirs[title]:.1f} s | {seconds / theirs[title]:.2f}"
            print(f"| {title} | {seconds:.1f} s | {compared} |", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
