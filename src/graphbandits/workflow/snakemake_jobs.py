"""Judges the jobs that Snakemake makes of a study's rules, and prepares for those that run."""

import atexit
import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from snakemake.exceptions import WorkflowError
from snakemake.logging import logger

from graphbandits.config.command_line import asks_for_report
from graphbandits.errors import UserError
from graphbandits.provenance.edits import keep_unless_ours
from graphbandits.provenance.job import Job, UserFiles
from graphbandits.provenance.records import Record, forget
from graphbandits.workflow import processes
from graphbandits.workflow.snakemake_cluster import prepare_for_cluster
from graphbandits.workflow.snakemake_events import listen
from graphbandits.workflow.snakemake_users_rules import refuse_making, refuse_other_spellings

if TYPE_CHECKING:
    from graphbandits.config.study import Study
    from graphbandits.workflow.session import Session
    from graphbandits.workflow.snakemake_link import Link


class JobJudge:
    """`study` is None in a job on a cluster, which does what it is told and judges nothing."""

    def __init__(self, workflow: Any, link: "Link", study: "Study | None") -> None:
        self.workflow, self._link, self._study = workflow, link, study
        self._results = link.results
        self._by_log: dict[str, Any] = {}  # Snakemake's jobs of the study's rules
        self._kept: set[Path] = set()  # their files that a user may have written or edited
        self._has_run_here = (self._results / ".plan" / "jobs").is_dir()
        self._has_begun = False

    @property
    def _executes(self) -> bool:
        """Whether this is a run, or a dry run, and no listing, picture or report."""
        return self.workflow.executor_plugin is not None

    @property
    def _writes(self) -> bool:
        return self._executes and not self.workflow.dryrun

    @cached_property
    def session(self) -> "Session":
        """It is made when a rule first needs it, since only then is Snakemake's purpose known."""
        from graphbandits.store.runs import lock_results
        from graphbandits.workflow.session import Session

        assert self._study
        settings, has_queue = self.workflow.resource_settings, self.workflow.non_local_exec
        with without_traceback():
            if self._writes:
                self._lock = lock_results(self._results)
                if not self._has_run_here:  # then there will be jobs, so start while planning
                    processes.start_server()
            session = Session(self._study)
            if self._writes:
                session.try_algorithms()
        if self._executes:
            # A job costs far less to start here than in a queue.
            parts = 2 * int(settings.nodes or 1) if has_queue else 16 * int(settings.cores or 1)
            session.make_packs(self._forced_runs(), parts, has_queue and self._writes)
        return session

    def _forced_runs(self) -> list[str] | None:
        """Return the run files that the command line forces, or None if it forces all."""
        dag, runs = self.workflow.dag, self._results / "runs"
        if any(Path(file).is_relative_to(runs) for rule in dag.forcerules for file in rule.output):
            return None
        return [self._inner(file) for file in dag.forcefiles]

    async def current_jobs(self, dag: Any) -> set[Any]:
        """Add the outputs that are out of date to `dag.forcefiles`, and return the other jobs."""
        ours = {job for job in dag.jobs if self._is_ours(job.rule)}
        after_runs = [job for job in ours if not self._simulates(job.rule)]
        self._by_log = {str(job.log[0]): job for job in ours}
        self._kept = {Path(file) for job in after_runs for file in job.output}
        if self._study is None:
            return set()
        self._link.check_config()
        if not self._has_begun:
            self.session.judge(*await self._all_jobs(dag, after_runs))
            _warn([f"Read {line}" for line in self._study.readings] + self.session.opening_words())
        others = [job for job in dag.jobs if job not in ours]
        rules = [rule for rule in self.workflow.rules if not self._is_ours(rule)]
        refuse_making(self.session.files_read, rules, others)
        refuse_other_spellings(dag, others, self.session.jobs, self._results)
        current: set[Any] = set()
        forced: set[Any] = set()
        for job in (job for level in dag.toposorted() for job in level if job in ours):
            is_stale = any(self.session.is_to_be_made(self._inner(file)) for file in job.output)
            is_asked = job.rule in dag.forcerules or not dag.forcefiles.isdisjoint(job.output)
            if is_stale or is_asked or not forced.isdisjoint(dag.dependencies[job]):
                forced.add(job)
                dag.forcefiles.update(job.output)
            elif current.issuperset(dag.dependencies[job]):  # else a user's rule comes before it
                current.add(job)
        return current

    async def _all_jobs(self, dag: Any, in_graph: list[Any]) -> tuple[list[Job], list[str]]:
        """Follow the rules back from the last outputs, whether or not those are asked for.

        Also return the outputs that have no rule, as when a user takes only some from a module.
        """
        found: dict[Any, Job] = {}
        seen, without_rule = set(), []

        async def add_maker(file: str) -> None:
            if file in seen or self._inner(file).startswith(("runs/", "../")):
                return
            seen.add(file)
            rules = [rule for rule in self.workflow.rules if rule.is_producer(file)]
            # A file that exists, with no rule and no record, is a user's own input.
            if not rules and (Record.of(Path(file)) or not Path(file).exists()):
                without_rule.append(self._inner(file))
            for rule in filter(self._link.owns, rules):
                await add(await dag.new_job(rule, targetfile=file))

        async def add(job: Any) -> None:
            if job not in found:
                for file in job.input:
                    await add_maker(str(file))
                found[job] = self._described(job)

        for file in self._link.targets:
            await add_maker(str(file))
        for file in self.session.stored_outputs() if without_rule else []:
            await add_maker(str(file))
        for job in in_graph:
            await add(job)
        return list({job.outputs[0]: job for job in found.values()}.values()), without_rule

    def _described(self, job: Any) -> Job:
        """Describe one of Snakemake's jobs by its rule's files, parameters and text."""
        if self._simulates(job.rule):
            return self._link.pack(job.wildcards).simulations[0]
        parameters = dict(job.params.items())
        code = parameters.pop("code")
        files = [parameters.pop(k) for k, v in job.params.items() if isinstance(v, UserFiles)]
        inputs = [self._inner(file) for file in job.input]
        if runs := {file for file in inputs if file.startswith("runs/")}:  # some may be packs
            names = (
                [job.wildcards.get("experiment")]
                if job.wildcards
                else self._link.outline.experiments
            )
            inputs = [file for file in inputs if file not in runs]
            inputs += dict.fromkeys(file for n in names for file in self._link.experiment(n).runs)
        parameters["rule"] = job.rule.run_func_src or job.rule.shellcmd
        outputs = [self._inner(file) for file in job.output]
        return Job(code, inputs, outputs, parameters, user_files=files[0] if files else {})

    def job_with_log(self, log: str) -> tuple[Job, set[str]]:
        """Return the job that writes this log, and the names of its inputs and outputs."""
        if (job := self._by_log.get(log)) is None:
            raise WorkflowError(
                f"The job that writes {log} is not in the results folder {self._results}. Move a "
                "study with its key `results`, and not with a module's `prefix`."
            )
        return self._described(job), {*map(str, job.input), *map(str, job.output)}

    def prepare(self, waiting: list[Any]) -> None:
        """Get ready for the jobs that Snakemake has decided to run."""
        ours = [job for job in waiting if self._is_ours(job.rule)]
        if self._study and ours and not self._executes and asks_for_report(sys.argv[1:]):
            sys.exit(
                f"Error: {ours[0].output[0]} is out of date. Run the workflow before the report."
            )
        if not self._writes:
            return
        listen(is_local=not self.workflow.non_local_exec)
        if self._study is None:
            return
        if not self._has_run_here:
            self._kept |= set(map(Path, self._by_log))
        if ours and not self._has_begun:
            processes.start_server()
        simulating = [job for job in ours if self._simulates(job.rule)]
        if waiting:
            self._link.store_answers([self._inner(job.output[0]) for job in simulating])
        self.session.reset_dates({self._inner(file) for job in waiting for file in job.input})
        if not self._has_begun:
            self._has_begun = True
            if self.workflow.non_local_exec:
                prepare_for_cluster()
            self._use_threads_if_safe()
            atexit.register(self._finish, Path.cwd())
            _warn(self.session.begin())
            seconds = {
                job.output[0]: self._link.pack(job.wildcards).request.seconds for job in simulating
            }
            logger.info("", extra={"expected_seconds": seconds, "jobs_waiting": len(waiting)})

    def _use_threads_if_safe(self) -> None:
        """Spare each `run:` block a second Snakemake, as `--force-use-threads` does.

        Only a block that calls `forked` is safe. A user's would share NumPy's and pyplot's state,
        and a rule with `shadow:` would change the working folder of all.
        """
        rules = list(self.workflow.rules)
        all_fork = all("forked" in rule.run_func.__code__.co_names for rule in rules if rule.is_run)
        if all_fork and not any(rule.shadow_depth for rule in rules):
            self.workflow.execution_settings.use_threads = True

    def before_removal(self, file: Path) -> None:
        if file in self._kept and (copy := keep_unless_ours(file)):
            logger.warning(f"Your version of {file} is kept as {copy}")
        forget(file)  # the rule that makes it next may be a user's, which writes no record

    def _finish(self, working_folder: Path) -> None:
        """Snakemake's own handlers for a run's end do not work in a module, or under --no-hooks."""
        from graphbandits.workflow.terminal import final_tables

        os.chdir(working_folder)  # Snakemake has left the one that --directory names
        gc.freeze()  # spares the interpreter a last collection
        words = self.session.end()
        if not self.session.faults:
            words += final_tables(self.session.plan.manifests)
            words.append(f"The results are in {self._results}. Open {self._results / 'index.html'}")
        if "all" not in map(str, self.workflow.output_settings.quiet or ()):
            print("".join(f"{line}\n" for line in words), end="", file=sys.stderr)

    def _is_ours(self, rule: Any) -> bool:
        return self._link.owns(rule) or self._simulates(rule)

    def _simulates(self, rule: Any) -> bool:
        return bool(rule.params.get("pack") == self._link.pack)

    def _inner(self, file: str) -> str:
        """Return a file's path from the results folder."""
        inside = str(file).removeprefix(f"{self._results}/")
        return inside if inside != file else Path(os.path.relpath(file, self._results)).as_posix()


def _warn(sentences: list[str]) -> None:
    for sentence in sentences:
        logger.warning(sentence)


@contextmanager
def without_traceback() -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise SystemExit(f"Error: {error}") from error
