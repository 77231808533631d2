"""Arm 0 is the centre, and every other arm is a leaf."""

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.problems.adjacency import Graph, from_pairs
from graphbandits.problems.graphs import GraphModel
from graphbandits.problems.problem import Problem


class Star(GraphModel):
    kind, is_drawn, is_constant = "star", False, True

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        leaves = np.arange(1, problem.arms)
        return from_pairs(problem.arms, np.c_[np.zeros_like(leaves), leaves])

    def expected_edges(self, problem: Problem) -> float:
        return problem.arms - 1
