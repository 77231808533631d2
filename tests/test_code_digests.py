"""An edit to this package reruns the steps that use the edited code, and no other simulation."""

import ast
import re
import subprocess
import sys
from pathlib import Path

import pytest
from support import compute, copy_of_the_package, session_of, waiting, write_config

from graphbandits.common.digests import PACKAGE
from graphbandits.provenance import code
from graphbandits.provenance.code import files_of
from graphbandits.simulation.run_file import simulate_file
from graphbandits.workflow import passed_over

CLASS = "class Mine:\n    select = lambda self: 0\n    update = lambda *given: None\n"
RECIPES = """
import sys
from pathlib import Path
from graphbandits.workflow.snakemake_session import judged_study
for job in judged_study([Path(sys.argv[1])]).judge.session.jobs:
    print(job.step, job.recipe)
"""


def test_a_built_in_algorithm_needs_only_its_own_file_and_the_engine():
    """Nor may it use the global generators, which are seeded only for a user's code."""
    for file in set((PACKAGE / "algorithms").glob("*.py")) - {PACKAGE / "algorithms/__init__.py"}:
        nodes = ast.walk(ast.parse(file.read_text(encoding="utf-8")))
        modules = {node.module for node in nodes if isinstance(node, ast.ImportFrom)}
        ours = {module for module in modules if module.startswith("graphbandits")}
        assert "random" not in modules and "np.random" not in file.read_text(encoding="utf-8")
        assert ours <= {"graphbandits.verbs", "graphbandits.common.arrays"}, file


def statement(text):
    return text + "\nEDITED = 1\n"


def words_alone(text):
    """Change a comment, every docstring, every error message and the line ends."""
    text = re.sub(r'(:\n +""")', r"\1Edited. ", text)
    text = text.replace('raise UserError("', 'raise UserError("No. ')
    return f"# edited\n{text}".replace("\n", "\r\n")


@pytest.mark.long
@pytest.mark.parametrize(
    ("files", "edit", "steps", "simulations"),
    [
        ("figures/regret.py", statement, "figures layering notebooks", 0),
        ("reporting/templates/experiment.md", statement, "notebooks overview page", 0),
        ("papers/qi2024/bounds.py", statement, "bounds page layering", 0),
        ("common/text.py", statement, "summarise", 0),
        ("workflow/*.py", statement, "summarise", 0),
        ("**/*.py", words_alone, "summarise", 0),
        ("algorithms/double_ucb.py", statement, "summarise", 1),
        ("authoring/classes.py", statement, "summarise", 1),
        ("engine/rewards.py", statement, "summarise", 3),
        ("simulation/run_file.py", statement, "summarise", 3),
        ("problems/means/common_laws.py", statement, "summarise", 3),
    ],
)
def test_edited_code_changes_the_jobs_that_use_it(tmp_path, files, edit, steps, simulations):
    (tmp_path / "mine.py").write_text(CLASS)
    layering = {"layering": {"edges": [["a", "b"]], "pulls": ["a"]}}
    config = write_config(tmp_path, layering, algorithms=["ucb-n", "c-ucb", "mine.py"])
    copy = copy_of_the_package(tmp_path)
    for file in copy.glob(files):
        file.write_bytes(edit(file.read_text(encoding="utf-8")).encode())
    before = {f"{job.step} {job.recipe}" for job in session_of(config).jobs}
    after = subprocess.check_output([sys.executable, "-c", RECIPES, config], cwd=copy.parent)
    changed = [line.split()[0] for line in set(after.decode().splitlines()) - before]
    assert changed.count("simulate") == simulations
    assert set(changed) - {"simulate"} >= set(steps.split())


# What a simulation calls that cannot bear on its numbers, and why.
HARMLESS = {
    "common/digests.py": "names for caches and records",
    "common/discovery.py": "finds a kind by its name",
    "common/limits.py": "refuses",
    "common/values.py": "refuses",
    "authoring/failures.py": "words an error",
    "provenance/code.py": "looks up versions",
    "provenance/sources.py": "digests",
    "common/files.py": "writes a file whole",
    **{f"provenance/{name}.py": "records" for name in ("edits", "job", "recording", "records")},
}
# These note what a user's code reads. Their audit hook stays, once any test has set it.
WATCHING = {
    f"provenance/{name}.py" for name in ("loggers", "modules", "reads", "user_code", "watching")
}


@pytest.mark.parametrize(
    "changes",
    [
        {
            "algorithms": ["ucb-n", "ts-n", "exp3-g", "kl-ucb-n"],
            "graphs": ["random", "cycle_graph"],
        },
        {"algorithms": "c-ucb", "distributions": {"scipy": "beta", "a": 2, "b": 2}},
        {"algorithms": "mine.py", "graphs": {"file": "g.txt"}, "distributions": {"file": "m.txt"}},
    ],
)
def test_all_the_code_that_a_simulation_calls_is_counted(tmp_path, changes):
    for name, text in {"mine.py": CLASS, "g.txt": "1 2\n2 3\n", "m.txt": "0.5\n0.2\n0.1\n"}.items():
        (tmp_path / name).write_text(text)
    session, called = session_of(write_config(tmp_path, **changes | {"arms": 3})), set()
    session.begin()
    for job in waiting(session, ["simulate"]):
        sys.setprofile(lambda frame, *_: called.add(frame.f_code.co_filename))
        try:
            simulate_file(job, session.results)
        finally:
            sys.setprofile(None)
    is_own = changes["algorithms"] == "mine.py"
    ours = {Path(file) for file in called if file.startswith(str(PACKAGE))}
    others = ours - set(files_of("simulate-own" if is_own else "simulate"))
    names = {
        file.relative_to(PACKAGE).as_posix() for file in others if file.parent.name != "algorithms"
    }
    assert len(ours) > 10 and names <= HARMLESS.keys() | WATCHING


def test_a_run_says_why_stored_runs_are_passed_over(tmp_path, monkeypatch):
    (tmp_path / "mine.py").write_text(CLASS)
    config = write_config(tmp_path, algorithms=["ucb-n", "mine.py"])
    compute(config)
    (tmp_path / "mine.py").write_text(statement(CLASS))
    (words,) = session_of(config).opening_words()
    assert words == "The stored runs of Mine are not used, since its code has changed."
    compute(config)
    assert session_of(write_config(tmp_path, algorithms="mine.py", seeds=4)).opening_words() == []
    assert session_of(write_config(tmp_path, horizon=9)).opening_words() == []  # other runs

    config = write_config(tmp_path)
    later = lambda step: code.Code(step, "later", "")  # noqa: E731
    monkeypatch.setattr("graphbandits.simulation.stored.code_of", later)
    assert "since the simulator's code has changed" in session_of(config).opening_words()[0]
    monkeypatch.setattr(passed_over, "version", lambda name: "9.9.0")
    assert "and 9.9.0 is installed" in session_of(config).opening_words()[0]


def test_a_checkout_that_changes_line_ends_damages_nothing(tmp_path):
    config = write_config(tmp_path)
    for file in compute(config).parent.rglob("*.*"):
        if file.suffix in (".json", ".csv", ".tex", ".html"):
            file.write_bytes(file.read_bytes().replace(b"\n", b"\r\n"))
    session = session_of(config)
    assert session.opening_words() == waiting(session, ["simulate", "summarise", "bounds"]) == []
