"""The config files and values on Snakemake's command line, as they were typed.

Snakemake keeps only the last of a repeated option, and it turns the text `007` into a number.
"""

import argparse
from collections.abc import Sequence
from typing import Any

from graphbandits.config.yaml_files import merged, parse_yaml


def config_options(arguments: Sequence[str]) -> tuple[list[list[str]], dict[str, Any]]:
    """The files of each `--configfile`, and the merged values of every `--config KEY=VALUE`."""
    parser = argparse.ArgumentParser("graphbandits run", add_help=False)
    parser.add_argument("--configfile", "--configfiles", nargs="+", action="append", default=[])
    parser.add_argument("--config", "-C", nargs="*", action="extend", default=[])
    typed = parser.parse_known_args(arguments)[0]
    values: dict[str, Any] = {}
    for key, _, text in (assignment.partition("=") for assignment in typed.config):
        value = parse_yaml(text) if text.lstrip().startswith(("{", "[")) else text
        values = merged(values, {key: value or None})
    return typed.configfile, values


def asks_for_report(arguments: Sequence[str]) -> bool:
    return any(word.partition("=")[0] in ("--report", "--reporter") for word in arguments)
