"""Small stand-ins for the commands of PBS, SGE and LSF: `stand_ins.py SCHEDULER COMMAND ...`.

A job runs on this machine as soon as it is submitted. The folder $QUEUE holds, for job N, its
options in N.options, its process in N.pid and, once it has ended, its exit code in N.code. If
$QUEUE/kill exists, the next job is killed before it starts. If $QUEUE/forget exists, ended jobs are
unknown. While $QUEUE/slow exists, `bjobs` makes $QUEUE/asked and does not answer.
"""

import os
import signal
import subprocess
import sys
import time
from pathlib import Path

COMMANDS = {"pbs": "qsub qstat qdel", "sge": "qsub qstat qacct qdel", "lsf": "bsub bjobs bkill"}


def install(scheduler, folder):
    """Write the commands into a folder, and return the environment in which they are found."""
    (folder / "bin").mkdir(parents=True)
    for command in COMMANDS[scheduler].split():
        script = folder / "bin" / command
        script.write_text(
            f'#!/bin/sh\nexec "{sys.executable}" -S "{__file__}" {scheduler} {command} "$@"\n'
        )
        script.chmod(0o755)
    return {"QUEUE": str(folder), "PATH": f"{folder / 'bin'}{os.pathsep}{os.environ['PATH']}"}


def submit(queue, options):
    number = str(100 + len(list(queue.glob("*.options"))))
    (queue / f"{number}.options").write_text(" ".join(options[:-1]))
    if (queue / "kill").exists():
        (queue / "kill").unlink()
        (queue / f"{number}.code").write_text("137")
        return number
    command = 'sh "$1"; echo $? > "$2.part"; mv "$2.part" "$2"'
    with (queue / f"{number}.log").open("w") as log:
        arguments = ["sh", "-c", command, "sh", options[-1], queue / f"{number}.code"]
        process = subprocess.Popen(arguments, stdout=log, stderr=log, start_new_session=True)
    (queue / f"{number}.pid").write_text(str(process.pid))
    return number


def main(scheduler, command, *options):
    queue, job = Path(os.environ["QUEUE"]), options[-1].removesuffix(".server") if options else ""
    ended = queue / f"{job}.code"
    code = int(ended.read_text()) if ended.exists() else None
    known = (queue / f"{job}.options").exists() and not (
        ended.exists() and (queue / "forget").exists()
    )
    deadline = time.monotonic() + 300
    while command == "bjobs" and (queue / "slow").exists() and time.monotonic() < deadline:
        (queue / "asked").touch()
        time.sleep(0.05)
    if (queue / "down").exists():
        sys.exit("cannot connect to the server")
    if command in ("qsub", "bsub"):
        forms = {"pbs": "{}.server", "sge": "{}", "lsf": "Job <{}> is submitted to queue <normal>."}
        print(forms[scheduler].format(submit(queue, options)))
    elif command in ("qdel", "bkill"):
        for name in options:
            number = int(name.removesuffix(".server"))
            os.killpg(int((queue / f"{number}.pid").read_text()), signal.SIGKILL)
            (queue / f"{number}.code").write_text("137")
    elif (scheduler, command) == ("sge", "qstat"):
        print("job-ID  prior   name       user   state submit/start at\n" + "-" * 60)
        for file in queue.glob("*.options"):
            if not file.with_suffix(".code").exists():
                print(f"    {file.stem} 0.55500 snakejob.s me     r     01/01/2026 10:00:00")
    elif not known:
        forms = {"qstat": "qstat: Unknown Job Id {}", "qacct": "error: job id {} not found"}
        sys.exit(forms.get(command, "Job <{}> is not found").format(job))
    elif command == "qstat":
        if code is not None and "-x" not in options:
            sys.exit(
                f"qstat: {job} Job has finished, use -x or -H to obtain historical information"
            )
        print(
            f"Job Id: {job}\n    job_state = "
            + ("R" if code is None else f"F\n    Exit_status = {code}")
        )
    elif command == "qacct":
        print(f"jobnumber    {job}\nfailed       {100 if code == 137 else 0}\nexit_status  {code}")
    else:
        print({None: "RUN", 0: "DONE"}.get(code, "EXIT"))


if __name__ == "__main__":
    main(*sys.argv[1:])
