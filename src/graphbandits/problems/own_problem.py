"""A problem whose instances come from a user's function, which `authoring/problem.py` calls."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from graphbandits.common.arrays import Floats
from graphbandits.common.limits import check_size
from graphbandits.errors import UserError
from graphbandits.problems.graphs import GraphModel
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.means import Distribution
from graphbandits.problems.parts import CodePart, Part
from graphbandits.problems.problem import Problem
from graphbandits.problems.rewards import RewardModel
from graphbandits.problems.settings import Setting, parse_setting
from graphbandits.problems.storing import file_name, fingerprint, read_instance, stored_rewards
from graphbandits.problems.traits import BEST_ARM, EACH_ROUND, Traits

_REGRETS = {
    BEST_ARM: "regret against the best single arm",
    EACH_ROUND: "regret against each round's best arm",
}


@dataclass(frozen=True, eq=False)
class Family(CodePart, Distribution):
    """A user's function with values for its parameters. It stands in a distribution's place."""

    is_drawn = True
    # Unlike a distribution's, its parameters can be swept, and so they show in its name.
    stated = Part.stated
    title = Part.title

    own_defaults: Mapping[str, Any] = field(default_factory=dict)  # as its function states them

    @property
    def defaults(self) -> Mapping[str, Any]:  # type: ignore[override]
        return self.own_defaults

    def widest_gap(self, arms: int) -> float:
        return math.inf

    def make_problem(
        self, setting: Setting, epsilon: float | None, arms: int | None, horizon: int, master: int
    ) -> "OwnProblem":
        """Call the function for seed 0, to see what it makes. It may set the number of arms."""
        arms = setting.arms_by(horizon) if setting.ballooning else arms
        check_size("rounds", horizon)
        check_size("arms", arms or 1)
        epsilon = self.loaded.usual_epsilon if epsilon is None else epsilon
        sizes = {"epsilon": epsilon, "arms": arms, "horizon": horizon}
        instance, uses_epsilon = self.loaded.make(self, setting, sizes, Seed(master, 0))
        problem = OwnProblem.like(
            instance, self, sizes if uses_epsilon else sizes | {"epsilon": None}
        )
        return replace(problem, first_fingerprint=fingerprint(instance))

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"defaults": dict(self.defaults)}

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> Self:
        return replace(
            super().described(description, results), own_defaults=description["defaults"]
        )


@dataclass(frozen=True, eq=False)
class _OwnGraph(GraphModel):
    """It fills the key `graph`, and estimates the work from the first instance's edges."""

    kind = "own"

    edges: int = 0

    def caption(self, without: str = "") -> str | None:
        """The problem's name stands for the rest."""
        return None if self.self_loops else "no self-loops"

    def expected_edges(self, problem: Problem) -> float:
        return self.edges


@dataclass(frozen=True, eq=False)
class _OwnRewards(RewardModel):
    """It fills the key `rewards`, and says which regret is meant."""

    kind = "own"
    seconds_per_observation = 1e-8

    def caption(self, without: str = "") -> str | None:
        return _REGRETS.get(self.parameters.get("against", ""))


@dataclass(frozen=True)
class OwnProblem(Problem):
    """Its `traits` are those of seed 0's instance, and other seeds may have others."""

    distribution: Family
    sets_arms: bool  # whether the function was left to choose their number
    first_traits: Traits = field(compare=False)
    first_fingerprint: str = field(default="", compare=False)  # unless this was read from results
    # Once it has been played: each seed's `file_name`, and the folder that holds those, if any.
    played: Sequence[str] = field(default=(), compare=False)
    results: Path | None = field(default=None, compare=False)

    @classmethod
    def like(cls, first: Instance, family: Family, sizes: Mapping[str, Any]) -> "OwnProblem":
        """Make the problem of a first instance. `sizes` is what the function was given for it."""
        arms, sets_arms = len(first.means), sizes["arms"] is None
        edges = max(first.graph.entries - arms, 0) // 2
        return cls.of(
            family, first.setting, {**sizes, "arms": arms}, sets_arms, first.traits, edges
        )

    @classmethod
    def of(
        cls,
        family: Family,
        setting: Setting,
        sizes: Mapping[str, Any],
        sets_arms: bool,
        traits: Traits,
        edges: int,
    ) -> "OwnProblem":
        """`sizes` has `epsilon`, `arms` and `horizon`. The traits and edges are those of seed 0."""
        rewards = _OwnRewards("own", {"against": traits.against} if traits.against else {})
        graph = _OwnGraph("own", edges=edges, self_loops=traits.self_loops)
        epsilon, arms, horizon = sizes["epsilon"], sizes["arms"], sizes["horizon"]
        return cls(setting, family, rewards, graph, epsilon, arms, horizon, sets_arms, traits)

    @property
    def arms_follow(self) -> bool:
        return self.sets_arms or self.ballooning

    @property
    def traits(self) -> Traits:
        return self.first_traits

    def instance(self, seed: Seed) -> Instance:
        is_played = seed.run < len(self.played)
        if is_played and self.results:
            return read_instance(self.results, self.played[seed.run])
        family, arms = self.distribution, None if self.sets_arms else self.arms
        sizes = {"epsilon": self.epsilon, "arms": arms, "horizon": self.horizon}
        instance: Instance = family.loaded.make(family, self.setting, sizes, seed)[0]
        self._check_like_the_first(instance, seed.run)
        if is_played and file_name(instance) != self.played[seed.run]:
            raise UserError(
                f"{family.full_name} no longer gives the instance that seed {seed.run} "
                "played, so something that it reads has changed. Make the runs again."
            )
        return instance

    def _check_like_the_first(self, instance: Instance, number: int) -> None:
        name = self.distribution.full_name
        if len(instance.means) != self.arms:
            raise UserError(
                f"{name} gives {self.arms:,} arms for seed 0, but {len(instance.means):,} for seed "
                f"{number}. Give every seed the same number."
            )
        if instance.against != self.traits.against:
            raise UserError(
                f"{name} counts regret in one way for seed 0 and in another for seed {number}, so "
                "the two cannot be averaged. Give all seeds the same `against`, and means with the "
                "same shape."
            )
        if (
            number == 0
            and self.first_fingerprint
            and fingerprint(instance) != self.first_fingerprint
        ):
            raise UserError(
                f"{name} does not repeat: called again for seed 0, it gives another instance. It "
                "may use an unseeded generator, such as np.random.default_rng(), or a file that "
                "changes. Take random numbers from its argument `rng`, and seed any library "
                "from that."
            )

    def as_played(self, files: Sequence[str], results: Path | None) -> "OwnProblem":
        return replace(self, played=files, results=results)

    def as_on(self, instance: Instance) -> "OwnProblem":
        return replace(self, first_traits=instance.traits)

    @property
    def is_own(self) -> bool:
        return True

    def means(self, seed: Seed) -> Floats:
        return self.instance(seed).means

    def describe(self) -> dict[str, Any]:
        traits = vars(self.traits) | {"rewards": self.traits.rewards.as_entry()}
        return super().describe() | {
            "problem_digest": self.distribution.digest,
            "sets_arms": self.sets_arms,
            "first_instance": {"traits": traits, "edges": self.graph.expected_edges(self)},
        }

    @classmethod
    def described(cls, description: Mapping[str, Any], results: Path) -> "OwnProblem":
        family = description["distribution"] | {"digest": description["problem_digest"]}
        first = description["first_instance"]
        traits = Traits(**first["traits"] | {"rewards": stored_rewards(first["traits"]["rewards"])})
        setting = parse_setting(description["setting"])[0]
        return cls.of(
            Family.described(family, results),
            setting,
            description,
            description["sets_arms"],
            traits,
            first["edges"],
        )
