"""G(K, p). Unless p is given, it is the probability that two means differ by less than ε."""

import math
from functools import partial

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.common.values import between, boolean, one_of
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph, from_pairs
from graphbandits.problems.graphs import GraphModel
from graphbandits.problems.problem import Problem


class Random(GraphModel):
    kind = "random"
    parsers = {
        "directed": boolean,
        "p": partial(between, low=0, high=1),
        "formula": partial(one_of, choices=["correct", "printed"], what="formula"),
    }
    defaults = {**GraphModel.defaults, "formula": "correct"}
    seconds_per_edge = 1e-7

    @property
    def bytes_per_edge(self) -> int:  # type: ignore[override]
        return 200 if self.directed else 30

    @property
    def uses_epsilon(self) -> bool:
        return "p" not in self.parameters

    def parameter_caption(self, key: str) -> str:
        return f"{self.parameters[key]} p" if key == "formula" else super().parameter_caption(key)

    def independent_edge_probability(self, problem: Problem) -> float:
        if "p" in self.parameters:
            return float(self.parameters["p"])
        if self.value_of("formula") == "printed":
            return problem.distribution.printed_closeness(problem.epsilon or 0, problem.arms)
        return problem.distribution.closeness(problem.epsilon or 0, problem.arms)

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        from graphbandits.problems.graphs._gnp import random_graph

        p = self.independent_edge_probability(problem)
        if not self.directed:
            return random_graph(problem.arms, p, stream)
        # One graph gives the edges that go up to a higher arm, and another those that go down.
        up, down = (random_graph(problem.arms, p, stream).pairs() for _ in range(2))
        pairs = np.r_[up[up[:, 0] < up[:, 1]], down[down[:, 0] > down[:, 1]]]
        return from_pairs(problem.arms, pairs, directed=True)

    def expected_edges(self, problem: Problem) -> float:
        pairs = math.perm(problem.arms, 2) if self.directed else math.comb(problem.arms, 2)
        return pairs * self.independent_edge_probability(problem)

    def check(self, problem: Problem) -> None:
        if {"p", "formula"} <= self.parameters.keys():
            raise UserError("random takes either `p` or `formula`. Keep one.")
        check_size("edges", self.expected_edges(problem))
