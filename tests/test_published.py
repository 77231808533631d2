"""Published values: how their table is read, and the examples against their sources."""

import math
import re
import subprocess
import sys

import pandas as pd
import pytest
import yaml
from support import ROOT, compute, session_of, study_of, waiting, write_config

import graphbandits
from graphbandits import UserError
from graphbandits.papers import qi2024
from graphbandits.problems.cell import KEYS

EXAMPLES = ROOT / "config" / "examples"
GRID = {"algorithms": ["ucb-n", "c-ucb"], "epsilons": [0.1, 0.2], "horizon": 1000}
TABLE = """\
algorithm,epsilon,t,mean,ci_low,ci_high
ucb-n,0.1,1000,90.5,80,99
ucb-n,0.1,503,60,,
c-ucb,0.2,1000,5,4,6
"""


def published(folder, text, **changes):
    (folder / "theirs.csv").write_text(text, encoding="utf-8")
    config = write_config(folder, **GRID | {"published": {"file": "theirs.csv"}} | changes)
    return study_of(config).experiments[0].published


@pytest.mark.parametrize(
    ("name", "seeds"), [("russo-van-roy", 150), ("garivier-cappe", 100), ("follow-up", 30)]
)
def test_the_examples_agree_with_their_sources(monkeypatch, name, seeds):
    monkeypatch.chdir(EXAMPLES)
    keys = yaml.safe_load((EXAMPLES / f"{name}.yaml").read_bytes())["experiments"][name]
    table = graphbandits.compare(**keys | {"seeds": seeds}, cores=1).published
    assert len(table) == len(pd.read_csv(keys["published"]["file"], comment="#"))
    for row in table.fillna({"published_low": 0, "published_high": 0}).itertuples():
        errors = (row.ci_high - row.ci_low) / 4, (row.published_high - row.published_low) / 4
        assert row.mean == pytest.approx(row.published, abs=3.5 * math.hypot(*errors))


def test_the_table_the_figure_and_what_an_edit_reruns(tmp_path):
    published(tmp_path, TABLE)
    folder = compute(tmp_path / "study.yaml", ["simulate", "summarise", "bounds", "published"])
    table = pd.read_csv(folder / "published.csv")
    columns = "t published published_low published_high mean ci_low ci_high"
    assert list(table) == [*KEYS, *columns.split()]
    assert table[["t", "published"]].to_numpy().tolist() == [[503, 60], [1000, 90.5], [1000, 5]]
    ours = graphbandits.load(folder).query("algorithm == 'ucb-n' and epsilon == 0.1")
    around = ours.query("t < 503")["mean"].iloc[-1], ours.query("t > 503")["mean"].iloc[0]
    assert around[0] <= table["mean"][0] <= around[1]
    assert table["mean"][1] == pytest.approx(ours["mean"].iloc[-1])
    lines = graphbandits.plot(folder, "published").axes[0].get_lines()
    points = [line.get_xydata().tolist() for line in lines if line.get_linestyle() == "None"]
    assert points == [[[503, 60], [1000, 90.5]], [[1000, 5]]]

    published(tmp_path, TABLE.replace("90.5", "91"))
    steps = {job.step for job in waiting(session_of(tmp_path / "study.yaml"))}
    assert "published" in steps and not steps & {"simulate", "bounds"}
    compute(write_config(tmp_path, **GRID), ["summarise"])
    assert [file.name for file in folder.glob("published*")] == ["published-superseded.csv"]


@pytest.mark.parametrize(
    "text",
    [
        "Hu et al.\n\n" + TABLE.replace(",", ";").replace(".", ",").upper(),
        TABLE.replace(",", "\t").replace("1000", "1,000").replace("ucb-n", "UCB_N"),
        "experiment," + TABLE.replace("\nu", "\ne,u").replace("\nc", "\ne,c") + "f,ucb-n,0.1,9,9,,",
    ],
)
def test_a_table_as_people_save_it(tmp_path, text):
    assert published(tmp_path, text).curves == published(tmp_path, TABLE).curves


def test_rows_that_fit_no_run_are_named(tmp_path):
    reading = published(tmp_path, TABLE + "ts-n,0.1,9,9,,\nucb-n,0.1,2000,9,,\n").reading
    assert "Left out: 2 rows" in reading and "algorithm ts-n" in reading and "1,000" in reading


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("algorithm,t,mean\nucb-n,9,9\n", "row 2: it fits 2 of our curves.*'epsilon'"),
        (TABLE + "ucb-n,0.10,1000,7,,\n", "row 5: an earlier row"),
        (TABLE + ",0.2,500,7,,\n", "row 5: its algorithm is empty"),
        (TABLE + "c-ucb,,500,7,,\n", "row 5: its epsilon is empty"),
        (TABLE.replace("epsilon", "eps"), "column 'eps' is none of"),
        (TABLE.replace(",t,", ",round,"), "no column 't'"),
        (TABLE.replace("80,99", "3,3"), "row 2: ci_low and ci_high"),
        (TABLE.replace("503", "100.125"), "row 3: '100.125' in 't' is ambiguous"),
        ("algorithm;t;mean\nucb-n;100,125;9,5\n", "'100,125' in 't' is ambiguous"),
        (TABLE.replace("503", "-5.5"), "row 3: '-5.5' in 't' is no round"),
        ("side_observations,t,mean\nno,9,9\n", "first run has algorithm_side_observations True"),
        ("algorithm,t,mean\nts-n,9,9\n", "No row fits.*algorithm ts-n"),
    ],
)
def test_a_doubtful_table_is_refused(tmp_path, text, message):
    with pytest.raises(UserError, match=message):
        published(tmp_path, text)


def test_a_source_may_hold_a_comma_between_braces(tmp_path):
    published(tmp_path, TABLE)
    config = tmp_path / "study.yaml"
    entry = "{file: theirs.csv, source: Hu et al., Figure 1}"
    config.write_text(config.read_text().replace('{"file": "theirs.csv"}', entry))
    assert study_of(config).experiments[0].published.source == "Hu et al., Figure 1"


@pytest.mark.parametrize(
    ("changes", "curves"),
    [
        ({}, 6),
        ({"seeds": 3, "seed": 5}, 6),
        ({"algorithms": ["c-ucb", "ts-n", {"name": "ucb-n", "delta": 0.1}]}, 2),
        ({"arms": 100}, 0),
        ({"rewards": {"name": "gaussian", "sigma": 1}}, 0),
        ({"published": None}, 0),
    ],
)
def test_a_papers_curves_are_compared_only_at_its_own_settings(tmp_path, changes, curves):
    config = write_config(tmp_path, {"papers": "qi2024", "experiments": {"figure2": changes}})
    found = {experiment.name: experiment.published for experiment in study_of(config).experiments}
    assert len(found["figure2"].curves if found["figure2"] else ()) == curves
    assert [len(found[name].curves) for name in ("figure1", "figure3")] == [8, 12]
    assert qi2024.PAPER.published_curves == 8 + 6 + 12


def test_a_name_that_is_another_curves_label_is_refused_and_defaults_count(tmp_path):
    both = [{"name": "ucb-n", "label": "Qi"}, {"name": "ucb-n-lykouris", "label": "UCB-N"}]
    with pytest.raises(UserError, match="fits 2 of our curves"):
        published(tmp_path, "algorithm,t,mean\nUcb-N,9,9\n", algorithms=both, epsilons=0.1)
    text = "algorithm,delta,side_observations,t,mean\nucb-n,0.001,true,9,9\n"
    (cell,) = published(tmp_path, text, algorithms=both, epsilons=0.1).curves
    assert cell.policy.name == "ucb-n"
    with pytest.raises(UserError, match="another ε"):
        published(tmp_path, TABLE.replace("c-ucb,0.2,1000", "ucb-n,0.2,9"), graphs="empty")


@pytest.mark.long
def test_the_numbers_in_the_notes_are_those_on_the_authors_instances():
    script = [sys.executable, ROOT / "benchmarks" / "authors_instances.py"]
    measured = re.findall(r": (.*\])", subprocess.check_output(script, text=True))
    tables = sorted(ROOT.glob("src/graphbandits/papers/qi2024/published/*.csv"))
    notes = "".join(table.read_text(encoding="utf-8") for table in tables)
    assert re.findall(r"we get (.*?\])", notes) == measured and len(measured) == 6


def test_an_epsilon_that_no_run_has_is_not_given_to_a_graph_that_uses_none(tmp_path):
    text = "epsilon,sigma,t,mean\n0.3,0.5,9,1\n0.1,0.5,9,2\n,,9,3\n"
    changes = {"algorithms": "ucb-n", "graphs": ["similarity", "empty"], "rewards": "gaussian"}
    curves = published(tmp_path, text, **changes).curves
    assert {cell.problem.epsilon: curve.mean for cell, curve in curves.items()} == {
        0.1: [2],
        None: [3],
    }


@pytest.mark.parametrize(
    ("changes", "column", "values"),
    [
        ({"graphs": ["similarity", {"name": "similarity", "noise": 1}]}, "noise", ["0", "1"]),
        ({"graphs": ["random", {"name": "random", "directed": True}]}, "directed", ["No", "yes"]),
        ({"setting": ["ballooning", {"name": "ballooning", "every": 2}]}, "every", ["1", "2"]),
    ],
)
def test_a_row_may_state_a_default(tmp_path, changes, column, values):
    text = f"{column},t,mean\n{values[0]},9,1\n{values[1]},9,2\n"
    arms = None if "setting" in changes else 20
    found = published(tmp_path, text, algorithms="ucb-n", epsilons=0.1, arms=arms, **changes)
    assert [curve.mean for curve in found.curves.values()] == [[1], [2]]


def test_a_column_means_the_parameter_that_the_config_gives(tmp_path):
    (tmp_path / "mine.py").write_text(
        "class Mine:\n    def __init__(self, arms, batch): pass\n"
        "    select = lambda self: 0\n    update = lambda *given: None"
    )
    algorithms = ["ucb-n", {"file": "mine.py", "batch": [1, 5]}]
    found = published(tmp_path, "batch,t,mean\n1,9,1\n", algorithms=algorithms, epsilons=0.1)
    assert [cell.policy.parameters for cell in found.curves] == [{"batch": 1}]
