# config -> simulate -> summarise and bounds -> figures -> page and notebooks.
# config/config.yaml is read only when no other config names experiments or papers of its own.
# docs/own-rules.md shows how to add rules to these.
from pathlib import Path

from snakemake.utils import min_version

min_version("9.27")

IS_MAIN = Path(workflow.main_snakefile).samefile(workflow.snakefile)


report: "workflow/report/overview.rst"


include: "workflow/rules/common.smk"


rule:
    # In a user's Snakefile, `all` is left free for a rule of their own.
    name:
        "all" if IS_MAIN else "study"
    input:
        study.targets,
    message:
        "The study is made"


include: "workflow/rules/simulate.smk"
include: "workflow/rules/summarise.smk"
include: "workflow/rules/bounds.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/page.smk"
include: "workflow/rules/notebooks.smk"
