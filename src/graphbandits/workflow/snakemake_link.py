"""What the rules ask about the study, and `forked`, by which they call a function."""

import os
import pickle
from collections.abc import Callable
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote, unquote

from snakemake.exceptions import WorkflowError

from graphbandits.common.digests import digest
from graphbandits.common.files import replacing
from graphbandits.provenance.code import Code, code_of
from graphbandits.provenance.job import UserText
from graphbandits.provenance.recording import call_and_record
from graphbandits.workflow import processes, snakemake_hooks
from graphbandits.workflow.snakemake_jobs import JobJudge, without_traceback

if TYPE_CHECKING:
    from graphbandits.config.study import Study
    from graphbandits.workflow.packs import Pack
    from graphbandits.workflow.plan import ExperimentValues

LINKS: list["Link"] = []  # one for each time that the latest workflow has read our Snakefile


def link(workflow: Any, config: dict[str, Any], is_main: bool) -> "Link":
    """Read the study. `is_main` is false if a user's Snakefile includes ours, or uses it."""
    LINKS[:] = [each for each in LINKS if each.judge.workflow is workflow]
    variable = f"GRAPHBANDITS_RESULTS_{len(LINKS) + 1}"
    study = None
    if workflow.is_main_process:
        from graphbandits.workflow.snakemake_config import study_of

        with without_traceback():
            study = study_of(workflow, config, is_main)
        os.environ[variable] = quote(str(study.results))
    results = Path(unquote(os.environ[variable]))
    # Snakemake reads a module again for each `use rule` statement.
    same = [each for each in LINKS if each.results == results]
    if same and study and same[0].outline.config["text"] != study.config:
        raise WorkflowError(f"Two studies would write to {results}. Give each its own `results`.")
    LINKS.append(same[0] if same else Link(workflow, results, study, config))
    workflow.register_envvars(variable)
    return LINKS[-1]


@dataclass(frozen=True)
class Outline:
    """What the rules need before Snakemake builds its graph."""

    experiments: list[str]
    own_experiments: list[str]  # those that come with no paper and no config of ours
    layering: UserText  # empty if the study has no picture of layers
    config: UserText  # its `text` is what the page shows


class Link:
    """Snakemake reads the Snakefile again in each job on a cluster. There `study` is None, and no
    config is read: the answers are those that the main process has left in the results folder.
    """

    def __init__(
        self, workflow: Any, results: Path, study: "Study | None", config: dict[str, Any]
    ) -> None:
        self.results = results
        self._config, self._config_as_read = config, deepcopy(config)
        self._configfiles_read = list(workflow.configfiles)
        self.judge = JobJudge(workflow, self, study)
        self.targets: list[Any] = []  # the last outputs, from which all others follow
        self._is_main = study is not None
        self._codes: list[Code] = []
        if study:
            self.outline = Outline(
                experiments=[experiment.name for experiment in study.experiments],
                own_experiments=study.own_experiments,
                layering=UserText(study.layering or {}),
                config=UserText(text=study.config),
            )
        else:
            self.outline = self._stored("outline")
        snakemake_hooks.register(self.judge)

    def check_config(self) -> None:
        """Refuse a key of the study that a user's Snakefile has set after the study was read."""
        from graphbandits.config.study import KEYS, names_experiments

        read = self._config_as_read
        has_changed = any(self._config.get(key) != read.get(key) for key in KEYS)
        has_more_files = self.judge.workflow.configfiles != self._configfiles_read
        if has_changed or (has_more_files and not names_experiments(read)):
            raise SystemExit(
                "Error: The config has changed after graphbandits read it. Move `configfile:`, and "
                "any change to `config`, above the `include:` or the `module`. Give each of "
                "several modules a dictionary of its own."
            )

    def code(self, step: str) -> Code:
        """Return the state of a step's code. A rule with this parameter is judged by content."""
        self._codes.append(replace(code_of(step)))  # a copy, by which `owns` knows this study
        return self._codes[-1]

    def owns(self, rule: Any) -> bool:
        return any(rule.params.get("code") is code for code in self._codes)

    def experiment(self, name: str) -> "ExperimentValues":
        if self._is_main:
            return self.judge.session.plan.experiments[name]
        return self._stored(f"experiment {name}")

    def runs(self, *experiments: str) -> list[Path]:
        """Return the experiments' run files, with a pack in place of those that it is to make."""
        packed = self.judge.session.packed if self._is_main else self._stored("packed")
        files = (file for name in experiments for file in self.experiment(name).runs)
        return [self.results / file for file in dict.fromkeys(packed.get(f, f) for f in files)]

    def pack(self, wildcards: Any) -> "Pack":
        """Return the simulations of a job of the rule `simulate`."""
        output = f"runs/{wildcards.cell}/{wildcards.block}"
        with without_traceback():
            return self.judge.session.pack(output) if self._is_main else self._stored(output)

    def forked(self, function: Callable[..., Any], log: Any, *given: Any, **named: Any) -> None:
        """Call a function in a process of its own, and record what its outputs were made from.

        The function gets the rule's inputs and outputs as paths.
        """
        job, files = self.judge.job_with_log(log[0])
        named = {name: _paths(value, files) for name, value in named.items()}
        call = partial(function, *_paths(list(given), files), **named)
        if job.step != "simulate":  # a simulation writes a record as each run file is finished
            call = partial(call_and_record, call, job, self.results)
        # A user's code needs a new interpreter, in which all that it imports can be seen.
        if not processes.run_in_process(call, Path(log[0]), self._is_main and not job.user_files):
            raise WorkflowError(f"The job that writes {log[0]} failed.")

    def store_answers(self, simulated: list[str]) -> None:
        """Leave what the jobs will ask if they read the Snakefile again."""
        session = self.judge.session
        answers: dict[str, Any] = {"outline": self.outline, "packed": session.packed}
        answers |= {f"experiment {name}": each for name, each in session.plan.experiments.items()}
        for key, answer in (answers | {file: session.pack(file) for file in simulated}).items():
            with replacing(self._place(key)) as temporary:
                temporary.write_bytes(pickle.dumps(answer))

    def _stored(self, key: str) -> Any:
        return pickle.loads(self._place(key).read_bytes())

    def _place(self, key: str) -> Path:
        return self.results / ".plan" / "answers" / f"{digest(key)}.pickle"


def _paths(value: Any, files: set[str]) -> Any:
    if isinstance(value, list):
        return [_paths(item, files) for item in value]
    return Path(str(value)) if isinstance(value, str) and value in files else value
