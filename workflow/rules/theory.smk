rule bounds:
    """Evaluate and judge the bounds on the instances that were simulated."""
    input:
        runs=planned_inputs(EXPERIMENT / "bounds.parquet"),
    output:
        bounds=EXPERIMENT / "bounds.parquet",
        verdicts=EXPERIMENT / "verdicts.parquet",
        quantities=EXPERIMENT / "quantities.parquet",
    log:
        LOGS / "bounds" / "{experiment}.log",
    conda:
        "../../environment.yml"
    resources:
        runtime=minutes_for(EXPERIMENT / "bounds.parquet"),
        mem_mb=megabytes_for(EXPERIMENT / "bounds.parquet"),
    params:
        job=study.command(),
    message:
        "Evaluating the bounds for {wildcards.experiment}"
    shell:
        "{params.job:q} {output.bounds:q} > {log:q} 2>&1"


rule claims:
    """Judge the claims that these experiments can test, and put the whole study on one page."""
    input:
        tables_and_figures=planned_inputs(RESULTS / "index.html"),
    output:
        page=RESULTS / "index.html",
        for_report=report(
            RESULTS / ".report-page.html",
            caption="../report/page.rst",
            category="The whole study",
            labels={"page": "verdicts, figures and tables"},
        ),
        claims=RESULTS / "claims.md",
    log:
        LOGS / "claims.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Writing index.html and claims.md"
    shell:
        "{params.job:q} {output.page:q} > {log:q} 2>&1"
