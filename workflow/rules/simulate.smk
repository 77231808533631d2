rule simulate:
    """Run one cell of the grid for a block of seeds."""
    output:
        RESULTS / "runs" / "{cell}" / "seeds-{first}-{last}.parquet",
    log:
        LOGS / "runs" / "{cell}" / "seeds-{first}-{last}.log",
    wildcard_constraints:
        cell=any_of(plan.cells.keys() - plan.small_cells),
    conda:
        "../../environment.yml"
    resources:
        runtime=lambda wildcards, attempt: plan.minutes(wildcards, attempt),
        mem_mb=lambda wildcards, attempt: plan.megabytes(wildcards, attempt),
    params:
        job=job("simulate"),
    message:
        "Simulating {wildcards.cell}, seeds {wildcards.first} to {wildcards.last}"
    shell:
        "{params.job:q} {wildcards.cell} {wildcards.first} {wildcards.last} > {log:q} 2>&1"


# A job of a second or two stays off the cluster's queue.
use rule simulate as simulate_small with:
    wildcard_constraints:
        cell=any_of(plan.small_cells),


localrules:
    simulate_small,
