"""A user's algorithm is rerun, and compiled again, when anything that it reads has changed."""

import os
import shutil
import sqlite3
import subprocess
import sys
from pathlib import Path

import numba
import numpy as np
import pytest
from support import compute, session_of, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.verbs import algorithm, horizon, pull

HEADER = """
import glob, os, pkgutil, sqlite3
from pathlib import Path
import numpy as np
from graphbandits.verbs import *
HERE = Path(__file__).parent
"""
AT_IMPORT = """
{}
@algorithm
def mine(bandit):
    pull(bandit, {})
"""
IN_PREPARE = """
def choose(graph):
    {}
    return int({})
@algorithm(prepare=choose)
def mine(bandit, arm):
    pull(bandit, arm)
"""
TWO_ARMS = {"distributions": {"means": [0, 1]}, "graphs": "empty", "arms": None, "horizon": 1}
READ = "int((HERE / 'arm.txt').read_text())"


def write(path, text):
    """Every version has the same date, so that only its contents can give it away."""
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    os.utime(path, (1e9, 1e9))


def regret(config):
    return graphbandits.load(compute(config, ["simulate", "summarise"]), "table")["mean"].item()


def assert_noticed(folder, code, change, **entry):
    """`change(arm)` makes the algorithm pull that arm. One of the two has regret 1, the other 0."""
    write(folder / "mine.py", HEADER + code)
    config = write_config(folder, algorithms={"file": "mine.py"} | entry, seeds=1, **TWO_ARMS)
    found = []
    for arm in (0, 1):
        change(arm)
        found.append(regret(config))
        assert waiting(session_of(config), ["simulate"]) == []
    assert sorted(found) == [0, 1]


@pytest.mark.parametrize(
    ("setup", "arm", "files"),
    [
        ("from helper import ARM", "ARM", {"helper.py": "ARM = {}"}),
        ("import pack.inner", "pack.inner.ARM", {"pack/inner.py": "ARM = {}"}),
        (
            "import pack.inner",
            "pack.inner.ARM",
            {
                "pack/__init__.py": "",
                "pack/inner.py": "ARM = int(open(__file__[:-8] + 'arm.txt').read())",
                "pack/arm.txt": "{}",
            },
        ),
        (
            "import pack\nARM = int(pkgutil.get_data('pack', 'arm.txt'))",
            "ARM",
            {"pack/__init__.py": "", "pack/arm.txt": "{}"},
        ),
        (
            "from helper import choose",
            "choose()",
            {"helper.py": "import numba\n@numba.njit(cache=True)\ndef choose():\n    return {}"},
        ),
    ],
)
def test_what_it_imports(tmp_path, setup, arm, files):
    def change(value):
        for name, text in files.items():
            write(tmp_path / name, text.format(value))

    assert_noticed(tmp_path, AT_IMPORT.format(setup, arm), change)


@pytest.mark.parametrize(
    ("setup", "body", "arm"),
    [
        ("import pandas\nTABLE = pandas.read_csv(HERE / 'arm.txt')", "", "TABLE.columns[0]"),
        (f"class Tuned:\n    arm = {READ}", "", "Tuned.arm"),
        ("", "", READ),
        ("", "", "np.loadtxt(HERE / 'arm.txt')"),
        ("", "from helper import ARM", "ARM"),
        ("", "", "os.environ['CHOSEN_ARM']"),
        ("ARM = os.getenv('CHOSEN_ARM')", "", "ARM"),
        ("", "", "(HERE / 'flags' / '1').exists()"),
        ("", "", "len(glob.glob(f'{HERE}/flags/*')) - 1"),
        ("try:\n    import optional_1\n    ARM = 1\nexcept ImportError:\n    ARM = 0", "", "ARM"),
        (
            "",
            "db = sqlite3.connect(HERE / 'db')",
            "db.execute('pragma user_version').fetchone()[0]",
        ),
    ],
)
def test_what_it_reads(tmp_path, monkeypatch, setup, body, arm):
    def change(value):
        monkeypatch.setenv("CHOSEN_ARM", str(value))
        write(tmp_path / "arm.txt", str(value))
        write(tmp_path / "helper.py", f"ARM = {value}")
        write(tmp_path / "flags" / str(value), "")
        write(tmp_path / f"optional_{value}.py", "")
        sqlite3.connect(tmp_path / "db").execute(
            f"pragma user_version = {value}"
        ).connection.close()

    assert_noticed(tmp_path, setup + IN_PREPARE.format(body, arm), change)


def test_what_python_cannot_see_is_declared(tmp_path):
    code = IN_PREPARE.format("", "os.popen(f'cat {HERE}/tuned/arm.txt').read()")
    assert_noticed(
        tmp_path, code, lambda arm: write(tmp_path / "tuned/arm.txt", str(arm)), depends_on="tuned"
    )
    with pytest.raises(UserError, match=r"depends_on: There is no .*gone"):
        session_of(write_config(tmp_path, algorithms={"file": "mine.py", "depends_on": "gone"}))


def test_results_open_whatever_name_they_stored_for_a_declared_file(tmp_path, monkeypatch):
    """Format 2 allows a path that starts with "..", though the workflow now stores none."""
    write(tmp_path / "a" / "mine.py", HEADER + IN_PREPARE.format("", "0"))
    write(tmp_path / "model.bin", "")
    entry = {"file": "mine.py", "depends_on": "../model.bin"}
    with monkeypatch.context() as patch:
        patch.setattr("graphbandits.config.own_code._anonymous", str)
        folder = compute(write_config(tmp_path / "a", algorithms=entry, **TWO_ARMS))
    assert "../model.bin" in (folder / "manifest.json").read_text()
    assert len(graphbandits.load(folder, "runs")) == 3


def test_its_own_scratch_files_are_not_inputs(tmp_path):
    body = "import tempfile; f = tempfile.NamedTemporaryFile(); open(f.name).read(); f.close()"
    body += "; open(HERE / 'log.txt', 'a').write('called')"
    code = IN_PREPARE.format(body, READ)
    assert_noticed(tmp_path, code, lambda arm: write(tmp_path / "arm.txt", str(arm)))


def test_a_copied_study_follows_its_own_files(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    write(first / "mine.py", HEADER + IN_PREPARE.format("", READ))
    write(first / "arm.txt", "0")
    before = regret(write_config(first, algorithms="mine.py", seeds=1, **TWO_ARMS))
    shutil.copytree(first, second)
    config = write_config(second, algorithms="mine.py", seeds=1, **TWO_ARMS)
    assert waiting(session_of(config), ["simulate"]) == []
    write(second / "arm.txt", "1")
    assert "mine reads the file" in session_of(config).opening_words()[0]
    assert regret(config) == 1 - before


def test_two_files_with_the_same_text_are_two_algorithms(tmp_path):
    experiments = {}
    for arm in "01":
        write(tmp_path / arm / "mine.py", HEADER + AT_IMPORT.format("from h import ARM", "ARM"))
        write(tmp_path / arm / "h.py", f"ARM = {arm}")
        experiments[arm] = TWO_ARMS | {"algorithms": f"{arm}/mine.py", "seeds": 1}
    results = compute(write_config(tmp_path, {"experiments": experiments})).parent
    assert {graphbandits.load(results / arm, "table")["mean"].item() for arm in "01"} == {0, 1}


@pytest.mark.parametrize("listed", [False, True])
@pytest.mark.long
def test_a_helper_in_an_installed_package(tmp_path, listed):
    """In new processes, and with no results left, so that only compiled code could be stale."""
    site = tmp_path / "site-packages"
    write(
        tmp_path / "mine.py", HEADER + AT_IMPORT.format("from installed import choose", "choose()")
    )
    if listed:
        write(site / "installed-1.0.dist-info" / "RECORD", "installed/__init__.py,sha256=x,1\n")
    config = write_config(tmp_path, algorithms="mine.py", seeds=1, **TWO_ARMS)
    program = "import sys, test_reads as t; print(t.regret(t.Path(sys.argv[1])))"
    environment = {"PYTHONPATH": os.pathsep.join([str(site), str(Path(__file__).parent)])}
    found = set()
    for arm in (0, 1):
        helper = f"from graphbandits.verbs import compiled\n@compiled\ndef choose(): return {arm}"
        write(site / "installed" / "__init__.py", helper)
        command = [sys.executable, "-Bc", program, config]
        found.add(float(subprocess.check_output(command, env=os.environ | environment)))
    assert found == {0, 1}


def test_a_large_library_outside_site_packages_is_not_walked(tmp_path, monkeypatch):
    """As `pip install --target` leaves it. Its functions refer to each other 2,000 deep."""
    chain = "".join(f"def f{n}(): return f{n + 1}\n" for n in range(2000))
    write(tmp_path / "target" / "deep" / "__init__.py", chain)
    write(tmp_path / "target" / "deep" / "unused.py", "not even Python")
    write(tmp_path / "target" / "deep-1.dist-info" / "RECORD", "deep/__init__.py,sha256=x,1\n")
    monkeypatch.syspath_prepend(tmp_path / "target")
    code = "import deep" + IN_PREPARE.format("deep.f0()", READ)
    assert_noticed(tmp_path, code, lambda arm: write(tmp_path / "arm.txt", str(arm)))


@pytest.mark.parametrize(
    "decorator", ["numba.njit", "numba.njit('f8(i8)')", "numba.extending.register_jitable"]
)
def test_every_helper_has_its_indices_checked(tmp_path, decorator):
    helper = f"import numba.extending\n@{decorator}\ndef peek(i):\n    return np.ones(2)[i]"
    write(tmp_path / "mine.py", HEADER + AT_IMPORT.format(helper, "int(peek(2) != 7)"))
    with pytest.raises(UserError, match="IndexError"):
        graphbandits.simulate(tmp_path / "mine.py", [0, 1], graph="empty", horizon=1)


CHOICE = np.array([0])


@numba.njit
def chosen(index):
    return CHOICE[index]


@algorithm
def imported(bandit, index=0):
    for _ in range(horizon(bandit)):
        pull(bandit, chosen(index) % 2)


def test_an_algorithm_that_the_user_imported_follows_its_globals():
    """Its helper is compiled already, with no checks and with the old value."""
    options, regrets = {"graph": "empty", "horizon": 1}, set()
    assert chosen(0) == 0
    for CHOICE[0] in (0, 1):
        regrets.add(graphbandits.simulate(imported, [0, 1], **options).regret.item())
    assert regrets == {0, 1}
    with pytest.raises(UserError, match="IndexError"):
        graphbandits.simulate(imported, [0, 1], parameters={"index": 1}, **options)
