"""G(K, p). Unless p is given, it is the probability that two means differ by less than ε."""

import math
from functools import partial

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.values import between, one_of
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph
from graphbandits.problems.graphs import GraphModel
from graphbandits.problems.problem import Problem


class Random(GraphModel):
    kind = "random"
    parsers = {
        "p": partial(between, low=0, high=1),
        "formula": partial(one_of, choices=["correct", "printed"], what="formula"),
    }
    seconds_per_edge, bytes_per_edge = 1e-7, 30

    @property
    def uses_epsilon(self) -> bool:
        return "p" not in self.parameters

    def parameter_caption(self, key: str) -> str:
        return f"{self.parameters[key]} p" if key == "formula" else super().parameter_caption(key)

    def independent_edge_probability(self, problem: Problem) -> float:
        if "p" in self.parameters:
            return float(self.parameters["p"])
        if self.parameters.get("formula") == "printed":
            return problem.distribution.printed_closeness(problem.epsilon or 0, problem.arms)
        return problem.distribution.closeness(problem.epsilon or 0, problem.arms)

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        from graphbandits.problems.graphs._gnp import random_graph

        return random_graph(problem.arms, self.independent_edge_probability(problem), stream)

    def expected_edges(self, problem: Problem) -> float:
        return math.comb(problem.arms, 2) * self.independent_edge_probability(problem)

    def check(self, problem: Problem) -> None:
        if {"p", "formula"} <= self.parameters.keys():
            raise UserError("random takes either `p` or `formula`. Keep one.")
        check_size("edges", self.expected_edges(problem))
