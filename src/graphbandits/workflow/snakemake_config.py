"""Finds the study that a run of Snakemake is about.

Snakemake's own `config` has lost the folder that each path starts from, and how each value was
typed. So the files behind it are read again, wherever `config` still says what they do.
"""

import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from graphbandits.common.digests import DEFAULT_CONFIG
from graphbandits.config.command_line import config_options
from graphbandits.config.study import KEYS, Study, read_study
from graphbandits.config.yaml_files import merged
from graphbandits.errors import UserError


def study_of(workflow: Any, config: dict[str, Any], is_main: bool) -> Study:
    """`is_main` is false if a user's Snakefile includes ours, or takes it as a module."""
    settings = workflow.config_settings
    groups, values = config_options(sys.argv[1:])
    given = [Path(file) for file in settings.configfiles]
    if [Path(file).name for group in groups[-1:] for file in group] != [f.name for f in given]:
        groups, values = [], {}  # Snakemake was started from Python, by another command
    dropped = [Path(file) for group in groups[:-1] for file in group]
    if workflow.overwrite_workdir and not all(map(Path.is_absolute, dropped)):
        files = shlex.join(file for group in groups for file in group)
        raise UserError(f"With --directory, name all configs in one option: --configfile {files}")
    declared = [Path(file).absolute() for file in workflow.configfiles[len(given) :]]
    paths = [*declared, *map(Path.absolute, dropped), *given]
    overrides = values or dict(settings.config)
    read = partial(read_study, default=DEFAULT_CONFIG, others=not is_main)
    if is_main or not config:
        return read(paths, overrides)
    if not all(map(Path.is_file, declared)):
        raise UserError("Move `workdir:` above `configfile:`, so that the config is found again.")
    contents = {file: load_configfile(file) for file in [*declared, *given]}
    folders = _folders(contents)
    stated: dict[str, Any] = {}
    for layer in [*contents.values(), settings.config]:
        update_config(stated, layer)
    if _has_every_key(config, stated):
        changes = _changes(config, stated)
        start = folders[0] if changes.keys() & KEYS else Path()  # as for --config
        study = read(paths, merged(overrides, changes), start=start)
    else:  # the user's Snakefile has made a config of its own
        changes = config
        study = read([], config, start=folders[0])
    if len(folders) > 1 and "experiments" in changes and study.files:
        raise UserError(
            "The Snakefile has changed the experiments, whose configs lie in several folders, so "
            "it is not known where their paths start. Put the config files into one folder."
        )
    return study


def _folders(contents: dict[Path, Any]) -> list[Path]:
    """Return the folders from which a path may start, if a Snakefile has set it in the config."""
    files = [file for file in contents if "experiments" in contents[file]] or list(contents)
    return list(dict.fromkeys(file.absolute().parent for file in files)) or [Path()]


def _has_every_key(config: Any, stated: Any) -> bool:
    if not (isinstance(config, dict) and isinstance(stated, dict)):
        return True
    return all(key in config and _has_every_key(config[key], stated[key]) for key in stated)


def _changes(config: dict[str, Any], stated: dict[str, Any]) -> dict[str, Any]:
    """Return what a Snakefile has added to its config or has changed in it, at any depth."""
    changes = {key: value for key, value in config.items() if stated.get(key, ...) != value}
    for key, value in changes.items():
        if isinstance(value, dict) and isinstance(stated.get(key), dict):
            changes[key] = _changes(value, stated[key])
    return changes
