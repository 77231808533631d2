import re
from pathlib import Path

from graphbandits.workflow.snakemake_link import Link

# It reads the config, and tells Snakemake which outputs are out of date. On this machine it also
# spares most jobs their shell command, by forking them from a process that has started already.
study = Link(workflow, default_config=Path(workflow.basedir) / "config" / "config.yaml")

RESULTS = study.results
LOGS, EXPERIMENT = RESULTS / "logs", RESULTS / "{experiment}"


def filled_in(pattern, wildcards):
    return Path(str(pattern).format_map(dict(wildcards.items())))


def planned_inputs(output):
    """The inputs of the job with this first output, where the config decides which they are."""
    return lambda wildcards: study.inputs_of(filled_in(output, wildcards))


def title_of(output):
    return lambda wildcards: study.title_of(filled_in(output, wildcards))


def longest_first(output):
    """So that no core is left to finish a long job alone."""
    return lambda wildcards: round(study.request_of(filled_in(output, wildcards)).seconds)


def minutes_for(output):
    """Each retry asks for four times as much."""
    return lambda wildcards, attempt: (
        study.request_of(filled_in(output, wildcards)).minutes * 4 ** (attempt - 1)
    )


def megabytes_for(output):
    """Each retry asks for twice as much."""
    return lambda wildcards, attempt: (
        study.request_of(filled_in(output, wildcards)).megabytes * 2 ** (attempt - 1)
    )


wildcard_constraints:
    experiment="|".join(map(re.escape, study.experiments)) or "[^/]+",
    cell="[^/]+",
    block="[^/]+",
