"""Runs each of the rules' functions in a process of its own, with its output in a log."""

import gc
import multiprocessing
import os
import signal
import sys
import threading
import traceback
from collections.abc import Callable
from contextlib import suppress
from multiprocessing import forkserver
from pathlib import Path
from typing import Any

from graphbandits.common.environment import environment_restored
from graphbandits.common.limits import ONE_THREAD
from graphbandits.errors import UserError

# The fork server's Python must not import from the working folder.
_ENVIRONMENT = ONE_THREAD | {"PYTHONSAFEPATH": "1"}
_STARTING = threading.Lock()


def start_server() -> None:
    """Let the fork server import the libraries, so that no job has to."""
    if sys.platform != "linux":  # elsewhere, system libraries may not survive a fork
        return
    # Each new process executes the main script again, which for `snakemake` imports all of it.
    is_script = sys.modules["__main__"].__spec__ is None and "snakemake.cli" in sys.modules
    forkserver.set_forkserver_preload(
        ["graphbandits.workflow.preloaded", *["snakemake.cli"][:is_script]]
    )
    _with_environment(forkserver.ensure_running)


def run_in_process(function: Callable[[], object], log: Path, may_fork: bool) -> bool:
    """Call a function, and say whether it succeeded."""
    context: Any = multiprocessing.get_context(
        "forkserver" if may_fork and sys.platform == "linux" else "spawn"
    )
    answers, answer = context.Pipe(duplex=False)
    process = context.Process(target=_call, args=(function, log, answer))
    with answer:
        _with_environment(process.start)
    try:
        return bool(answers.recv())
    except EOFError:
        with log.open("a") as file:
            file.write("\nThe job was killed: by you, or perhaps for lack of memory.\n")
        return False
    finally:
        answers.close()


def stop_all() -> None:
    for process in multiprocessing.active_children():
        assert process.pid
        with suppress(ProcessLookupError):  # loky's workers have no `kill` of their own
            os.kill(process.pid, signal.SIGKILL)


def terminate_descendants() -> None:
    """Also stop what Snakemake has started, such as the commands of a user's rules."""
    import psutil

    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.Error):
            if "--target-jobs" in process.cmdline():
                process.kill()  # a second Snakemake, which would wait for its `run:` block to end
            else:
                process.terminate()


def _with_environment(start: Callable[[], None]) -> None:
    """multiprocessing gives a new interpreter this process's environment, and takes no other."""
    with _STARTING, environment_restored():
        os.environ.update(_ENVIRONMENT)
        start()


def _call(function: Callable[[], object], log: Path, answer: Any) -> None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)  # end at once, whatever a user's code is doing
    threading.Thread(target=_end_with_parent, daemon=True).start()
    gc.set_threshold(100_000)  # imports make many objects and no garbage
    with log.open("ab") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    try:
        function()
        succeeded, last_words = True, f"Done in {sum(os.times()[:4]):.2f} CPU seconds."
    except UserError as error:
        succeeded = False
        last_words = "\n".join([f"Error: {error}", *getattr(error, "__notes__", [])])
    except Exception:
        succeeded, last_words = False, traceback.format_exc()
    sys.stdout.flush()
    print(f"\n{last_words}", file=sys.stderr, flush=True)
    answer.send(succeeded)
    stop_all()  # or this process would wait for any idle worker that the job has left
    gc.freeze()  # spares the interpreter a last collection


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)
