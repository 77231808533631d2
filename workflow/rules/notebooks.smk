rule notebook:
    """Write and execute an experiment's notebook."""
    input:
        tables_and_figures=planned_inputs(EXPERIMENT / "notebook.ipynb"),
    output:
        notebook=EXPERIMENT / "notebook.ipynb",
    log:
        LOGS / "notebook" / "{experiment}.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Executing the notebook for {wildcards.experiment}"
    shell:
        "{params.job:q} {output.notebook:q} > {log:q} 2>&1"


rule overview:
    """Write and execute the notebook that links the others and shows the claims."""
    input:
        summaries_and_claims=planned_inputs(RESULTS / "overview.ipynb"),
    output:
        notebook=RESULTS / "overview.ipynb",
    log:
        LOGS / "overview.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Executing the overview"
    shell:
        "{params.job:q} {output.notebook:q} > {log:q} 2>&1"
