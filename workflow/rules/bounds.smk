rule bounds:
    """Evaluate and judge the bounds on the instances that were simulated."""
    input:
        runs=runs,
    output:
        bounds=EXPERIMENT / "bounds.parquet",
        verdicts=EXPERIMENT / "verdicts.parquet",
        quantities=EXPERIMENT / "quantities.parquet",
    log:
        LOGS / "bounds" / "{experiment}.log",
    resources:
        runtime=minutes(planned("bounds_request")),
        mem_mb=megabytes(planned("bounds_request")),
    params:
        cells=planned("bare_cells"),
        own_bounds=planned("own_bounds"),
        user_files=planned("user_files"),
        code=study.code("bounds"),
    message:
        "Evaluating the bounds for {wildcards.experiment}"
    run:
        given = params.cells, params.own_bounds, params.user_files
        forked(steps.evaluate_bounds, log, *given, **output)
