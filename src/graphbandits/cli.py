"""The `graphbandits` command."""

import argparse
import os
import shutil
import sys
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path

from graphbandits.common.digests import BUNDLE, DEFAULT_CONFIG, SNAKEFILE
from graphbandits.errors import UserError
from graphbandits.workflow import schedulers

_STUDY = Path("study.yaml")


def run(options: list[str]) -> None:
    """Run the workflow in this folder. Every option goes to Snakemake.

    For example: graphbandits run --cores 2 --configfile my.yaml. With no config it runs the
    folder's study.yaml or, if there is none, reproduces the papers. A path under config/ or
    profiles/ that is not in this folder means the shipped one. With --snakefile it runs your own
    Snakefile, with the same defaults.
    """
    from graphbandits.config.yaml_files import check_yaml

    options = list(map(_shipped_if_absent, options))
    end = [*options, "--"].index("--")
    known, others = _snakemake_parser().parse_known_args(options[:end])
    files, targets = [], options[end + 1 :]
    for first, *rest in known.configfile:  # Snakemake would take every further word for a config
        files += [first, *filter(_is_config, rest)]
        targets += [word for word in rest if not _is_config(word)]
    for before, word in zip(["", *others], others, strict=False):
        is_value = "=" in word or (before.startswith("--") and not before.startswith("--dry"))
        if word.endswith((".yaml", ".yml")) and not (files or known.snakefile or is_value):
            raise UserError(f"To run a config, write --configfile {word}")
    study = known.directory / _STUDY
    if not files and not known.snakefile and study.is_file():
        print(f"Running {study}. For the papers: --configfile config/config.yaml", file=sys.stderr)
        files = [str(study)]
    if not known.snakefile and Path("Snakefile").is_file() and not SNAKEFILE.samefile("Snakefile"):
        print("This folder's Snakefile is not used. For it: --snakefile Snakefile", file=sys.stderr)
    check_yaml(files)
    ours = ["--configfile", *files] if files else []
    ours += ["--directory", str(known.directory)] if known.directory != Path() else []
    if known.snakefile and not Path("profiles/default").exists():
        ours += ["--workflow-profile", str(BUNDLE / "profiles" / "default")]
    ours += ["--snakefile", known.snakefile or str(SNAKEFILE)]
    command = [sys.executable, "-P", "-m", "snakemake", *ours, *others]
    os.execv(sys.executable, [*command, "--", *targets] if targets else command)


def _snakemake_parser() -> argparse.ArgumentParser:
    """Make a parser of those of Snakemake's options that `run` has to know."""
    parser = argparse.ArgumentParser("graphbandits run", add_help=False, allow_abbrev=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="append", default=[])
    parser.add_argument("--directory", "-d", type=Path, default=Path())
    parser.add_argument("--snakefile", "-s")
    return parser


def _is_config(word: str) -> bool:
    return word.endswith((".yaml", ".yml", ".json")) and not word.endswith("/manifest.json")


def _shipped_if_absent(option: str) -> str:
    is_shipped = option.startswith(("config/", "profiles/")) and (BUNDLE / option).exists()
    return str(BUNDLE / option) if is_shipped and not Path(option).exists() else option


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


def check(files: list[Path]) -> None:
    """Check a config: show its runs and what its files hold, and try your own algorithms."""
    from graphbandits.config.checking import check_study
    from graphbandits.config.study import read_study

    for line in check_study(read_study(files, {}, DEFAULT_CONFIG)):
        print(line, flush=True)


def archive(files: list[Path], configfile: list[Path]) -> None:
    """Pack a study, its results and all that it takes to rerun it into one anonymous zip.

    Name its configs as for `run`. With none, it packs this folder's study.yaml.
    """
    from graphbandits.workflow.archive import write_archive

    print(*write_archive([*files, *configfile] or [_STUDY]), sep="\n")


def job_status(scheduler: str, job: str) -> None:
    """For the cluster profile: print whether a job is running, has succeeded or has failed."""
    print(schedulers.STATUS[scheduler](job))


def bsub(options: list[str]) -> None:
    """For the cluster profile: submit a job to LSF, and print only its number."""
    print(schedulers.lsf_submit(options))


def _refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise UserError(f"{path} exists already. Move it, or work in another folder.")


def _parser() -> argparse.ArgumentParser:
    about = "Bandits with graph feedback: a workflow and a simulator."
    parser = argparse.ArgumentParser("graphbandits", description=about, allow_abbrev=False)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    def with_version(each: argparse.ArgumentParser) -> argparse.ArgumentParser:
        each.add_argument(
            "--version", action="version", version=f"graphbandits {version('graphbandits')}"
        )
        return each

    def add(command: Callable[..., None]) -> argparse.ArgumentParser:
        name, text = command.__name__.replace("_", "-"), str(command.__doc__)
        added = commands.add_parser(
            name, help=text.split("\n")[0], description=text, allow_abbrev=False
        )
        added.set_defaults(command=command)
        return with_version(added)

    add(run)
    add(init).add_argument("file", nargs="?", type=Path, default=_STUDY)
    add(check).add_argument("files", nargs="+", type=Path, metavar="file")
    packing = add(archive)
    packing.add_argument("files", nargs="*", type=Path, metavar="file")
    packing.add_argument(
        "--configfile", "--configfiles", nargs="+", type=Path, action="extend", default=[]
    )
    add(copy).add_argument("folder", choices=["config", "profiles"])
    status = add(job_status)
    status.add_argument("scheduler", choices=list(schedulers.STATUS))
    status.add_argument("job")
    add(bsub)
    return with_version(parser)


def main() -> None:
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    parser = _parser()
    arguments, _ = parser.parse_known_args()
    try:
        if arguments.command in (run, bsub):
            arguments.command(sys.argv[2:])
        else:
            values = vars(parser.parse_args())
            values.pop("command")(**values)
    except (UserError, OSError) as error:
        sys.exit(f"Error: {error}")
