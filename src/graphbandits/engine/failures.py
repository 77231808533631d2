"""Turns whatever went wrong inside an algorithm into a message that points at its file."""

import dis
import re
import traceback
from pathlib import Path

from numba.core.errors import NumbaError

from graphbandits.engine.algorithm import Algorithm
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import VerbError, progress
from graphbandits.errors import UserError


def line_of(error: BaseException, file: Path) -> int | None:
    """The last line of `file` that the traceback passes through."""
    frames = traceback.extract_tb(error.__traceback__)
    return next((f.lineno for f in reversed(frames) if f.filename == str(file)), None)


def compile_failure(algorithm: Algorithm, error: Exception) -> UserError:
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    here = re.search(rf'{re.escape(algorithm.file.name)}(?:", line | \()(\d+)', text)
    line = here[1] if here else _first_use(algorithm, text)
    reasons = [s for s in text.splitlines() if s.strip() and not s.startswith("Failed in nopython")]
    reason = "\n".join(reasons[:4]) if isinstance(error, NumbaError) else repr(error)
    reason = re.sub(r"numba\.\w*Kind\(.*?\)\)\)+(?=,|\))|\w+Kind\(\(.*\)\)", "bandit", reason)
    return UserError(
        f"{algorithm.file}, line {line}: {algorithm.name} does not compile. It may use the verbs, "
        f"numbers, NumPy arrays and @compiled helpers, and an arm must be an integer.\n{reason}"
    )


def _first_use(algorithm: Algorithm, text: str) -> int | None:
    """Numba gives no line for a name that is not defined."""
    code, name = algorithm.py_func.__code__, re.search(r"name '(\w+)' is not defined", text)
    uses = (step for step in dis.get_instructions(code) if name and step.argval == name[1])
    return next((step.positions.lineno for step in uses if step.positions), code.co_firstlineno)


def prepare_failure(algorithm: Algorithm, error: Exception) -> UserError:
    return UserError(f"{_place(algorithm, error)}: in `prepare`, {type(error).__name__}: {error}.")


def _place(algorithm: Algorithm, error: Exception) -> str:
    line = line_of(error, algorithm.file)
    return f"{algorithm.file}, line {line}" if line else str(algorithm.file)


def run_failure(algorithm: Algorithm, bandit: Bandit, error: Exception) -> UserError:
    played, arrived, culprit = progress(bandit)
    if isinstance(error, VerbError):
        reason = str(error).format(culprit=f"{culprit:.15g}", last=arrived - 1)
    else:
        reason = f"{type(error).__name__}: {error}"
    return UserError(
        f"{_place(algorithm, error)}: {algorithm.name}, after {played:,} pulls: {reason}."
    )
