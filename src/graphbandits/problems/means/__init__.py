"""Distributions, which give the arms their means: by drawing them from a law, or from a list."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.discovery import kinds_in
from graphbandits.common.values import mapping, one_of
from graphbandits.errors import UserError
from graphbandits.problems.adjacency import similarity
from graphbandits.problems.parts import Part
from graphbandits.problems.rewards import RewardModel

if TYPE_CHECKING:
    from graphbandits.inputs.means import Means


@dataclass(frozen=True, eq=False)
class Distribution(Part):
    key: ClassVar[str | None] = None  # the key that chooses it in a config, if its name does not
    usual_rewards: ClassVar[str] = "bernoulli"

    @classmethod
    def parse(cls, entry: dict[str, Any], folder: Path) -> "Distribution":
        """From a config's entry, whose paths start from `folder`."""
        mapping(entry, ["name", "rewards"])
        return cls(cls.kind)

    def draw(self, arms: int, stream: np.random.Generator) -> Floats:
        raise NotImplementedError

    @property
    def title(self) -> str:
        return super().title if self.name.lower().endswith("means") else f"{super().title} means"

    @property
    def stated(self) -> dict[str, Any]:
        """Its name stands for its parameters."""
        return {}

    def describe(self) -> dict[str, Any]:
        return super().describe() | {"parameters": dict(self.parameters)}

    @property
    def span(self) -> tuple[float, float]:
        """The lowest and the highest mean that there can be."""
        raise NotImplementedError

    def widest_gap(self, arms: int) -> float:
        """The largest difference between two means, but for a chance of one in a million."""
        low, high = self.span
        if not np.isfinite(high - low):
            low, high = self.law.ppf(5e-7 / arms), self.law.isf(5e-7 / arms)
        return float(high - low)

    @property
    def size(self) -> int | None:
        """The number of arms, if the distribution sets it."""
        return None

    @property
    def law(self) -> Any:
        """The SciPy law from which the means are drawn independently, or None."""
        return None

    @property
    def is_drawn(self) -> bool:
        return isinstance(self, Law)

    @property
    def table(self) -> "Means | None":
        """The table that the means were read from, by whose ids a graph's nodes may join them."""
        return None

    def closeness(self, epsilon: float, arms: int) -> float:
        """The probability that two of the means differ by less than ε."""
        means = self.draw(arms, np.random.default_rng(0))
        return float((similarity(means, epsilon).degrees() - 1).sum() / max(arms * (arms - 1), 1))

    def printed_closeness(self, epsilon: float, arms: int) -> float:
        """The same, as equation 12 of Qi, Fei and Zhu prints it."""
        return self.closeness(epsilon, arms)

    def check_rewards(self, rewards: RewardModel) -> None:
        (low, high), (least, most) = self.span, rewards.support
        if not least <= low <= high <= most:
            raise UserError(
                f"{rewards.kind} rewards need means in [{least:g}, {most:g}], but those of "
                f"'{self.name}' run from {low:g} to {high:g}. Set `rewards: gaussian`, or change "
                "the means."
            )
        if rewards.interior_means and not self.is_drawn and (low == least or high == most):
            raise UserError(
                f"{rewards.kind} rewards need means strictly inside ({least:g}, {most:g}), but "
                f"'{self.name}' has one at an end. Set `rewards: bernoulli`, or change the means."
            )


class Law(Distribution):
    """Means drawn independently from a continuous law. A subclass need only name it in SciPy."""

    scipy: ClassVar[tuple[str, dict[str, float]]]  # its name in `scipy.stats`, and its parameters

    @cached_property
    def law(self) -> Any:
        from scipy import stats

        name, parameters = self.scipy
        return getattr(stats, name)(**parameters)

    @property
    def span(self) -> tuple[float, float]:
        return self.law.support()

    def draw(self, arms: int, stream: np.random.Generator) -> Floats:
        return np.asarray(self.law.rvs(arms, random_state=stream), float)

    def closeness(self, epsilon: float, arms: int) -> float:
        x = self.law.ppf((np.arange(2**14) + 0.5) / 2**14)
        return float(np.mean(self.law.cdf(x + epsilon) - self.law.cdf(x - epsilon)))


def distribution_kinds() -> dict[str, type[Distribution]]:
    return kinds_in(__name__, Distribution)


def parse_distribution(entry: dict[str, Any], folder: Path) -> Distribution:
    """From an entry of `distributions:`."""
    by_key = {kind.key: kind for kind in distribution_kinds().values() if kind.key}
    by_name = {name: kind for name, kind in distribution_kinds().items() if not kind.key}
    for typed in entry:
        if kind := by_key.get(str(typed).lower()):
            return kind.parse(entry, folder)
    name = mapping(entry, ["name", "rewards", *by_key]).get("name")
    return by_name[one_of(name, by_name, "distribution")].parse(entry, folder)
