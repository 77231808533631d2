"""Whatever is done to a study or to its results, the next run gives the right outputs."""

import os
import random
import shutil
import time

import pandas as pd
import pytest
from support import compute, perform, session_of, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.provenance.notices import NOTICE
from graphbandits.store.runs import lock_results

STEPS = ("simulate", "summarise", "bounds")
ALGORITHM = """
import os
from pathlib import Path

from graphbandits.verbs import algorithm, arms, horizon, pull
from stride import STRIDE


def offset(graph):
    return int(Path(__file__).with_name("offset.txt").read_text()) + int(os.environ["SHIFT"])


@algorithm(prepare=offset)
def mine(bandit, offset):
    for t in range(horizon(bandit)):
        pull(bandit, (t // STRIDE + offset) % arms(bandit))
"""
LISTED = {"arms": None, "distributions": {"means": [0.1, 0.5, 0.9]}}


def shown(results):
    """All that a reader takes numbers from."""
    frames = ("runs", "summary", "bounds", "verdicts", "quantities")
    found = {what: graphbandits.load(results / "e", what).to_csv() for what in frames}
    texts = ["e/table.tex"]
    table = pd.read_csv(results / "e" / "table.csv").drop(columns="seconds")
    return (
        found | {name: (results / name).read_text() for name in texts} | {"table": table.to_csv()}
    )


class Study:
    """A tiny study, and things that a user might do to it."""

    def __init__(self, folder, rng, monkeypatch):
        self.folder, self.rng, self.monkeypatch = folder, rng, monkeypatch
        self.results, self.snapshots = folder / "results", []
        (folder / "mine.py").write_text(ALGORITHM)
        for edit in (self.edit_config, self.edit_data, self.edit_helper, self.edit_read):
            edit()
        self.edit_variable()

    def edit_config(self):
        self.options = {
            "algorithms": ["mine.py", *self.rng.sample(["ucb-n"], self.rng.randint(0, 1))],
            "distributions": {"file": "means.csv", "column": "rate"},
            "arms": None,
            "horizon": self.rng.choice([20, 22]),
            "seeds": self.rng.randint(2, 4),
            "seeds_per_job": self.rng.randint(1, 3),
        }
        self.config = write_config(self.folder, **self.options)

    def edit_data(self):
        self._keeping_the_date("means.csv", f"rate\n0.1\n0.{self.rng.choice('45')}\n0.9\n")

    def edit_helper(self):
        self._keeping_the_date("stride.py", f"STRIDE = {self.rng.choice('37')}")

    def edit_read(self):
        self._keeping_the_date("offset.txt", self.rng.choice("01"))

    def edit_variable(self):
        self.monkeypatch.setenv("SHIFT", self.rng.choice("01"))

    def run(self):
        compute(self.config, STEPS)
        copy = self.folder / f"snapshot-{len(self.snapshots)}"
        self.snapshots.append(shutil.copytree(self.results, copy))

    def run_and_be_killed(self):
        """It never reaches its end, and its last job may have written no record."""
        session = session_of(self.config)
        jobs = waiting(session, STEPS)
        session.begin()
        done = jobs[: self.rng.randint(0, len(jobs))]
        for job in done:
            perform(job, session)
        if done and self.rng.random() < 0.5:
            last = self.results / done[-1].outputs[0]
            (last.parent / ".provenance" / f"{last.name}.json").unlink()

    def copy_old_files_over(self):
        snapshot, share = self.rng.choice(self.snapshots), self.rng.choice([0.5, 1])
        for file in sorted(filter(os.path.isfile, snapshot.rglob("*"))):
            if self.rng.random() < share:
                target = self.results / file.relative_to(snapshot)
                target.parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(file, target)

    def change_the_clock(self):
        for file in self._files():
            os.utime(file, (0, time.time() + self.rng.uniform(-1e5, 1e5)))

    def flip_bits(self):
        for file in self.rng.sample(self._files(), 6):
            if content := bytearray(file.read_bytes()):
                content[self.rng.randrange(len(content))] ^= 1 << self.rng.randrange(8)
                file.write_bytes(content)

    def delete_files(self):
        for file in self.rng.sample(self._files(), 2):
            file.unlink()

    def _files(self):
        return sorted(filter(os.path.isfile, self.results.rglob("*")))

    def _keeping_the_date(self, name, text):
        (self.folder / name).write_text(text)
        os.utime(self.folder / name, (1e9, 1e9))


@pytest.mark.filterwarnings("error::UserWarning")
@pytest.mark.parametrize(
    "seed", [0, *(pytest.param(n, marks=pytest.mark.long) for n in range(1, 6))]
)
def test_any_history_ends_like_a_run_from_nothing(tmp_path, monkeypatch, seed):
    rng = random.Random(seed)
    study = Study(tmp_path, rng, monkeypatch)
    study.run()
    actions = [getattr(study, name) for name in vars(Study) if not name.startswith("_")]
    for trial in range(4):
        for action in rng.choices(actions, k=4):
            action()
        compute(study.config, STEPS)
        assert waiting(session_of(study.config), STEPS) == []
        found, fresh = shown(study.results), tmp_path / f"fresh-{trial}"
        compute(write_config(tmp_path, {"results": str(fresh)}, **study.options), STEPS)
        write_config(tmp_path, **study.options)
        assert found == shown(fresh)


@pytest.mark.parametrize(
    ("pattern", "what"),
    [
        ("e/summary.parquet", "summary"),
        ("e/bounds.parquet", "bounds"),
        ("e/quantities.parquet", "quantities"),
        ("e/manifest.json", "summary"),
        ("runs/*/*.parquet", "runs"),
        ("runs/inputs/*.npy", None),
        ("e/table.tex", None),
    ],
)
def test_a_flipped_bit_is_named_and_remade(tmp_path, pattern, what):
    config, rng = write_config(tmp_path, **LISTED), random.Random(0)
    folder = compute(config)
    (file,) = folder.parent.glob(pattern)
    good = file.read_bytes()
    for _ in range(10):
        content = bytearray(good)
        content[rng.randrange(len(good))] ^= 1 << rng.randrange(8)
        file.write_bytes(content)
        assert f"{file} is damaged" in session_of(config).opening_words()[0]
        if what:
            with pytest.raises(UserError, match=file.name):
                graphbandits.load(folder, what)
    compute(config)
    assert session_of(config).opening_words() == waiting(session_of(config), STEPS) == []


def test_a_job_refuses_damaged_means(tmp_path):
    session = session_of(write_config(tmp_path, **LISTED))
    session.begin()
    (file,) = session.results.glob("runs/inputs/*")
    file.write_bytes(file.read_bytes().replace(b"<f8", b">f8"))
    with pytest.raises(UserError, match=f"{file.name} is missing or damaged"):
        perform(waiting(session)[0], session)


def test_results_that_a_run_left_behind_are_marked_until_they_are_current(tmp_path):
    folder = compute(write_config(tmp_path))
    session = session_of(write_config(tmp_path, horizon=10))
    session.begin()
    with pytest.warns(UserWarning, match="summary.parquet is out of date"):
        graphbandits.load(folder, "table")
    assert f"Out of date in {folder.parent}: e/" in session.end()[-1]
    assert "table.tex" in (folder / NOTICE).read_text()

    compute(write_config(tmp_path), steps=())  # back to the first config, with nothing to do
    assert not (folder / NOTICE).exists()


def test_what_a_config_no_longer_makes_is_named_and_kept(tmp_path):
    folder = compute(write_config(tmp_path, name="old"))
    (compute(write_config(tmp_path)) / "sweep.pdf").write_text("drawn for an earlier config")
    session = session_of(write_config(tmp_path))
    assert "sweep-superseded.pdf" in session.begin()[0]
    assert "does not make these folders" in session.end()[0] and ": old." in session.end()[0]
    assert len(graphbandits.load(folder, "table")) == 1


def test_a_job_stops_if_its_algorithm_changed_after_planning(tmp_path, monkeypatch):
    study = Study(tmp_path, random.Random(0), monkeypatch)
    session = session_of(study.config)
    (tmp_path / "mine.py").write_text(ALGORITHM + "EDITED = 1\n")
    with pytest.raises(UserError, match=r"mine\.py has changed since"):
        perform(waiting(session)[0], session)


def test_runs_that_read_different_things_are_never_averaged(tmp_path, monkeypatch):
    study = Study(tmp_path, random.Random(0), monkeypatch)
    write_config(tmp_path, algorithms="mine.py", seeds=2, seeds_per_job=1)
    session = session_of(study.config)
    first, second, summarise = waiting(session, ["simulate", "summarise"])
    for job, offset in [(first, "0"), (second, "1")]:
        (tmp_path / "offset.txt").write_text(offset)
        perform(job, session)
    with pytest.raises(UserError, match=r"offset\.txt, which changed while"):
        perform(summarise, session)


def test_runs_that_another_experiment_needs_are_not_overwritten(tmp_path, monkeypatch):
    Study(tmp_path, random.Random(0), monkeypatch)
    stored = {}
    for offset in "01":
        (tmp_path / "offset.txt").write_text(offset)
        folder = compute(write_config(tmp_path, name=offset, algorithms="mine.py"))
        stored[folder] = graphbandits.load(folder, "runs")
    assert all(graphbandits.load(folder, "runs").equals(runs) for folder, runs in stored.items())
    (tmp_path / "offset.txt").write_text("0")
    config = write_config(tmp_path, name="0", algorithms="mine.py")
    assert waiting(session_of(config), ["simulate"]) == []


def test_one_run_at_a_time(tmp_path):
    lock = lock_results(tmp_path)
    with pytest.raises(UserError, match="Another run is writing"):
        lock_results(tmp_path)
    lock.release()
    lock_results(tmp_path).release()
    with pytest.raises(UserError, match="cannot write"):
        lock_results(tmp_path / ".plan" / "lock" / "below a file")


def test_a_run_file_from_another_cell_is_not_taken_even_with_its_record(tmp_path):
    config = write_config(tmp_path, epsilons=[0.1, 0.2])
    compute(config)
    first, second = (tmp_path / "results").glob("runs/*/")
    shutil.copytree(first, second, dirs_exist_ok=True)
    (job,) = waiting(session_of(config), ["simulate"])
    assert second.name in job.outputs[0]


def test_records_hold_no_values_of_variables(tmp_path, monkeypatch):
    study = Study(tmp_path, random.Random(0), monkeypatch)
    monkeypatch.setenv("SHIFT", "987654321987654")
    compute(study.config)
    records = [file.read_text() for file in study.results.glob("runs/mine*/.provenance/*")]
    assert records and all("variable:SHIFT" in text for text in records)
    assert not any("987654321987654" in text for text in records)
