# config -> runs -> summaries and bounds -> figures, claims and notebooks.
# config/config.yaml is read only when --configfile names no experiments or papers of its own.
from snakemake.utils import min_version

min_version("9.27")


report: "workflow/report/overview.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/simulate.smk"
include: "workflow/rules/summarise.smk"
include: "workflow/rules/theory.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/notebooks.smk"


rule all:
    default_target: True
    input:
        study.all_outputs,
    message:
        "Everything is made"
