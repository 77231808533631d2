"""The graph of Qi, Fei and Zhu, and our control for it."""

import math
from functools import partial

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import between
from graphbandits.problems.adjacency import Graph, shuffled, similarity
from graphbandits.problems.graphs import GraphModel
from graphbandits.problems.problem import Problem


class Similarity(GraphModel):
    """Two arms are neighbours if their features differ by less than ε.

    An arm's feature is its mean, plus Gaussian noise if `noise` gives that a standard deviation.
    """

    kind, parsers = "similarity", {"noise": partial(between, low=0)}
    defaults = {**GraphModel.defaults, "noise": 0}
    uses_epsilon = can_balloon = True
    stores_edges = False

    @property
    def is_drawn(self) -> bool:  # type: ignore[override]
        return bool(self.value_of("noise"))

    @property
    def joins_similar_means(self) -> bool:  # type: ignore[override]
        return not self.is_drawn and self.is_fixed and self.self_loops

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        if noise := self.value_of("noise"):
            means = means + noise * stream.standard_normal(len(means))
        return similarity(means, problem.epsilon or 0)

    def expected_edges(self, problem: Problem) -> float:
        p = problem.distribution.closeness(problem.epsilon or 0, problem.arms)
        return math.comb(problem.arms, 2) * p


class Shuffled(Similarity):
    """The same graph, with the arms dealt out to its nodes at random."""

    kind, parsers = "shuffled", {}
    can_balloon = False
    is_drawn = True

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        return shuffled(means, problem.epsilon or 0, stream)
