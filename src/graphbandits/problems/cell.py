"""A cell is one point of an experiment's grid: one policy on one problem, run for many seeds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

from graphbandits.common.digests import digest
from graphbandits.problems.instance import Seed
from graphbandits.problems.parts import Data, Part
from graphbandits.problems.problem import Problem

KEYS = ["setting", "algorithm", "epsilon", "distribution", "rewards", "graph", "arms", "horizon"]
SIDE_OBSERVATIONS = (
    "side_observations"  # the parameter that any algorithm takes, and none is handed
)


def own_parameters(parameters: Mapping[str, Any]) -> dict[str, Any]:
    """Those that the algorithm is handed."""
    return {name: value for name, value in parameters.items() if name != SIDE_OBSERVATIONS}


@dataclass(frozen=True, eq=False)
class Policy(Part):
    """An algorithm with values for its parameters. Only a user's own has a `source`."""

    defaults: ClassVar[Mapping[str, Any]] = {SIDE_OBSERVATIONS: True}

    algorithm: str = ""  # the name that its file gives it, with - for _ unless it is a class
    digest: str = ""  # of its code
    loaded: Any = None  # a user's algorithm itself, unless this was read from stored results
    declared: tuple[str, ...] = ()  # what it reads where Python cannot see, from its folder
    depends_on: tuple[str, ...] = ()  # the same as results store it, with no outside folder's name

    def is_built_in(self, *algorithms: str) -> bool:
        """Whether it is one of these built-in algorithms."""
        return not self.source and self.algorithm in algorithms

    @property
    def sees_neighbours(self) -> bool:
        return bool(self.value_of(SIDE_OBSERVATIONS))

    def parameter_caption(self, key: str) -> str:
        if key == SIDE_OBSERVATIONS:
            return "" if self.sees_neighbours else "no side observations"
        return super().parameter_caption(key)

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.algorithm

    def axis_title(self, parameter: str) -> str:
        return f"{super().axis_title(parameter)} (algorithm)"

    def describe(self) -> dict[str, Any]:
        declared = {"depends_on": list(self.depends_on)} if self.depends_on else {}
        return super().describe() | declared

    @cached_property
    def _identity(self) -> str:
        return digest(self.describe(), self.digest)

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> Self:
        return cls(
            description["name"],
            description["parameters"],
            description["source"],
            algorithm=description["kind"],
            digest=description["digest"],
            depends_on=tuple(description.get("depends_on", ())),
        )


@dataclass(frozen=True)
class Cell:
    policy: Policy
    problem: Problem
    master_seed: int
    seeds: int = field(compare=False)  # the runs are numbered 0 to seeds - 1

    @cached_property
    def keys(self) -> dict[str, Any]:
        """The values that name its rows in every table."""
        problem, names = self.problem, {key: part.full_name for key, part in self.parts.items()}
        numbers = {"epsilon": problem.epsilon, "arms": problem.arms, "horizon": problem.horizon}
        values = names | numbers | {"distribution": problem.distribution.name}
        return {key: values[key] for key in KEYS}

    @property
    def parts(self) -> dict[str, Part]:
        """By key."""
        keys = "setting", "distribution", "rewards", "graph"
        return {"algorithm": self.policy} | {key: getattr(self.problem, key) for key in keys}

    def with_labels(self, labels: Mapping[str, Any]) -> "Cell":
        """`labels` has the label and the unshown parameters for some of its parts."""
        parts: dict[str, Any] = {
            key: replace(self.parts[key], label=label, unshown=tuple(unshown))
            for key, (label, unshown) in labels.items()
        }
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
        return [f"{part.file.name}: {part.summary}." for part in parts if part.file]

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
        problem = Problem.described(description, results)
        return cls(Policy.described(policy, results), problem, description["master_seed"], seeds)
