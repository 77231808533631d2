import atexit
import re
import sys
from contextlib import contextmanager
from pathlib import Path

from graphbandits.config.study import read_study
from graphbandits.errors import UserError
from graphbandits.notebooks import keep_edited
from graphbandits.workflow.plan import Plan
from graphbandits.workflow.python import unquoted_python


@contextmanager
def without_traceback():
    try:
        yield
    except UserError as error:
        sys.exit(f"Error: {error}")


ROOT = Path(workflow.basedir)
TEMPLATES = ROOT / "workflow" / "notebooks"

with without_traceback():
    # The files are read again, to find repeated keys and the folder that their paths start from.
    study = read_study(
        [Path(file) for file in workflow.config_settings.configfiles],
        workflow.config_settings.config,
        default=ROOT / "config" / "config.yaml",
    )
    plan = Plan(study, TEMPLATES)
    if workflow.is_main_process:
        atexit.register(plan.withdraw)
        plan.write()

RESULTS = plan.results.absolute() if str(plan.results).startswith("-") else plan.results
PLAN, LOGS, EXPERIMENT = RESULTS / ".plan", RESULTS / "logs", RESULTS / "{experiment}"


def any_of(names):
    return "|".join(map(re.escape, names)) or "(?!)"


def in_each_experiment(*files):
    return [RESULTS / name / file for name in plan.experiments for file in files]


def everything():
    stems = [RESULTS / name / stem for name in plan.experiments for stem in plan.figures(name)]
    stems += [RESULTS / "layering"] if study.layering else []
    return [
        *(file for name in plan.experiments for file in plan.run_files(name)),
        *in_each_experiment("manifest.json", "summary.parquet", "table.csv", "table.tex"),
        *in_each_experiment("bounds.parquet", "quantities.parquet", "notebook.ipynb"),
        *(f"{stem}.{suffix}" for stem in stems for suffix in ("pdf", "png")),
        RESULTS / "claims.md",
        RESULTS / "overview.ipynb",
    ]


def start():
    with without_traceback():
        plan.begin()
    if workflow.non_local_exec:
        sys.executable = unquoted_python()
    for copy in keep_edited([RESULTS / "overview.ipynb", *in_each_experiment("notebook.ipynb")]):
        logger.warning(f"A notebook that you edited is kept as {copy}")


def job(stage):
    """The start of a stage's command line."""
    return [sys.executable, "-P", "-m", "graphbandits.workflow.jobs", stage, str(RESULTS)]


wildcard_constraints:
    experiment=any_of(plan.experiments),
    first=r"\d+",
    last=r"\d+",
