"""Python's arguments mean what the same values would mean in a config."""

import networkx as nx
import numpy as np
import pytest
from scipy.sparse import csr_array
from support import SMALL, TEN_ARMS

import graphbandits
from graphbandits import UserError

OPTIONS = {"epsilon": 0.1, "horizon": 200}
MASKED = np.ma.masked_greater([0.2, 0.5, 0.9], 0.8)
WITH_NAN = csr_array(np.array([[0, np.nan], [np.nan, 0]]))


@pytest.mark.parametrize("key", ["side_observations", "pulls", "ballooning"])
def test_no_is_false(key):
    def run(value):
        return graphbandits.simulate("ucb-n", TEN_ARMS * 20, **OPTIONS, **{key: value})

    assert run("no").equals(run(False)) and not run("no").equals(run(True))
    with pytest.raises(UserError, match=f"{key}: .*'never'"):
        run("never")


@pytest.mark.parametrize(
    ("means", "changes", "message"),
    [
        (MASKED, {}, "masked"),
        ([0.5, 0.5j], {}, "complex"),
        ([0.1, 0.9], {"graph": WITH_NAN}, "NaN"),
        ([0.1, 0.9], {"graph": nx.Graph([(0, 1, {"weight": np.nan})])}, "NaN"),
        (TEN_ARMS, {"seed": 1.5}, "seed"),
        (TEN_ARMS, {"horizon": True}, "horizon"),
        (TEN_ARMS, {"parameters": {"delta": "often"}}, "delta"),
    ],
)
def test_simulate_refuses(means, changes, message):
    with pytest.raises(UserError, match=message):
        graphbandits.simulate("ucb-n", means, **OPTIONS | changes)


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"distributions": {"means": MASKED}, "arms": None}, "masked"),
        ({"graphs": WITH_NAN, "arms": None}, "NaN"),
        ({"cores": 0}, "cores"),
        ({"progress": "seldom"}, "progress"),
    ],
)
def test_compare_refuses(changes, message):
    with pytest.raises(UserError, match=message):
        graphbandits.compare(**SMALL | changes)
