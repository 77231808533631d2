rule draw:
    """Draw one of an experiment's figures."""
    input:
        summary_and_bounds=planned_inputs(EXPERIMENT / "{figure}.pdf"),
    output:
        pdf=EXPERIMENT / "{figure}.pdf",
        png=report(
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
        job=study.command(),
    message:
        "Drawing {wildcards.experiment}/{wildcards.figure}"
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
