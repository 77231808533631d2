rule notebooks:
    """Write an experiment's notebook, and have Jupyter execute it."""
    input:
        runs=runs,
        manifest=EXPERIMENT / "manifest.json",
        summary=EXPERIMENT / "summary.parquet",
        verdicts=EXPERIMENT / "verdicts.parquet",
        quantities=EXPERIMENT / "quantities.parquet",
    output:
        notebook=EXPERIMENT / "notebook.ipynb",
    log:
        LOGS / "notebooks" / "{experiment}.log",
    priority: -1  # no figure and no page waits for a notebook
    localrule: True
    params:
        code=study.code("notebooks"),
    message:
        "Executing the notebook for {wildcards.experiment}"
    run:
        forked(steps.write_notebook, log, input.manifest, output.notebook)


rule overview:
    """Write and execute the notebook that links the others and shows the claims."""
    input:
        manifests=in_every_experiment("manifest.json"),
        summaries=in_every_experiment("summary.parquet"),
        claims=RESULTS / "claims.md",
    output:
        notebook=RESULTS / "overview.ipynb",
    log:
        LOGS / "overview.log",
    priority: -1  # no figure and no page waits for a notebook
    localrule: True
    params:
        code=study.code("overview"),
    message:
        "Executing the overview"
    run:
        forked(steps.write_overview, log, input.manifests, input.claims, output.notebook)
