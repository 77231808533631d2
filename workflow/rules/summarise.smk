rule summarise:
    """Average an experiment's runs over seeds. Only the files in its manifest are read."""
    input:
        PLAN / "summary.code",
        PLAN / "experiments" / "{experiment}.json",
        lambda wildcards: plan.run_files(wildcards.experiment),
    output:
        EXPERIMENT / "manifest.json",
        EXPERIMENT / "summary.parquet",
        EXPERIMENT / "table.tex",
        report(
            EXPERIMENT / "table.csv",
            caption="../report/table.rst",
            category="Tables",
            labels={"experiment": "{experiment}"},
        ),
    log:
        LOGS / "summarise" / "{experiment}.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=job("summarise"),
    message:
        "Summarising {wildcards.experiment}"
    shell:
        "{params.job:q} {wildcards.experiment:q} > {log:q} 2>&1"
