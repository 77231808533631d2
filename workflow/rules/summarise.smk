rule summarise:
    """Average an experiment's runs over seeds, with 95% intervals."""
    input:
        runs=runs,
    output:
        manifest=EXPERIMENT / "manifest.json",
        summary=EXPERIMENT / "summary.parquet",
        csv=EXPERIMENT / "table.csv",
        tex=EXPERIMENT / "table.tex",
        html=report(
            EXPERIMENT / "table.html",
            caption="../report/table.rst",
            category="Tables",
            labels={"experiment": "{experiment}"},
        ),
    log:
        LOGS / "summarise" / "{experiment}.log",
    localrule: True
    params:
        cells=planned("cells"),
        code=study.code("summarise"),
    message:
        "Summarising {wildcards.experiment}"
    run:
        forked(steps.summarise, log, cells=params.cells, **output)
