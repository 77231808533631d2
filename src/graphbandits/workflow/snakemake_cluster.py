"""What a run on a cluster needs beyond Snakemake's executors.

The fixes for Ctrl-C replace parts of Snakemake that are not public, so they apply only to the
releases on which tests/test_clusters.py and `make test-slurm` have passed.
"""

import os
import shlex
import sys
import sysconfig
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from graphbandits.common.digests import digest
from graphbandits.provenance.code import minor_release, version

_TESTED = {"snakemake": ["9.27"], "snakemake-interface-executor-plugins": ["9.4"]}


@cache
def prepare_for_cluster() -> None:
    sys.executable = _unquoted_python()
    # The cluster profile calls `graphbandits`, whether or not the environment is active.
    os.environ["PATH"] = sysconfig.get_path("scripts") + os.pathsep + os.environ["PATH"]
    if all(minor_release(version(name)) in releases for name, releases in _TESTED.items()):
        _cancel_every_job_at_ctrl_c()


def _unquoted_python() -> str:
    """This interpreter, through a link if its path needs quotes: the executors add none."""
    from platformdirs import user_cache_path

    if shlex.quote(sys.executable) == sys.executable:
        return sys.executable
    link = user_cache_path("graphbandits", ensure_exists=True) / f"python-{digest(sys.prefix)}"
    with suppress(FileExistsError):
        link.symlink_to(sys.prefix)
    return str(link / Path(sys.executable).relative_to(sys.prefix))


def _cancel_every_job_at_ctrl_c() -> None:
    """Snakemake's own list of jobs to cancel is empty while it asks for their status."""
    from snakemake_interface_executor_plugins.executors.remote import RemoteExecutor

    report, submissions = RemoteExecutor.report_job_submission, {}

    def remember_and_report(executor: Any, submission: Any, **options: Any) -> None:
        submissions[submission.job] = submission
        report(executor, submission, **options)

    def cancel(executor: Any) -> None:
        if submitting := getattr(executor, "_job_submission_executor", None):
            submitting.shutdown(cancel_futures=True)  # Slurm's threads would go on submitting
        running = executor.workflow.scheduler.running
        executor.cancel_jobs([submissions[job] for job in running if job in submissions])
        executor.wait_thread.join = lambda: None  # its status checks and pauses can take minutes
        executor.shutdown()

    RemoteExecutor.report_job_submission = remember_and_report
    RemoteExecutor.cancel = cancel
