import re

from graphbandits.workflow import steps
from graphbandits.workflow.snakemake_link import link

# It reads the config, and tells Snakemake from the files' contents which outputs are out of date.
study = link(workflow, config, IS_MAIN)
# It calls a function in a process of its own, and records what the outputs were made from.
forked = study.forked

RESULTS = study.results
LOGS = RESULTS / "logs"
EXPERIMENT = RESULTS / "{experiment}"
EXPERIMENTS = study.outline.experiments
LAYERING = [RESULTS / "layering.png"] if study.outline.layering else []

study.targets = [
    RESULTS / "index.html",
    RESULTS / "overview.ipynb",
    *(RESULTS / name / "notebook.ipynb" for name in EXPERIMENTS),
]


wildcard_constraints:
    experiment="|".join(map(re.escape, EXPERIMENTS)),


def in_every_experiment(file):
    return [RESULTS / name / file for name in EXPERIMENTS]


def planned(field):
    """A value that the config gives the experiment: a field of `ExperimentValues`."""
    return lambda wildcards: getattr(study.experiment(wildcards.experiment), field)


def runs(wildcards):
    """The run files. Where short ones are still to be made together, their pack stands for them."""
    return study.runs(wildcards.experiment)


def all_runs(wildcards):
    return study.runs(*study.outline.experiments)


def pictures_of(name):
    return [study.results / name / f"{figure}.png" for figure in study.experiment(name).figures]


def pictures(wildcards):
    return pictures_of(wildcards.experiment)


def all_pictures(wildcards):
    return [picture for name in study.outline.experiments for picture in pictures_of(name)]


def bounds_if_drawn(wildcards):
    is_drawn = wildcards.figure == "bounds"
    return [study.results / wildcards.experiment / "bounds.parquet"] if is_drawn else []


def simulation_request(wildcards):
    return study.pack(wildcards).request


def minutes(request):
    """Each retry asks for four times as much."""
    return lambda wildcards, attempt: request(wildcards).minutes * 4 ** (attempt - 1)


def megabytes(request):
    """Each retry asks for twice as much."""
    return lambda wildcards, attempt: request(wildcards).megabytes * 2 ** (attempt - 1)
