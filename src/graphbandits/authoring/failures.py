"""Turns whatever went wrong inside an algorithm into a message that points at its file."""

import dis
import linecache
import re
import textwrap

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.engine.state import Bandit, VerbError
from graphbandits.engine.verbs import progress
from graphbandits.errors import UserError, say_once
from graphbandits.provenance.user_code import line_of

# Numba's words, and what to do about them.
_FIXES = {
    r"`(\w+)` of a run belongs": r"An algorithm may not read `\1`. Use the verbs.",
    r"Untyped global name '(\w+)'.*'function'": r"Put @compiled above \1.",
    r"Unknown attribute '(\w+)' of .*Bandit": r"Verbs are functions: write \1(bandit).",
    r"No implementation of function.*\n*.*\n* >>> \w+\(list\(": "Wrap the list in np.array.",
    r">>> record\(": 'Write the record\'s name out, and give a number: record(bandit, "size", 3).',
    r"\bchoice\b": "For a weighted draw use np.searchsorted(np.cumsum(p), rng.random() * p.sum()).",
    r"DictType|Undecided type|may escape": "Use NumPy arrays and loops, not dicts or lambdas.",
    r"getitem\(array\(int32.*float": "An arm must be an integer.",
}


def compile_failure(algorithm: Algorithm, error: Exception) -> UserError:
    linecache.checkcache()
    text = re.sub(r"\x1b\[[0-9;]*m", "", str(error))
    here = re.search(rf'{re.escape(algorithm.file.name)}(?:", line | \()(\d+)', text)
    line = here[1] if here else _first_use(algorithm, text)
    said = next((s for s in text.splitlines() if s.strip() and "Failed in nopython" not in s), "")
    found = ((re.search(pattern, text), fix) for pattern, fix in _FIXES.items())
    fix = next((match.expand(fix) for match, fix in found if match), None)
    return UserError(
        f"{algorithm.file}, line {line}: {algorithm.name} does not compile.\n"
        f"    {linecache.getline(str(algorithm.file), int(line or 0)).strip()}\n"
        f"{fix or 'It may use the verbs, numbers, NumPy arrays and @compiled helpers.'}\n"
        f"Numba says: {textwrap.shorten(said, 140)}\n"
        "For code that cannot be compiled, write a plain Python class with `select` and `update`."
    )


def _first_use(algorithm: Algorithm, text: str) -> int | None:
    """Numba gives no line for a name that is not defined."""
    code, name = algorithm.function.__code__, re.search(r"name '(\w+)' is not defined", text)
    uses = (step for step in dis.get_instructions(code) if name and step.argval == name[1])
    return next((step.positions.lineno for step in uses if step.positions), code.co_firstlineno)


def say_python_is_needed(algorithm: Algorithm) -> None:
    say_once(
        f"{algorithm.name} computes a number that compiled code cannot, such as an integer of over "
        "64 bits. So plain Python takes over, which is exact but slower. To avoid that, compute "
        "with floats, as in float(t) ** 4."
    )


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
