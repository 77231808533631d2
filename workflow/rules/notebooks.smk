rule notebooks:
    """Write and execute an experiment's notebook."""
    input:
        runs=runs,
        manifest=EXPERIMENT / "manifest.json",
        summary=EXPERIMENT / "summary.parquet",
        bounds=EXPERIMENT / "bounds.parquet",
        verdicts=EXPERIMENT / "verdicts.parquet",
        quantities=EXPERIMENT / "quantities.parquet",
        pictures=pictures,
    output:
        notebook=EXPERIMENT / "notebook.ipynb",
    log:
        LOGS / "notebooks" / "{experiment}.log",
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
        layering=LAYERING,
    output:
        notebook=RESULTS / "overview.ipynb",
    log:
        LOGS / "overview.log",
    localrule: True
    params:
        code=study.code("overview"),
    message:
        "Executing the overview"
    run:
        given = input.manifests, input.claims, input.layering
        forked(steps.write_overview, log, *given, output.notebook)
