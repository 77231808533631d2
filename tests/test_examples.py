"""The examples of a user's own problems, under config/examples/."""

import numpy as np
import pytest
import yaml
from support import ROOT

import graphbandits

EXAMPLES = ROOT / "config" / "examples"


def played(name, monkeypatch, **changes):
    monkeypatch.chdir(EXAMPLES)
    (keys,) = yaml.safe_load((EXAMPLES / f"{name}.yaml").read_bytes())["experiments"].values()
    return graphbandits.compare(progress=False, **keys | changes)


@pytest.mark.long
def test_figure_2_on_its_authors_instances(monkeypatch):
    last = played("authors", monkeypatch).published.query("t == 950_000")
    assert len(last) == 6 and np.allclose(last["mean"], last["published"], rtol=0.05)


def test_regret_on_a_ring_without_self_loops_grows_faster_than_the_root_of_t(monkeypatch):
    table = played("ring", monkeypatch, seeds=8).table
    slope = np.polyfit(np.log(table["horizon"]), np.log(table["mean"]), 1)[0]
    assert 0.6 < slope < 0.85


def test_heavier_tails_cost_more(monkeypatch):
    table = played("heavy-tails", monkeypatch, seeds=40).table
    for _, rows in table.groupby("algorithm"):
        assert list(rows["freedom"]) == [1.5, 2, 3, 10]
        assert rows["ci_low"].iloc[0] > 2 * rows["ci_high"].iloc[-1]
