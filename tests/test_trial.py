"""The trial finds an algorithm that does not repeat, or that no longer gives its stored runs."""

import os
import sqlite3

import numpy as np
import pandas as pd
import pytest
from support import compute, session_of, snakemake, waiting, write_config

import graphbandits
from graphbandits import UserError

CLASS = """
import os, random, sqlite3, time
from pathlib import Path
import numpy as np
import pandas as pd
HERE = Path(__file__).parent
{setup}
class Mine:
    '''It pulls the best arm from its third round, or the other one if `wrong` is 1.'''
    best, t = 0, -1
    def __init__(self, arms):
        self.wrong = int({wrong})
    def select(self):
        self.t += 1
        return self.t if self.t < 2 else {choice}
    def update(self, observed, rewards):
        self.best = int(observed[0]) if rewards[0] else self.best
"""
TWO_ARMS = {"distributions": {"means": [0, 1]}, "graphs": "empty", "arms": None, "horizon": 101}


def study(folder, setup="", wrong="0", choice="self.best ^ self.wrong", **changes):
    (folder / "mine.py").write_text(CLASS.format(setup=setup, wrong=wrong, choice=choice))
    keys = TWO_ARMS | {"algorithms": "mine.py", "seeds": 4, "seeds_per_job": 2} | changes
    return write_config(folder, **keys)


def regrets(config):
    runs = graphbandits.load(compute(config, ["simulate", "summarise"]), "runs")
    return set(runs.query("t == 101")["regret"])


@pytest.mark.parametrize(
    ("setup", "choice"),
    [
        ("", "np.random.default_rng().integers(2)"),
        ("RNG = np.random.default_rng()", "RNG.integers(2)"),
        ("RNG = np.random.RandomState()", "RNG.randint(2)"),
        ("RNG = random.Random()", "RNG.randrange(2)"),
        ("", "os.urandom(1)[0] % 2"),
        ("", "hash(str(time.perf_counter_ns())) % 2"),
    ],
)
def test_an_algorithm_that_does_not_repeat_is_refused(tmp_path, setup, choice):
    with pytest.raises(UserError, match=r"mine\.py: Mine does not repeat.*unseeded generator"):
        session_of(study(tmp_path, setup, choice=choice)).try_algorithms()
    with pytest.raises(UserError, match="does not repeat"):
        graphbandits.compare(algorithms=tmp_path / "mine.py", **TWO_ARMS)
    with pytest.raises(UserError, match="does not repeat"):
        graphbandits.simulate(tmp_path / "mine.py", [0, 1], graph="empty", horizon=101)


@pytest.mark.parametrize("make", [np.random.default_rng, np.random.RandomState])
def test_an_unseeded_generator_beside_a_class_from_python(make):
    generator = make()

    class Mine:
        select = update = lambda *given: generator.choice(2)

    with pytest.raises(UserError, match="does not repeat"):
        graphbandits.compare(algorithms=Mine, **TWO_ARMS)


def test_it_is_refused_before_any_job(tmp_path):
    config = study(tmp_path, choice="np.random.default_rng().integers(2)")
    output = snakemake(tmp_path, "--configfile", config, succeeds=False)
    assert "unseeded generator" in output and "Traceback" not in output
    assert not list(tmp_path.glob("results/logs/*"))


@pytest.mark.parametrize(
    "wrong",
    [
        "pd.read_parquet(HERE / 'wrong.parquet')['wrong'].item()",
        "sqlite3.connect(f'file:{HERE}/db?mode=ro', uri=True).execute(PRAGMA).fetchone()[0]",
        "os.environ['SOFTMAX_TEMP']",
        "os.environ.copy()['SOFTMAX_TEMP']",
        "os.environ['_'.join(['softmax', 'temp']).upper()]",
        "os.popen(f'cat {HERE}/wrong.txt').read()",
    ],
)
def test_any_input_that_changes_the_runs_has_them_all_made_again(tmp_path, monkeypatch, wrong):
    config = study(tmp_path, "PRAGMA = 'pragma user_version'", wrong)
    for value, regret in [(0, 1), (1, 100), (0, 1)]:
        pd.DataFrame({"wrong": [value]}).to_parquet(tmp_path / "wrong.parquet")
        (tmp_path / "wrong.txt").write_text(str(value))
        sqlite3.connect(tmp_path / "db").execute(f"pragma user_version={value}").connection.close()
        monkeypatch.setenv("SOFTMAX_TEMP", str(value))
        assert regrets(config) == {regret}
        monkeypatch.setenv("UNRELATED", str(value))
        assert waiting(session_of(config), ["simulate"]) == []


def test_new_seeds_are_not_mixed_with_runs_of_an_earlier_input(tmp_path):
    wrong = "os.popen(f'cat {HERE}/wrong.txt').read()"
    (tmp_path / "wrong.txt").write_text("0")
    assert regrets(study(tmp_path, wrong=wrong, seeds=2)) == {1}
    (tmp_path / "wrong.txt").write_text("1")
    config = study(tmp_path, wrong=wrong, seeds=6)
    assert "Mine no longer gives its stored runs" in session_of(config).opening_words()[0]
    assert regrets(config) == {100}


def test_every_value_of_a_sweep_is_tried_and_replayed(tmp_path):
    """Each run outlasts the trial, and only the last value reads the file or draws."""
    (tmp_path / "mine.py").write_text(
        "import os, time\nclass Mine:\n    update = lambda *given: time.sleep(0.002)\n"
        "    def __init__(self, arms, x):\n"
        f"        self.code = os.popen('cat {tmp_path}/code').read() if x == 5 else '0'\n"
        "    select = lambda self: eval(self.code)"
    )
    entry = {"file": "mine.py", "x": [1, 2, 3, 4, 5]}
    config = write_config(tmp_path, algorithms=entry, seeds=1, **TWO_ARMS)
    (tmp_path / "code").write_text("os.urandom(1)[0] % 2")
    with pytest.raises(UserError, match=r"Mine\(x=5\) does not repeat"):
        session_of(config).try_algorithms()
    (tmp_path / "code").write_text("0")
    regrets(config)
    (tmp_path / "code").write_text("1")
    assert len(waiting(session_of(config), ["simulate"])) == 5


@pytest.mark.parametrize(
    "wrong",
    [
        "(HERE / 'flag').exists()",
        "os.getenv('MY_' + 'TEMP')",
        "dict(os.environ)['MY_TEMP']",
        "os.environ.copy()['MY_' + 'TEMP']",
    ],
)
def test_reads_are_noticed_without_the_trial(tmp_path, monkeypatch, wrong):
    monkeypatch.setattr("graphbandits.store.replays._is_given_again", lambda *given: True)
    config = study(tmp_path, wrong=wrong)
    monkeypatch.setenv("MY_TEMP", "0")
    assert regrets(config) == {1}
    monkeypatch.setenv("MY_TEMP", "1")
    (tmp_path / "flag").touch()
    assert regrets(config) == {100}


def test_an_algorithm_that_differs_in_each_process_is_refused(tmp_path, monkeypatch):
    config = study(tmp_path, choice=f"int(os.getpid() == {os.getpid()})")
    monkeypatch.setattr("graphbandits.simulation.parallel._WORTH_WORKERS", 0)
    with pytest.raises(UserError, match="played in another process"):
        graphbandits.compare(algorithms=tmp_path / "mine.py", cores=2, **TWO_ARMS)
    snakemake(tmp_path, tmp_path / "results" / "e" / "table.csv", "--configfile", config)
    with pytest.raises(UserError, match="played in another process"):
        session_of(config)


def test_the_trial_spoils_no_file_and_no_log(tmp_path, capsys):
    setup = """
import logging, shutil
LOG = logging.getLogger("mine")
def begin():
    if not LOG.handlers:
        LOG.addHandler(logging.StreamHandler())
    LOG.warning("begun")
    with (HERE / "rows.txt").open("a") as rows:
        rows.write("row")
    if not (HERE / "cache").is_dir():
        (HERE / "cache").mkdir()
        np.save(HERE / "cache" / "zero.npy", 0)
    if (HERE / "old.txt").exists():
        (HERE / "old.txt").unlink()
    shutil.rmtree(HERE / "out", ignore_errors=True)
    np.savetxt(HERE / "trace.txt", [1])
    return np.load(HERE / "cache" / "zero.npy")
"""
    (tmp_path / "out").mkdir()
    before = {tmp_path / name: name for name in ("old.txt", "trace.txt", "out/final.txt")}
    for path, text in before.items():
        path.write_text(text)
    config = study(tmp_path, setup, "begin()")
    session_of(config).try_algorithms()
    assert {path: path.read_text() for path in tmp_path.rglob("*.txt")} == before
    assert regrets(config) == {1}
    assert capsys.readouterr().err.count("begun") == 4
    assert (tmp_path / "rows.txt").read_text() == "row" * 4


def test_a_variable_that_a_run_sets_is_no_change(tmp_path, monkeypatch):
    config = study(tmp_path, wrong="os.environ.setdefault('MY_CHOICE', '0')")
    assert regrets(config) == {1} and "MY_CHOICE" not in os.environ
    assert waiting(session_of(config), ["simulate"]) == []
    monkeypatch.setenv("MY_CHOICE", "1")
    assert regrets(config) == {100}


def test_comments_and_docstrings_rerun_nothing(tmp_path):
    helper, mine = tmp_path / "helper.py", tmp_path / "mine.py"
    helper.write_text("WRONG = 0")
    config = study(tmp_path, "from helper import WRONG", "WRONG")
    regrets(config)
    helper.write_text('"""A docstring."""\n\nWRONG = 0  # and a comment\n')
    mine.write_text("# A comment.\n" + mine.read_text().replace("It pulls", "This class pulls"))
    assert waiting(session_of(config), ["simulate", "summarise"]) == []


@pytest.mark.long
def test_a_new_release_of_a_library_has_every_file_of_a_shared_job_made_again(tmp_path):
    """The change shows only after the rounds of any trial, so the records must notice it."""
    site = tmp_path / "site"
    (site / "library").mkdir(parents=True)
    (site / "library-1.dist-info").mkdir()
    late = "time.sleep(0.01) or self.best ^ (self.wrong and self.t == 100)"
    config = study(tmp_path, "import library", "library.WRONG", late)
    table = tmp_path / "results" / "e" / "table.csv"
    for wrong in (0, 1):
        (site / "library" / "__init__.py").write_text(f"WRONG = {wrong}")
        (site / "library-1.dist-info" / "RECORD").write_text(
            f"library/__init__.py,sha256={wrong},9"
        )
        environment = {"PYTHONPATH": str(site), "PYTHONDONTWRITEBYTECODE": "1"}
        snakemake(tmp_path, table, "--configfile", config, env=environment)
        assert pd.read_csv(table)["mean"].item() == 1 + wrong
