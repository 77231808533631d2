import networkx as nx
import pytest

import graphbandits
from graphbandits.algorithms.lp import fractional_dominating_set
from graphbandits.problems.adjacency import from_pairs, library_pairs


@pytest.mark.parametrize(
    ("graph", "total"),
    [
        (nx.star_graph(6), 1),
        (nx.cycle_graph(7), 7 / 3),
        (nx.petersen_graph(), 10 / 4),
        (nx.empty_graph(5), 5),
    ],
)
def test_fractional_domination_numbers(graph, total):
    """On a k-regular graph it is n/(k + 1)."""
    adjacency = from_pairs(*library_pairs(graph)).matrix()
    z = fractional_dominating_set(adjacency)
    assert z.sum() == pytest.approx(total)
    assert z.min() >= 0 and (adjacency @ z).min() > 1 - 1e-6


def test_aae_dominating_keeps_a_stars_centre_but_not_for_ever():
    def pulls_of_the_centre(means, horizon):
        graph = nx.star_graph(len(means) - 1)
        run = graphbandits.simulate(
            "aae-dominating", means, graph=graph, horizon=horizon, pulls=True
        )
        return (run["arm"] == 0).sum(), run["regret"].iloc[-1]

    pulls, regret = pulls_of_the_centre([0.4, 0.7, *[0.6] * 127], 10**6)
    assert regret == pytest.approx(0.3 * pulls) and regret < 4000  # without the centre: over 60,000
    assert pulls_of_the_centre([0.4, 0.7, 0.7], 10**6)[0] < 10_000


def test_bl_moss_needs_its_alpha_on_stationary_arms():
    with pytest.raises(graphbandits.UserError, match="needs a value for `alpha`"):
        graphbandits.simulate("bl-moss", [0.1, 0.9], graph="empty", horizon=9)
    options = {"graph": "empty", "horizon": 9, "parameters": {"alpha": 1}}
    assert graphbandits.simulate("bl-moss", [0.1, 0.9], **options)["regret"].iloc[-1] > 0


def test_kl_ucb_takes_a_mean_that_is_nearly_1():
    run = graphbandits.simulate(
        "kl-ucb-n", [0.9999, 0.5], graph="empty", rewards="beta", horizon=99
    )
    assert run["regret"].iloc[-1] < 5
