rule figures:
    """Draw an experiment's regret: alone, under its bounds, along a sweep, or with published points."""
    input:
        manifest=EXPERIMENT / "manifest.json",
        tables=tables_to_draw,
    output:
        pdf=EXPERIMENT / "{figure}.pdf",
        png=report(
            EXPERIMENT / "{figure}.png",
            caption="../report/figure.rst",
            category=lambda wildcards: wildcards.figure.capitalize(),
            labels={"experiment": "{experiment}"},
        ),
        pictures=EXPERIMENT / ".{figure}-pages.zip",
    log:
        LOGS / "figures" / "{experiment}" / "{figure}.log",
    wildcard_constraints:
        figure="regret|bounds|sweep|published",
    localrule: True
    params:
        fonts=planned("fonts"),
        code=study.code("figures"),
    message:
        "Drawing the {wildcards.figure} figure of {wildcards.experiment}"
    run:
        forked(steps.draw_figure, log, wildcards.figure, **input, **output)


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
        pictures=RESULTS / ".layering-pages.zip",
    log:
        LOGS / "layering.log",
    localrule: True
    params:
        layering=lambda wildcards: study.outline.layering,
        code=study.code("layering"),
    message:
        "Drawing the layers"
    run:
        forked(steps.draw_layering, log, params.layering, **output)
