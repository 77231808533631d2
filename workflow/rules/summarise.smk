rule summarise:
    """Average an experiment's runs over seeds, with 95% intervals."""
    input:
        runs=runs,
    output:
        manifest=EXPERIMENT / "manifest.json",
        summary=EXPERIMENT / "summary.parquet",
        csv=EXPERIMENT / "table.csv",
        tex=EXPERIMENT / "table.tex",
        numbers=EXPERIMENT / "numbers.tex",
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


rule published:
    """Set an experiment's published values beside our own."""
    input:
        manifest=EXPERIMENT / "manifest.json",
        summary=EXPERIMENT / "summary.parquet",
    output:
        csv=EXPERIMENT / "published.csv",
    log:
        LOGS / "published" / "{experiment}.log",
    localrule: True
    params:
        code=study.code("published"),
    message:
        "Setting {wildcards.experiment} beside its published values"
    run:
        forked(steps.set_beside_published, log, **input, **output)
