"""Disjoint cliques of consecutive arms. The complete and the empty graph are the two extremes."""

import math

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.values import whole
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import Graph, cliques
from graphbandits.problems.graphs import GraphModel
from graphbandits.problems.problem import Problem


class _DisjointCliques(GraphModel):
    stores_edges = is_drawn = False
    is_constant = True

    def count(self, arms: int) -> int:
        raise NotImplementedError

    def build(self, problem: Problem, means: Floats, stream: np.random.Generator) -> Graph:
        return cliques(problem.arms, self.count(problem.arms))

    def expected_edges(self, problem: Problem) -> float:
        count = self.count(problem.arms)
        return count * math.comb(math.ceil(problem.arms / count), 2)


class Cliques(_DisjointCliques):
    kind, parsers, title = "cliques", {"count": whole}, "disjoint cliques"

    def count(self, arms: int) -> int:
        return self.parameters["count"]

    def check(self, problem: Problem) -> None:
        if "count" not in self.parameters:
            raise UserError("cliques needs their number: write {name: cliques, count: 2}.")
        if self.parameters["count"] > problem.arms:
            raise UserError(f"{self.full_name} has only {problem.arms} arms. Lower the count.")

    def axis_title(self, parameter: str) -> str:
        return "Disjoint cliques"


class Complete(_DisjointCliques):
    kind, can_balloon = "complete", True

    def count(self, arms: int) -> int:
        return 1


class Empty(_DisjointCliques):
    kind, can_balloon = "empty", True

    def count(self, arms: int) -> int:
        return arms
