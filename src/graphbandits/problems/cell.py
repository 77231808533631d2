"""A cell is one point of an experiment's grid: one policy on one problem, run for many seeds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from graphbandits.common.digests import digest
from graphbandits.errors import UserError
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.own_problem import OwnProblem
from graphbandits.problems.parts import CodePart, Data, Part
from graphbandits.problems.problem import Problem

KEYS = ["setting", "algorithm", "epsilon", "distribution", "rewards", "graph", "arms", "horizon"]
# The other columns of the runs and of their summaries:
COLUMNS = ["seed", "seeds", "t", "regret", "best_share", "mean", "ci_low", "ci_high", "seconds"]


@dataclass(frozen=True, eq=False)
class Policy(CodePart):
    """An algorithm with values for its parameters."""

    options = ("side_observations",)
    defaults = {"side_observations": True}

    side_observations: bool = True  # if false, it observes only the arms that it pulls
    records: tuple[str, ...] = ()  # the names of the numbers that it stores beside regret

    def is_built_in(self, *algorithms: str) -> bool:
        """Whether it is one of these built-in algorithms."""
        return not self.source and self.variable in algorithms

    def view_of(self, instance: Instance) -> Instance:
        """Return the instance as this policy meets it."""
        if self.side_observations:
            return instance
        if not instance.graph.self_loops:
            raise UserError(
                "With `side_observations: false`, the pull of an arm that has no self-loop would "
                "observe nothing. Leave out that key, or `self_loops: false`."
            )
        return instance.without_edges()

    def parameter_caption(self, key: str) -> str:
        if key == "side_observations":
            return "no side observations"
        return super().parameter_caption(key)

    def axis_title(self, parameter: str) -> str:
        return f"{super().axis_title(parameter)} (algorithm)"

    def describe(self) -> dict[str, Any]:
        return super().describe() | ({"records": list(self.records)} if self.records else {})

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> Self:
        records = tuple(description.get("records", ()))
        return replace(super().described(description, results), records=records)


@dataclass(frozen=True)
class Cell:
    policy: Policy
    problem: Problem
    master_seed: int
    seeds: int = field(compare=False)  # the runs are numbered 0 to seeds - 1

    @cached_property
    def keys(self) -> dict[str, Any]:
        """The values that name its rows in every table."""
        problem = self.problem
        values: dict[str, Any] = {key: part.full_name for key, part in self.parts.items()}
        values |= {"epsilon": problem.epsilon, "arms": problem.arms, "horizon": problem.horizon}
        return {key: values[key] for key in KEYS}

    @property
    def parts(self) -> dict[str, Part]:
        """By key."""
        keys = "setting", "distribution", "rewards", "graph"
        return {"algorithm": self.policy} | {key: getattr(self.problem, key) for key in keys}

    @property
    def own_code(self) -> dict[str, CodePart]:
        """The parts that a user's code defines, by key."""
        return {k: p for k, p in self.parts.items() if isinstance(p, CodePart) and p.source}

    def with_labels(self, labels: Mapping[str, Any]) -> "Cell":
        """`labels` has the label and the unshown parameters for some of its parts."""
        parts = {
            key: replace(self.parts[key], label=label, unshown=tuple(unshown))
            for key, (label, unshown) in labels.items()
        }
        return self.with_parts(parts)

    def with_parts(self, changed: Mapping[str, Any]) -> "Cell":
        """Replace some of its parts, by key."""
        parts = dict(changed)
        policy = parts.pop("algorithm", self.policy)
        return replace(self, policy=policy, problem=replace(self.problem, **parts))

    @cached_property
    def digest(self) -> str:
        return digest(self.describe())

    @property
    def data(self) -> list[Data]:
        return [part.data for part in (self.problem.distribution, self.problem.graph) if part.data]

    @property
    def readings(self) -> list[str]:
        """What was read from the user's data files for it, a sentence for each."""
        parts = self.problem.distribution, self.problem.graph
        return [
            f"{part.file.name}: {part.summary}." for part in parts if part.file and part.summary
        ]

    def seed(self, number: int, repeat: int = 0) -> Seed:
        return Seed(self.master_seed, number, repeat)

    def describe(self) -> dict[str, Any]:
        """All that decides the numbers of a run but its seed and the engine, as JSON."""
        policy = {"algorithm": self.policy.describe(), "algorithm_digest": self.policy.digest}
        return self.problem.describe() | policy | {"master_seed": self.master_seed}

    @classmethod
    def described(cls, description: Mapping[str, Any], seeds: int, results: Path) -> "Cell":
        """The inverse of `describe`."""
        policy = description["algorithm"] | {"digest": description["algorithm_digest"]}
        kind = OwnProblem if "problem_digest" in description else Problem
        problem = kind.described(description, results)
        return cls(Policy.described(policy, results), problem, description["master_seed"], seeds)
