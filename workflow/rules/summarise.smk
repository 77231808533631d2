rule summarise:
    """Average an experiment's runs over seeds. Only the files in its manifest are read."""
    input:
        runs=planned_inputs(EXPERIMENT / "manifest.json"),
    output:
        manifest=EXPERIMENT / "manifest.json",
        summary=EXPERIMENT / "summary.parquet",
        csv=EXPERIMENT / "table.csv",
        html=report(
            EXPERIMENT / "table.html",
            caption="../report/table.rst",
            category="Tables",
            labels={"experiment": "{experiment}"},
        ),
        tex=EXPERIMENT / "table.tex",
    log:
        LOGS / "summarise" / "{experiment}.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Summarising {wildcards.experiment}"
    shell:
        "{params.job:q} {output.manifest:q} > {log:q} 2>&1"
