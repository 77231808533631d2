"""Which of this package's code each step of the workflow depends on."""

from dataclasses import dataclass
from functools import cache
from importlib import metadata
from pathlib import Path

from graphbandits.common.digests import PACKAGE, digest, source_files, text_digest
from graphbandits.provenance.sources import code_digest

# A simulation counts only the code that can change its numbers. A folder counts whole, so that a
# new file is not missed, but for the files that are named after a minus sign.
_NUMBERS = """engine compiling verbs.py algorithms/__init__.py authoring problems common/arrays.py
simulation/runner.py simulation/regret.py simulation/seeds.py simulation/run_file.py
results/run_files.py
-authoring/failures.py -authoring/graph_use.py -problems/graphs/_joining.py
-problems/graphs/_sizes.py -problems/means/from_file.py"""
_OWN_CODE = """authoring/classes.py authoring/files.py authoring/generators.py
authoring/snapshots.py authoring/problem.py authoring/own_instances.py problems/own_problem.py
problems/storing.py common/environment.py provenance/user_code.py provenance/watching.py"""
_SHARED = """__init__.py errors.py common problems provenance results workflow/__init__.py
workflow/steps.py"""
_ENGINE = "algorithms/__init__.py authoring compiling engine simulation verbs.py"
# For each step: its files and folders, and its libraries beside NumPy and SciPy.
_STEPS = {
    "simulate": (f"{_NUMBERS} -{' -'.join(_OWN_CODE.split())}", "numba"),
    "simulate-own": (f"{_NUMBERS} {_OWN_CODE}", "numba"),
    "summarise": (f"{_SHARED} reporting", ""),
    "bounds": (f"{_SHARED} {_ENGINE} theory papers", "numba"),
    "published": (_SHARED, ""),
    "figures": (f"{_SHARED} figures theory papers", "matplotlib seaborn"),
    "layering": (f"{_SHARED} figures theory papers", "matplotlib"),
    "page": (f"{_SHARED} theory papers reporting", ""),
    "notebooks": (
        f"{_SHARED} loading.py plotting.py figures theory papers reporting",
        "matplotlib seaborn",
    ),
    "overview": (f"{_SHARED} figures/__init__.py figures/fonts.py theory papers reporting", ""),
}


@dataclass(frozen=True)
class Code:
    """The state of a step's code, as a rule's parameter."""

    step: str
    digest: str  # an output is remade when this changes
    text: str  # a digest that is quick to take again, by which a job notices an edit under way


@cache
def is_unchanged(code: Code) -> bool:
    """A process asks only once, since it goes on with the code that it has imported."""
    return code.text == _text_digest(files_of(code.step))


@cache
def code_of(step: str) -> Code:
    """Take a digest of a step's code and templates, and of its libraries' minor releases."""
    files, libraries = files_of(step), ["numpy", "scipy", *_STEPS[step][1].split()]
    content = text = _text_digest(files)
    if step.startswith("simulate"):  # then comments, docstrings and error messages do not count
        content = digest([code_digest(file.read_bytes(), messages=False) for file in files])
    return Code(step, digest(content, [minor_release(version(name)) for name in libraries]), text)


def files_of(step: str) -> list[Path]:
    parts = _STEPS[step][0].split()
    left_out = {PACKAGE / part[1:] for part in parts if part.startswith("-")}
    parts = [part for part in parts if not part.startswith("-")]
    templates = [file for part in parts for file in (PACKAGE / part / "templates").glob("*.*")]
    return sorted({*source_files(*parts), *templates} - left_out)


@cache
def version(library: str) -> str:
    """Look up the installed version. That takes milliseconds, and a plan asks for each cell."""
    return metadata.version(library)


def minor_release(version: str) -> str:
    return ".".join(version.split(".")[:2])


def _text_digest(files: list[Path]) -> str:
    return digest([text_digest(file) for file in files])
