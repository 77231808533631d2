"""The graph of Qi, Fei and Zhu, and our control for it."""

import math

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.adjacency import Graph, shuffled, similarity
from graphbandits.problems.graphs import GraphModel
from graphbandits.problems.problem import Problem


class Similarity(GraphModel):
    """Two arms are neighbours if their means differ by less than ε."""

    kind = "similarity"
    uses_epsilon = can_balloon = joins_similar_means = True
    stores_edges = is_drawn = False

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        return similarity(means, problem.epsilon or 0)

    def expected_edges(self, problem: Problem) -> float:
        p = problem.distribution.closeness(problem.epsilon or 0, problem.arms)
        return math.comb(problem.arms, 2) * p


class Shuffled(Similarity):
    """The same graph, with the arms dealt out to its nodes at random."""

    kind = "shuffled"
    can_balloon = joins_similar_means = False
    is_drawn = True

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        return shuffled(means, problem.epsilon or 0, stream)
