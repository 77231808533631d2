rule simulate:
    """Run a block of one cell's seeds, or a pack of several short blocks. The longest go first."""
    output:
        runs=RESULTS / "runs" / "{cell}" / "{block}",
    log:
        LOGS / "runs" / "{cell}" / "{block}.log",
    wildcard_constraints:
        cell=r"[^/]+_[0-9a-f]+|\.packs",
        block="[^/]+",
    priority: lambda wildcards: round(simulation_request(wildcards).seconds)
    resources:
        runtime=minutes(simulation_request),
        mem_mb=megabytes(simulation_request),
    params:
        pack=study.pack,
    message:
        "Simulating {params.pack.title}"
    run:
        forked(steps.simulate, log, params.pack.simulations, study.results, output.runs)


# On a cluster, the packs that are not worth the queue run where the workflow does.
use rule simulate as simulate_small with:
    wildcard_constraints:
        cell=r"\.small",
        block="[^/]+",
    localrule: True
