rule page:
    """Judge the claims that these experiments can test, and put the whole study on one page."""
    input:
        runs=all_runs,
        manifests=in_every_experiment("manifest.json"),
        summaries=in_every_experiment("summary.parquet"),
        bounds=in_every_experiment("bounds.parquet"),
        verdicts=in_every_experiment("verdicts.parquet"),
        quantities=in_every_experiment("quantities.parquet"),
        tables=in_every_experiment("table.csv"),
        published=published_tables,
        pdfs=every_figure("{}.pdf"),
        pictures=every_figure(".{}-pages.zip"),
    output:
        page=RESULTS / "index.html",
        claims=RESULTS / "claims.md",
        for_report=report(
            RESULTS / ".report-page.html",
            caption="../report/page.rst",
            category="The whole study",
            labels={"page": "verdicts, figures and tables"},
        ),
    log:
        LOGS / "page.log",
    localrule: True
    params:
        config=lambda wildcards: study.outline.config,
        own=lambda wildcards: study.outline.own_experiments,
        code=study.code("page"),
    message:
        "Writing index.html and claims.md"
    run:
        given = input.manifests, input.pdfs, input.pictures, params.config["text"], params.own
        forked(steps.write_page, log, *given, **output)
