"""Finds the study that a run of Snakemake is about.

Snakemake's own `config` has lost the folder that each path starts from, and how each value was
typed. So the files behind it are read again, wherever `config` still says what they do.
"""

import re
import shlex
import sys
from functools import partial
from pathlib import Path
from typing import Any

from snakemake.common.configfile import load_configfile
from snakemake.utils import update_config

from graphbandits.common.digests import DEFAULT_CONFIG
from graphbandits.common.values import Unquoted
from graphbandits.config.command_line import config_options
from graphbandits.config.study import KEYS, Study, read_study
from graphbandits.config.yaml_files import read_yaml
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
    stated: dict[str, Any] = {}
    for layer in [*contents.values(), settings.config]:
        update_config(stated, layer)
    folders = _folders(contents)
    if _has_every_key(config, stated):
        changes = _changes(config, stated)
        study = read(paths, overrides, changes=(folders[0], changes))
    else:  # the user's Snakefile has made a config of its own
        changes = config
        study = read([], {}, changes=(folders[0], changes))
        if _holds_experiments(overrides):
            folders.append(Path.cwd())
    if len(set(folders)) > 1 and "experiments" in changes and study.files:
        raise UserError(
            "The Snakefile sets or changes the experiments, which are given in several folders, so "
            "it is not known where their paths start. Put the config files into one folder, and "
            "move there what --config says of the experiments."
        )
    for file in contents:
        _refuse_octal_numbers(file, {key: changes[key] for key in KEYS if key in changes})
    return study


def _folders(contents: dict[Path, Any]) -> list[Path]:
    """Return the folders from which a path may start, if a Snakefile has set it in the config."""
    files = [file for file in contents if _holds_experiments(contents[file])] or list(contents)
    return [file.absolute().parent for file in files] or [Path.cwd()]


def _holds_experiments(value: Any) -> bool:
    return isinstance(value, dict) and (
        "experiments" in value or any(map(_holds_experiments, value.values()))
    )


def _has_every_key(config: Any, stated: Any) -> bool:
    if not (isinstance(config, dict) and isinstance(stated, dict)):
        return True
    return all(key in config and _has_every_key(config[key], stated[key]) for key in stated)


def _changes(config: dict[Any, Any], stated: dict[Any, Any]) -> dict[str, Any]:
    """Return what a Snakefile has added to its config or has changed in it, at any depth."""
    changes = {}
    for key, value in config.items():
        if (before := stated.get(key, ...)) != value:
            are_mappings = isinstance(value, dict) and isinstance(before, dict)
            changes[str(key)] = _changes(value, before) if are_mappings else value
    return changes


def _refuse_octal_numbers(file: Path, changes: dict[str, Any]) -> None:
    """What a Snakefile passes on is as Snakemake has read it, which takes 0100 for 64."""
    numbers = {value for value in _values(changes) if isinstance(value, int)}
    for text in _values(read_yaml(file)) if numbers else []:
        is_octal = isinstance(text, Unquoted) and re.fullmatch("0+[1-7][0-7]+", text)
        if is_octal and int(text, 8) in numbers:
            raise UserError(
                f"{file}: Snakemake reads {text} as {int(text, 8)}. Put it in quotes, or write "
                f"{int(text)}."
            )


def _values(content: Any) -> list[Any]:
    """Return the single values in nested mappings and lists."""
    if not isinstance(content, dict | list):
        return [content]
    items = content.values() if isinstance(content, dict) else content
    return [value for item in items for value in _values(item)]
