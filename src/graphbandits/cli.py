"""The `graphbandits` command."""

import argparse
import os
import shutil
import sys
from importlib.metadata import version
from pathlib import Path

from graphbandits.digests import PACKAGE
from graphbandits.errors import UserError

# A wheel carries the workflow inside the package; a checkout has it at the top.
BUNDLE = PACKAGE / "bundle" if (PACKAGE / "bundle").is_dir() else PACKAGE.parents[1]


def run(options: list[str]) -> None:
    """Run the workflow in this folder. Every option goes to Snakemake.

    For example: graphbandits run --cores 2 --configfile my.yaml. With no config it reproduces the
    papers. A path under config/ or profiles/ that is not in this folder means the shipped one.
    """
    if not any(option.startswith("--configfile") for option in options):
        for before, option in zip(["", *options], options, strict=False):
            if option.endswith((".yaml", ".yml")) and "profile" not in before + option:
                sys.exit(f"Error: to run a config, write --configfile {option}")
    shipped = [
        str(BUNDLE / option)
        if option.startswith(("config/", "profiles/"))
        and (BUNDLE / option).exists()
        and not Path(option).exists()
        else option
        for option in options
    ]
    command = [sys.executable, "-P", "-m", "snakemake", "--snakefile", str(BUNDLE / "Snakefile")]
    os.execv(sys.executable, [*command, *shipped])


def init(file: Path) -> None:
    """Write a commented starter config to edit."""
    _refuse_to_replace(file)
    shutil.copyfile(BUNDLE / "config" / "starter.yaml", file)
    print(f"Wrote {file}. Edit it, then: graphbandits run --cores 2 --configfile {file}")


def copy(folder: str) -> None:
    """Copy the shipped configs or cluster profiles into this folder, to edit."""
    _refuse_to_replace(Path(folder))
    for file in (BUNDLE / folder).rglob("*.*"):  # not copytree, which keeps a read-only mode
        if "__pycache__" not in file.parts:
            target = file.relative_to(BUNDLE)
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, target)
    print(f"Wrote {folder}/")


def check(file: Path) -> None:
    """Check a config: show its runs and what its files hold, and try your own algorithms."""
    from graphbandits import catalogue
    from graphbandits.config.study import read_study
    from graphbandits.engine.runner import run
    from graphbandits.instances.instance import Seed
    from graphbandits.text import describe

    for experiment in read_study([file], {}, BUNDLE / "config" / "config.yaml").experiments:
        cells = experiment.seeds_by_cell().values()
        print(f"{experiment.name}:")
        for cell, seeds in cells:
            means, edges = cell.problem.distribution.data, cell.problem.graph.data
            line = f"  {seeds} × {describe(cell.keys)}"
            if means is not None:
                line += f"; means from {means.min():g} to {means.max():g}, average {means.mean():g}"
            print(
                line + (f"; edges: {len(edges):,}" if edges is not None and edges.ndim == 2 else "")
            )
        for cell in {
            cell.algorithm.name: cell for cell, _ in cells if cell.algorithm.source
        }.values():
            seed, rounds = Seed(0, 0), min(cell.problem.horizon, 100)
            instance = cell.problem.instance(seed)
            run(catalogue.chosen(cell.algorithm), cell.algorithm.parameters, instance, rounds, seed)
            print(f"  {cell.algorithm.name} compiles, and plays {rounds} rounds")


def _refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise UserError(f"{path} exists already. Move it, or work in another folder.")


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    about = "Stochastic bandits with graph feedback: a workflow and a simulator."
    parser = argparse.ArgumentParser("graphbandits", description=about, allow_abbrev=False)
    commands = parser.add_subparsers(dest="command", required=True)
    parsers = {}
    for command in (run, init, copy, check):
        text = str(command.__doc__)
        parsers[command.__name__] = commands.add_parser(
            command.__name__,
            help=text.split("\n")[0],
            description=text,
            allow_abbrev=False,
        )
    for each in (parser, *parsers.values()):
        each.add_argument(
            "--version", action="version", version=f"graphbandits {version('graphbandits')}"
        )
    parsers["init"].add_argument("file", nargs="?", type=Path, default=Path("study.yaml"))
    parsers["copy"].add_argument("folder", choices=["config", "profiles"])
    parsers["check"].add_argument("file", type=Path)

    arguments, options = parser.parse_known_args()
    if arguments.command == "run":
        run(options)
    values = vars(parser.parse_args())
    try:
        {"init": init, "copy": copy, "check": check}[values.pop("command")](**values)  # type: ignore[operator]
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
