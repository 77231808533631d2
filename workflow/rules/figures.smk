FIGURE = EXPERIMENT / "{figure}.pdf"


rule draw:
    """Draw an experiment's regret, its bounds, or its final regret against what it sweeps."""
    input:
        tables=planned_inputs(FIGURE),
    output:
        pdf=FIGURE,
        png=report(
            FIGURE.with_suffix(".png"),
            caption="../report/figure.rst",
            category=lambda wildcards: wildcards.figure.capitalize(),
            labels={"experiment": "{experiment}"},
        ),
    log:
        LOGS / "draw" / "{experiment}" / "{figure}.log",
    wildcard_constraints:
        figure="regret|bounds|sweep",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Drawing the {wildcards.figure} figure of {wildcards.experiment}"
    shell:
        "{params.job:q} {output.pdf:q} > {log:q} 2>&1"


rule layering:
    """Draw the layers into which a sequence of pulls falls."""
    output:
        pdf=RESULTS / "layering.pdf",
        png=report(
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
        job=study.command(),
    message:
        "Drawing the layers"
    shell:
        "{params.job:q} {output.pdf:q} > {log:q} 2>&1"
