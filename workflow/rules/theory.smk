rule bounds:
    """Evaluate the bounds on the instances that were simulated."""
    input:
        manifest=EXPERIMENT / "manifest.json",
    output:
        bounds=EXPERIMENT / "bounds.parquet",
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
    """Judge each claim of the papers that these experiments can test."""
    input:
        summaries_and_bounds=planned_inputs(RESULTS / "claims.md"),
    output:
        claims=report(
            RESULTS / "claims.md",
            caption="../report/claims.rst",
            category="Claims",
            labels={"table": "verdicts"},
        ),
    log:
        LOGS / "claims.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Judging the claims"
    shell:
        "{params.job:q} {output.claims:q} > {log:q} 2>&1"
