"""The *verbs*: the functions through which an algorithm acts, and learns all that it can know.

Each takes the run's `bandit` first. Arms are numbered 0, 1, ... and ties go to the lowest number.
"""

import numpy as np

from graphbandits.common.arrays import Ints
from graphbandits.compiling.decorators import hot, inlined, unchecked
from graphbandits.engine.confidence import EVERY_ARM, SHORTLIST, highest
from graphbandits.engine.rewards import settle
from graphbandits.engine.rounds import play
from graphbandits.engine.state import Bandit, neighbour, observations
from graphbandits.engine.thompson import highest_sample
from graphbandits.engine.tree import reopen

Arm = int | np.integer


class VerbError(Exception):
    """A verb was misused. Compiled code cannot format text, so the runner fills in the braces."""


@inlined
def _position(bandit: Bandit, arm: Arm) -> int:
    if not 0 <= arm < bandit.arrived:
        bandit.culprit = float(arm)
        if 0 <= arm < len(bandit.arms):
            raise VerbError("arm {culprit} has not arrived yet: only arms 0 to {last} have")
        raise VerbError("there is no arm {culprit}: the arms are 0 to {last}")
    return int(bandit.positions[arm])


@hot
def _highest(bandit: Bandit, c: float, sign: float, among: int) -> int:
    if not 0 <= c < np.inf:
        bandit.culprit = c
        raise VerbError("c is {culprit}, but the width sqrt(c/n) needs a finite c of 0 or more")
    winner = highest(bandit, float(c), sign, np.int64(among))  # type: ignore[arg-type]
    if winner < 0:
        raise VerbError("the shortlist is empty: call shortlist(bandit, arm) first")
    return np.int64(bandit.arms[winner].label)  # type: ignore[return-value]


@hot
def horizon(bandit: Bandit) -> int:
    """The number of rounds in the run. The algorithm must pull exactly this many times."""
    return bandit.horizon


@hot
def rounds_left(bandit: Bandit) -> int:
    """The number of pulls still to make."""
    return bandit.horizon - bandit.played


@hot
def arms(bandit: Bandit) -> int:
    """The number of arms that can be pulled now. When ballooning, it grows after each pull."""
    return bandit.arrived


@hot
def total_arms(bandit: Bandit) -> int:
    """The number of arms that there will be in the last round."""
    return len(bandit.arms)


@hot
def ballooning(bandit: Bandit) -> bool:
    """Whether a new arm arrives before each round."""
    return bandit.ballooning


@hot
def pull(bandit: Bandit, arm: Arm) -> float:
    """Play one round: observe the arm and its neighbours, and return the arm's reward."""
    if bandit.played == bandit.horizon:
        raise VerbError("too many pulls: stop when rounds_left(bandit) is 0")
    return play(bandit, _position(bandit, arm))


@inlined
def count(bandit: Bandit, arm: Arm) -> int:
    """How often the arm has been observed, by its own pulls and its neighbours'."""
    return observations(bandit, _position(bandit, arm))


@inlined
def mean(bandit: Bandit, arm: Arm) -> float:
    """The average of the arm's observed rewards, or 0 before the first."""
    position = _position(bandit, arm)
    settle(bandit, position)
    return float(bandit.arms[position].total / max(bandit.arms[position].drawn, 1))


@hot
def successes(bandit: Bandit, arm: Arm) -> int:
    """The arm's successes, with one Bernoulli trial for each observed reward in [0, 1]."""
    if not bandit.unit_rewards:
        raise VerbError("only rewards in [0, 1] have successes: use mean and count")
    position = _position(bandit, arm)
    settle(bandit, position)
    return int(bandit.arms[position].successes)


@unchecked
def neighbours(bandit: Bandit, arm: Arm) -> Ints:
    """The arms that a pull of this one observes, itself included, in ascending order."""
    position = _position(bandit, arm)
    found, size = np.empty(bandit.stops[position] - bandit.starts[position], np.int64), 0
    for entry in range(bandit.starts[position], bandit.stops[position]):
        label = bandit.arms[neighbour(bandit, entry)].label
        if label < bandit.arrived:
            found[size] = label
            size += 1
    found[:size].sort()
    return found[:size]


@hot
def adjacent(bandit: Bandit, arm: Arm, other: Arm) -> bool:
    """Whether a pull of one arm observes the other. An arm is adjacent to itself."""
    position, wanted = _position(bandit, arm), _position(bandit, other)
    start, stop = bandit.starts[position], bandit.stops[position]
    if bandit.sliced:
        return bool(start <= wanted < stop)
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (middle, stop) if bandit.edges[middle] <= wanted else (start, middle)
    return bool(bandit.edges[start] == wanted)


@hot
def highest_upper(bandit: Bandit, c: float, near: Arm | None = None) -> int:
    """The arm with the highest mean + sqrt(c/n), of all arms or of the neighbours of `near`."""
    return _highest(bandit, c, 1.0, EVERY_ARM if near is None else _position(bandit, near))


@hot
def highest_lower(bandit: Bandit, c: float, near: Arm | None = None) -> int:
    """Likewise for mean - sqrt(c/n). With c = 0 it is the best mean among the observed arms."""
    return _highest(bandit, c, -1.0, EVERY_ARM if near is None else _position(bandit, near))


@hot
def shortlist(bandit: Bandit, arm: Arm) -> None:
    """Add the arm to the set that `highest_shortlisted` chooses from."""
    position = _position(bandit, arm)
    bandit.arms[position].shortlisted = True
    reopen(bandit.shortlist, position)


@hot
def highest_shortlisted(bandit: Bandit, c: float) -> int:
    """The shortlisted arm with the highest mean + sqrt(c/n)."""
    return _highest(bandit, c, 1.0, SHORTLIST)


@hot
def highest_draw(bandit: Bandit) -> int:
    """The arm with the highest draw from Beta(successes + 1, failures + 1).

    With Gaussian rewards the posterior is N(mean, σ²/n), and unobserved arms come first.
    """
    if bandit.sigma == np.inf:
        raise VerbError("highest_draw has no posterior for rewards that are not subgaussian")
    return np.int64(bandit.arms[highest_sample(bandit)].label)  # type: ignore[return-value]


@unchecked
def random_stream(bandit: Bandit) -> np.random.Generator:
    """The algorithm's own NumPy generator, seeded for this run and independent of the rewards."""
    return bandit.algorithm_stream


@unchecked  # called from Python, a `hot` function would never release the bandit
def progress(bandit: Bandit) -> tuple[int, int, float]:
    """For the runner: rounds played, arms arrived, and the argument that a verb last refused."""
    return bandit.played, bandit.arrived, bandit.culprit


@unchecked
def withdraw_arms(bandit: Bandit) -> None:
    """For the runner: make the next verb that takes an arm fail, which ends an abandoned run."""
    bandit.arrived = 0
