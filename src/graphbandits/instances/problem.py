"""A recipe for instances: each seed gives one."""

import math
from dataclasses import dataclass

import numpy as np

from graphbandits.arrays import Floats
from graphbandits.errors import UserError
from graphbandits.instances import graphs
from graphbandits.instances.choice import Choice
from graphbandits.instances.instance import Instance, Seed
from graphbandits.instances.means import closeness, draw_means


@dataclass(frozen=True)
class Problem:
    setting: str
    distribution: Choice
    rewards: str
    graph: Choice
    epsilon: float | None  # None where the graph does not use it
    arms: int
    horizon: int

    @property
    def ballooning(self) -> bool:
        return self.setting == "ballooning"

    def instance(self, seed: Seed) -> Instance:
        means = self.means(seed)
        graph = self._graph(means, seed.stream("graph"))
        if (nodes := len(graph.degrees())) != self.arms:
            raise UserError(
                f"The graph {self.graph.label} has {nodes:,} nodes, but there are {self.arms:,} "
                "arms. Make them equal."
            )
        return Instance(means, graph, self.rewards, self.ballooning)

    def means(self, seed: Seed) -> Floats:
        return draw_means(self.distribution, self.arms, seed.stream("means"))

    def edge_probability(self, means: Floats) -> float:
        """Of the graph `random`."""
        if "p" in self.graph.parameters:
            return float(self.graph.parameters["p"])
        p = closeness(self.distribution, means, self.epsilon or 0)
        # For normal means the paper prints, and its code uses, a formula with an extra √2.
        printed = self.graph.parameters.get("formula") == "printed"
        return min(p * math.sqrt(2), 1) if printed and self.distribution.kind == "normal" else p

    def _graph(self, means: Floats, stream: np.random.Generator) -> graphs.Graph:
        match self.graph.kind:
            case "similarity":
                return graphs.similarity(means, self.epsilon or 0)
            case "shuffled":
                return graphs.shuffled(means, self.epsilon or 0, stream)
            case "empty":
                return graphs.cliques(self.arms, self.arms)
            case "complete":
                return graphs.cliques(self.arms, 1)
            case "cliques":
                return graphs.cliques(self.arms, self.graph.parameters["count"])
            case "star":
                return graphs.star(self.arms)
            case "random":
                from graphbandits.instances.random_graph import random_graph

                return random_graph(self.arms, self.edge_probability(means), stream)
            case "networkx":
                from graphbandits.instances.generators import generate

                return generate(self.graph, self.arms, int(stream.integers(2**32)))
        return graphs.from_pairs(self.arms, np.asarray(self.graph.data))
