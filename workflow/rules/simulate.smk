RUNS = RESULTS / "runs" / "{cell}" / "seeds-{seeds}.parquet"


rule simulate:
    """Run one cell of the grid for a block of seeds. A job of a second or two is not queued."""
    output:
        runs=RUNS,
    log:
        LOGS / "runs" / "{cell}" / "seeds-{seeds}.log",
    conda:
        "../../environment.yml"
    resources:
        runtime=minutes_for(RUNS),
        mem_mb=megabytes_for(RUNS),
    params:
        job=study.command(),
    message:
        "Simulating {wildcards.cell}, seeds {wildcards.seeds}"
    shell:
        "{params.job:q} {output.runs:q} > {log:q} 2>&1"
