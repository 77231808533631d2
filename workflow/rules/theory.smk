rule bounds:
    """Evaluate the bounds on the instances that were simulated."""
    input:
        PLAN / "bounds.code",
        EXPERIMENT / "manifest.json",
    output:
        EXPERIMENT / "bounds.parquet",
        EXPERIMENT / "quantities.parquet",
    log:
        LOGS / "bounds" / "{experiment}.log",
    conda:
        "../../environment.yml"
    resources:
        runtime=lambda wildcards, attempt: 30 * 4 ** (attempt - 1),
        mem_mb=lambda wildcards, attempt: plan.megabytes(wildcards, attempt),
    params:
        job=job("bounds"),
    message:
        "Evaluating the bounds for {wildcards.experiment}"
    shell:
        "{params.job:q} {wildcards.experiment:q} > {log:q} 2>&1"


rule claims:
    """Judge each claim of the papers that these experiments can test."""
    input:
        PLAN / "claims.code",
        PLAN / "study.json",
        in_each_experiment("manifest.json", "bounds.parquet", "quantities.parquet"),
    output:
        report(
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
        job=job("claims"),
    message:
        "Judging the claims"
    shell:
        "{params.job:q} > {log:q} 2>&1"
