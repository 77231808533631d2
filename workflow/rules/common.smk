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


def every_figure(pattern):
    """One file for each figure of the study, named by a pattern such as "{}.pdf"."""

    def files(wildcards):
        folders = {
            study.results / name: study.experiment(name).figures
            for name in study.outline.experiments
        }
        folders[study.results] = ["layering"] if study.outline.layering else []
        return [folder / pattern.format(name) for folder in folders for name in folders[folder]]

    return files


def published_tables(wildcards):
    names = [
        name for name in study.outline.experiments if "published" in study.experiment(name).figures
    ]
    return [study.results / name / "published.csv" for name in names]


def tables_to_draw(wildcards):
    """A figure waits for the bounds' job only if it shows something that the job computes."""
    options, tables = study.experiment(wildcards.experiment).figure_options, ["summary"]
    if wildcards.figure == "bounds" or options.bounds:
        tables.append("bounds")
    if wildcards.figure == "sweep" and options.x:
        tables.append("quantities")
    return [study.results / wildcards.experiment / f"{name}.parquet" for name in tables]


def simulation_request(wildcards):
    return study.pack(wildcards).request


def minutes(request):
    """Each retry asks for four times as much."""
    return lambda wildcards, attempt: request(wildcards).minutes * 4 ** (attempt - 1)


def megabytes(request):
    """Each retry asks for twice as much."""
    return lambda wildcards, attempt: request(wildcards).megabytes * 2 ** (attempt - 1)
