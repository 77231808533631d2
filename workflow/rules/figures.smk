rule draw:
    """Draw one of an experiment's figures."""
    input:
        PLAN / "figures.code",
        EXPERIMENT / "manifest.json",
        EXPERIMENT / "summary.parquet",
        lambda wildcards: (
            [RESULTS / wildcards.experiment / "bounds.parquet"]
            if wildcards.figure == "bounds"
            else []
        ),
    output:
        EXPERIMENT / "{figure}.pdf",
        report(
            EXPERIMENT / "{figure}.png",
            caption="../report/figure.rst",
            category=lambda wildcards: wildcards.figure.capitalize(),
            labels={"experiment": "{experiment}"},
        ),
    log:
        LOGS / "draw" / "{experiment}" / "{figure}.log",
    wildcard_constraints:
        figure="regret|sweep|bounds",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=job("draw"),
    message:
        "Drawing {wildcards.experiment}/{wildcards.figure}"
    shell:
        "{params.job:q} {wildcards.experiment:q} {wildcards.figure} > {log:q} 2>&1"


rule layering:
    """Draw the layers into which a sequence of pulls falls."""
    input:
        PLAN / "figures.code",
        PLAN / "layering.json",
    output:
        RESULTS / "layering.pdf",
        report(
            RESULTS / "layering.png",
            caption="../report/layering.rst",
            category="Layering",
            labels={"figure": "layers"},
        ),
    log:
        LOGS / "layering.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=job("layering"),
    message:
        "Drawing the layers"
    shell:
        "{params.job:q} > {log:q} 2>&1"
