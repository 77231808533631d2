"""The quicker configs of docs/published.md, against the values that their sources give."""

import math

import pytest
import yaml
from support import ROOT

import graphbandits

EXAMPLES = ROOT / "config" / "examples"


@pytest.mark.parametrize(
    ("name", "seeds", "published"),
    [
        ("russo-van-roy", 150, [(28.50, 0.46), (131.3, 0.6), (23.09, 0.43)]),
        ("garivier-cappe", 100, [(17.55, 0.2), (36.2, 0.2)]),  # read off a figure
        ("follow-up", 30, [(660, 19), None, (693, 22), (425, 11)]),
    ],
)
def test_final_regret(monkeypatch, name, seeds, published):
    monkeypatch.chdir(EXAMPLES)
    keys = yaml.safe_load((EXAMPLES / f"{name}.yaml").read_bytes())["experiments"][name]
    runs = graphbandits.compare(**keys | {"seeds": seeds}, cores=1).runs
    finals = runs[runs.t == runs.t.max()].groupby("algorithm", sort=False, observed=True).regret
    for ours, error, theirs in zip(finals.mean(), finals.sem(), published, strict=True):
        if theirs:
            assert ours == pytest.approx(theirs[0], abs=3.5 * math.hypot(error, theirs[1]))
