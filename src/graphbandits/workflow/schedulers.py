"""What Snakemake's generic executor needs from PBS, SGE, LSF and Slurm, and they do not print.

A job's status is "running", "success" or "failed". A scheduler that does not answer leaves the job
"running". One that has forgotten the job gives "success": Snakemake then looks for the job's
outputs, and counts it as failed if they are missing.
"""

import re
import subprocess
from collections.abc import Callable

from graphbandits.errors import UserError

RUNNING, SUCCESS, FAILED = "running", "success", "failed"
FORGOTTEN = SUCCESS


def pbs_status(job: str) -> str:
    answered, text = _ask("qstat", "-f", job)
    if not answered:
        if not re.search("Unknown Job|has finished", text, re.IGNORECASE):
            return RUNNING
        answered, text = _ask("qstat", "-x", "-f", job)  # -x includes the history
        if not answered:
            return FORGOTTEN
    if not re.search(r"job_state = [CFX]\b", text):
        return RUNNING
    return SUCCESS if re.search(r"exit_status = 0\b", text, re.IGNORECASE) else FAILED


def sge_status(job: str) -> str:
    answered, text = _ask("qstat")
    if not answered:
        return RUNNING
    for columns in map(str.split, text.splitlines()):
        if columns[:1] == [job]:
            if "E" not in columns[4]:
                return RUNNING
            _ask("qdel", job)  # a job in the error state would stay in the queue for ever
            return FAILED
    answered, text = _ask("qacct", "-j", job)
    # Job numbers are used again, so the last entry is ours.
    codes = dict(re.findall(r"^(failed|exit_status) +(\d+)", text, re.MULTILINE))
    if not answered or not codes:
        return FORGOTTEN
    return SUCCESS if set(codes.values()) == {"0"} else FAILED


def lsf_status(job: str) -> str:
    _, text = _ask("bjobs", "-noheader", "-o", "stat", job)
    if "not found" in text:
        return FORGOTTEN
    if re.search(r"\b(EXIT|ZOMBI)\b", text):
        return FAILED
    return SUCCESS if re.search(r"\bDONE\b", text) else RUNNING


def slurm_status(job: str) -> str:
    number = job.partition(";")[0]  # `sbatch --parsable` may add the cluster's name
    answered, text = _ask("squeue", "--noheader", "--states=all", "--format=%T", "--jobs", number)
    if "Invalid job id" in text or (answered and not text.strip()):
        return FORGOTTEN
    if re.search("FAIL|CANCELLED|TIMEOUT|OUT_OF_MEMORY|DEADLINE|PREEMPTED", text) and answered:
        return FAILED
    return SUCCESS if "COMPLETED" in text else RUNNING


STATUS: dict[str, Callable[[str], str]] = {
    "pbs": pbs_status,
    "sge": sge_status,
    "lsf": lsf_status,
    "slurm": slurm_status,
}


def lsf_submit(options: list[str]) -> str:
    """The job's number. `bsub` prints it inside a sentence, which `bkill` would not take."""
    answered, text = _ask("bsub", *options)
    if not answered or not (number := re.search(r"Job <(\d+)>", text)):
        raise UserError(f"bsub refused the job: {text.strip()}")
    return number[1]


def _ask(*command: str) -> tuple[bool, str]:
    """Whether the command succeeded, and all that it printed."""
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace")
    except FileNotFoundError:
        if command[0] == "qacct":  # some clusters keep no accounts
            return False, ""
        raise UserError(
            f"There is no `{command[0]}` here. Is the profile for this cluster?"
        ) from None
    return done.returncode == 0, done.stdout + done.stderr
