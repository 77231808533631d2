RUNS = RESULTS / "runs" / "{cell}" / "{block}"


rule simulate:
    """Run a block of one cell's seeds, or several short ones. The shortest jobs are not queued."""
    output:
        runs=RUNS,
    log:
        LOGS / "runs" / "{cell}" / "{block}.log",
    priority: longest_first(RUNS)
    conda:
        "../../environment.yml"
    resources:
        runtime=minutes_for(RUNS),
        mem_mb=megabytes_for(RUNS),
    params:
        job=study.command(),
        title=title_of(RUNS),
    message:
        "Simulating {params.title}"
    shell:
        "{params.job:q} {output.runs:q} > {log:q} 2>&1"
