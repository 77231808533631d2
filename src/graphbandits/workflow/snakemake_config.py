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

from graphbandits.common.digests import BUNDLE
from graphbandits.config.command_line import config_options
from graphbandits.config.study import Study, read_study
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
    read = partial(read_study, default=BUNDLE / "config" / "config.yaml", others=not is_main)
    if is_main or not config:
        return read(paths, overrides)
    stated: dict[str, Any] = {}
    for layer in [*map(load_configfile, [*declared, *given]), settings.config]:
        update_config(stated, layer)
    if config == stated:
        return read(paths, overrides)
    # The user's Snakefile has changed the config, or has made one of its own.
    folders = list(dict.fromkeys(path.absolute().parent for path in paths)) or [Path()]
    study = read([], config, start=folders[0])
    if len(folders) > 1 and study.files:
        raise UserError(
            "The Snakefile has changed its config, whose files lie in several folders, so it is "
            "not known where the paths in it start. Put the config files into one folder."
        )
    return study
