rule notebook:
    """Write and execute an experiment's notebook."""
    input:
        PLAN / "notebooks.code",
        EXPERIMENT / "manifest.json",
        EXPERIMENT / "summary.parquet",
        EXPERIMENT / "bounds.parquet",
        EXPERIMENT / "bounds.png",
    output:
        EXPERIMENT / "notebook.ipynb",
    log:
        LOGS / "notebook" / "{experiment}.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=job("notebook"),
        template=str(TEMPLATES / "experiment.md"),
    message:
        "Executing the notebook for {wildcards.experiment}"
    shell:
        "{params.job:q} {params.template:q} {wildcards.experiment:q} > {log:q} 2>&1"


rule overview:
    """Write and execute the notebook that links the others and shows the claims."""
    input:
        PLAN / "notebooks.code",
        PLAN / "study.json",
        RESULTS / "claims.md",
        in_each_experiment("manifest.json", "summary.parquet"),
    output:
        RESULTS / "overview.ipynb",
    log:
        LOGS / "overview.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=job("overview"),
        template=str(TEMPLATES / "overview.md"),
    message:
        "Executing the overview"
    shell:
        "{params.job:q} {params.template:q} > {log:q} 2>&1"
