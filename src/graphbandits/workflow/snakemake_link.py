"""What the rules ask about the study, through parts of Snakemake that are not public.

Snakemake judges by dates whether a file is current, and it may skip hooks. So a `Session` tells it
what to redo, and the session's start and end are wrapped round Snakemake's own steps.
tests/test_snakemake_link.py fails if Snakemake changes under this file.
"""

import gc
import inspect
import logging
import shlex
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snakemake import jobs
from snakemake.exceptions import WorkflowError
from snakemake.io import _IOFile
from snakemake.logging import logger

from graphbandits.common.text import plain
from graphbandits.errors import UserError
from graphbandits.provenance.edits import keep_unless_ours
from graphbandits.provenance.job import Job, Request
from graphbandits.workflow import launcher
from graphbandits.workflow.snakemake_cluster import prepare_for_cluster, results_of_cluster_job

if TYPE_CHECKING:
    from graphbandits.workflow.session import Session
    from graphbandits.workflow.terminal import Progress


class Link:
    """What the rules ask about the study. Making one writes nothing.

    Snakemake reads the Snakefile again in each job on a cluster. There no config is read: the job
    is told the results folder, and finds its own description in it.
    """

    def __init__(self, workflow: Any, default_config: Path) -> None:
        self._workflow = workflow
        self._session: Session | None = None
        self._progress: Progress | None = None
        self._launcher: launcher.Launcher | None = None
        self._purpose = "look"  # or "report", or "run" and then "end" once jobs have begun
        self.experiments: list[str] = []
        if workflow.is_main_process:
            from graphbandits.config.study import read_study

            with _without_traceback():
                self._study = read_study(*_asked_for(workflow), default_config)
            self.results = self._study.results
            self.experiments = [experiment.name for experiment in self._study.experiments]
            self._wrap("_build_dag", self._build_dag)
            self._wrap("execute", self._execute)
            self._wrap("create_report", self._create_report)
            _hear_ctrl_c_during_messages()
            logger.addFilter(_with_end_of_log)
        else:
            self.results = results_of_cluster_job(workflow)
        self._take_over_files()

    def all_outputs(self, wildcards: Any = None) -> list[Path]:
        planned = self._session.plan.jobs.values() if self._session else []
        last = [job for job in planned if job.stage != "simulate"]  # they ask for the runs
        return [self.results / output for job in last for output in job.outputs]

    def inputs_of(self, output: Path) -> list[Path]:
        job = self._job(output)
        files = self._session.awaited_by(job) if self._session else job.inputs
        return [self.results / file for file in files]

    def title_of(self, output: Path) -> str:
        return plain(self._job(output).title)

    def request_of(self, output: Path) -> Request:
        return self._job(output).request

    def command(self) -> list[str]:
        """A job's command line, up to its first output."""
        return [sys.executable, "-P", "-m", "graphbandits.workflow.stages", str(self.results)]

    def _job(self, output: Path) -> Job:
        if self._session is None:
            return Job.read(self.results, output)
        if job := self._session.jobs.get(output.relative_to(self.results).as_posix()):
            return job
        sys.exit(f"Error: this config does not make {output}.")

    def _wrap(self, name: str, wrapper: Any) -> None:
        original = getattr(self._workflow, name)
        setattr(self._workflow, name, lambda *args, **options: wrapper(original, *args, **options))

    def _build_dag(self, build: Any) -> None:
        from graphbandits.workflow.session import Session, lock_results

        dag, writes = self._workflow.dag, self._purpose == "run" and not self._workflow.dryrun
        with _without_traceback():
            if writes:
                self._lock = lock_results(self.results)
            session = self._session = Session(self._study)
            if writes:
                session.try_algorithms()
        _warn([f"Read {line}" for line in self._study.readings] + session.opening_words())
        if self._purpose == "run":
            session.pack(self._forced(dag), self._parts())
        packs = session.jobs.keys() - session.plan.jobs.keys()
        dag.forcefiles.update(str(self.results / file) for file in [*session.faults, *packs])
        build()
        waiting = [job for job in dag.needrun_jobs() if job.output]
        outputs = [Path(job.output[0]) for job in waiting]
        if writes:
            if self._workflow.non_local_exec:
                prepare_for_cluster(self._workflow, self.results)
            self._purpose = "end"
            _warn(session.begin(path.relative_to(self.results).as_posix() for path in outputs))
            self._launch_quickly(waiting)
            self._show_progress(waiting)
        elif self._purpose == "report" and waiting:
            sys.exit(f"Error: {outputs[0]} is out of date. Run the workflow before the report.")

    def _forced(self, dag: Any) -> list[str] | None:
        if any(rule.name == "simulate" for rule in dag.forcerules):
            return None
        files = [path for path in map(Path, dag.forcefiles) if path.is_relative_to(self.results)]
        return [path.relative_to(self.results).as_posix() for path in files]

    def _parts(self) -> int:
        """How many simulation jobs to aim for. One costs far less to start here than in a queue."""
        settings = self._workflow.resource_settings
        if self._workflow.non_local_exec:
            return 2 * int(settings.nodes or 1)
        return 16 * int(settings.cores or 1)

    def _launch_quickly(self, waiting: list[Any]) -> None:
        """Where the launcher can do a job, it stands in for the rule's shell command."""
        deployed = self._workflow.deployment_settings.deployment_method
        if not waiting or deployed or not launcher.IS_AVAILABLE:
            return
        running = self._launcher = launcher.Launcher()

        def run(usual: Any, *arguments: Any) -> None:
            given = inspect.signature(usual).bind(*arguments).arguments
            output, log = Path(given["output"][0]), Path(given["log"][0])
            is_ours = not self._job(output).user_files
            succeeded = running.run(self.results, output, log) if is_ours else None
            if succeeded is None:
                usual(*arguments)
            elif not succeeded:
                raise WorkflowError(f"The job that makes {output} failed.")

        for rule in {job.rule for job in waiting}:
            rule.run_func = partial(run, rule.run_func)

    def _show_progress(self, waiting: list[Any]) -> None:
        """On a terminal, one line stands in for all that Snakemake says short of a warning."""
        from graphbandits.workflow.terminal import Progress

        settings, dag = self._workflow.output_settings, self._workflow.dag
        if not waiting or not sys.stderr.isatty() or settings.verbose or settings.printshellcmds:
            return
        estimates = {
            dag.jobid(job): self.request_of(Path(job.output[0])).seconds for job in waiting
        }
        progress = self._progress = Progress(estimates)

        def is_shown(record: Any) -> bool:
            if record.levelno > logging.INFO:
                progress.make_room()
            elif hasattr(record, "rule_msg"):
                progress.start(record.jobid, record.rule_msg or "")
            elif hasattr(record, "job_id"):
                progress.finish(record.job_id)
            return bool(record.levelno > logging.INFO)

        for handler in logger.handlers:
            if handler.name == "DefaultStreamHandler":
                handler.addFilter(is_shown)

    def _execute(self, execute: Any, *arguments: Any, **options: Any) -> Any:
        self._purpose = "run"
        try:
            outcome = execute(*arguments, **options)
        except WorkflowError as error:  # an exit's message is printed last
            if words := self._closing_words():
                sys.exit("\n".join([str(error), *words]))
            raise
        except BaseException:
            _warn(self._closing_words())
            raise
        _warn(self._closing_words())
        return outcome

    def _closing_words(self) -> list[str]:
        from graphbandits.workflow.terminal import final_tables

        if self._purpose != "end" or not self._session:
            return []
        for each in filter(None, [self._progress, self._launcher]):
            each.close()
        for thread in threading.enumerate():  # the scheduler's timers would hold up the exit
            if isinstance(thread, threading.Timer):
                thread.cancel()
        gc.freeze()  # spares the interpreter a last collection
        words = self._session.end()
        if not self._session.faults:
            words += final_tables(self._session.plan.manifests)
            words.append(f"The results are in {self.results}. Open {self.results / 'index.html'}")
        return words

    def _create_report(self, create: Any, *arguments: Any, **options: Any) -> Any:
        self._purpose = "report"
        return create(*arguments, **options)

    def _take_over_files(self) -> None:
        """For files in the results folder: ignore dates, keep edits, and run small jobs here."""
        from snakemake.dag import DAG

        link, is_newer, remove = self, _IOFile.is_newer, _IOFile.remove
        check_dates, is_local = DAG.check_output_mtime, jobs.Job.is_local.fget
        has_run_here = (self.results / ".plan" / "jobs").is_dir()

        def is_ours(file: Any) -> bool:
            return Path(file).is_relative_to(link.results)

        def may_be_users(file: Any) -> bool:
            """Runs have names that nobody else would choose, and logs have no records."""
            folder = Path(file).relative_to(link.results).parts[0]
            return folder != "runs" and not (folder == "logs" and has_run_here)

        async def newer_unless_ours(file: Any, time: float) -> Any:
            return not is_ours(file) and await is_newer(file, time)

        async def check_unless_ours(dag: Any, job: Any, outputs: Any) -> None:
            await check_dates(dag, job, [file for file in outputs if not is_ours(file)])

        async def keep_and_remove(file: Any, *arguments: Any, **options: Any) -> None:
            if is_ours(file) and may_be_users(file) and (copy := keep_unless_ours(Path(file))):
                logger.warning(f"Your version of {file} is kept as {copy}")
            await remove(file, *arguments, **options)

        def local_if_small(job: Any) -> bool:
            if is_local(job):
                return True
            return is_ours(job.output[0]) and link.request_of(Path(job.output[0])).is_small

        for owner, name, replacement in [
            (_IOFile, "is_newer", newer_unless_ours),
            (_IOFile, "remove", keep_and_remove),
            (DAG, "check_output_mtime", check_unless_ours),
            (jobs.Job, "is_local", property(local_if_small)),
        ]:
            setattr(owner, name, replacement)


def _asked_for(workflow: Any) -> tuple[list[Path], dict[str, Any]]:
    """The config files in order, and the values of `--config`."""
    from graphbandits.config.command_line import config_options

    (groups, values), settings = config_options(sys.argv[1:]), workflow.config_settings
    dropped = [Path(file) for group in groups[:-1] for file in group]
    if workflow.overwrite_workdir and not all(map(Path.is_absolute, dropped)):
        files = shlex.join(file for group in groups for file in group)
        raise UserError(f"With --directory, name all configs in one option: --configfile {files}")
    in_order = [*map(Path.absolute, dropped), *map(Path, settings.configfiles)]
    return in_order, values or dict(settings.config)


def _hear_ctrl_c_during_messages() -> None:
    """Snakemake's log handler catches KeyboardInterrupt and drops it. This hides the name there."""
    vars(sys.modules["snakemake.logging"])["KeyboardInterrupt"] = SystemExit


def _with_end_of_log(record: Any) -> bool:
    """Add the last lines of its log to the message about a failed job."""
    from graphbandits.workflow.terminal import end_of_log

    logs = record.log if getattr(record, "event", None) == "job_error" else []
    if ends := "".join(end_of_log(Path(str(log))) for log in logs):
        record.aux = {**record.aux, "the log ends with": ends}
    return True


def _warn(sentences: list[str]) -> None:
    for sentence in sentences:
        logger.warning(sentence)


@contextmanager
def _without_traceback() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        sys.exit(f"Error: {error}")
