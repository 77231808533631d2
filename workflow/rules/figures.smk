rule draw:
    """Draw an experiment's regret, and its bounds."""
    input:
        tables=planned_inputs(EXPERIMENT / "regret.pdf"),
    output:
        regret=EXPERIMENT / "regret.pdf",
        regret_png=report(
            EXPERIMENT / "regret.png",
            caption="../report/figure.rst",
            category="Regret",
            labels={"experiment": "{experiment}"},
        ),
        bounds=EXPERIMENT / "bounds.pdf",
        bounds_png=report(
            EXPERIMENT / "bounds.png",
            caption="../report/figure.rst",
            category="Bounds",
            labels={"experiment": "{experiment}"},
        ),
    log:
        LOGS / "draw" / "{experiment}" / "regret.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Drawing the figures of {wildcards.experiment}"
    shell:
        "{params.job:q} {output.regret:q} > {log:q} 2>&1"


rule draw_sweep:
    """Draw final regret against the numbers that an experiment sweeps."""
    input:
        tables=planned_inputs(EXPERIMENT / "sweep.pdf"),
    output:
        sweep=EXPERIMENT / "sweep.pdf",
        sweep_png=report(
            EXPERIMENT / "sweep.png",
            caption="../report/figure.rst",
            category="Sweep",
            labels={"experiment": "{experiment}"},
        ),
    log:
        LOGS / "draw" / "{experiment}" / "sweep.log",
    localrule: True
    conda:
        "../../environment.yml"
    params:
        job=study.command(),
    message:
        "Drawing the sweep of {wildcards.experiment}"
    shell:
        "{params.job:q} {output.sweep:q} > {log:q} 2>&1"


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
