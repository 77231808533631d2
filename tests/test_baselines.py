import networkx as nx
import pytest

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
