"""The *verbs*: the functions through which an algorithm acts, and learns all that it can know.

Each takes the run's `bandit` first. Arms are numbered 0, 1, ... and ties go to the lowest number.
"""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import hot, inlined, unchecked
from graphbandits.engine.confidence import EVERY_ARM, SHORTLIST, highest
from graphbandits.engine.countdowns import observations
from graphbandits.engine.edges import observed_at, observed_places
from graphbandits.engine.moving import highest_moving
from graphbandits.engine.rewards import last_reward, settle
from graphbandits.engine.rounds import play
from graphbandits.engine.sorting import ascending
from graphbandits.engine.state import Arm, Bandit, VerbError, arms_by, position_of
from graphbandits.engine.thompson import highest_sample
from graphbandits.engine.tree import reopen
from graphbandits.engine.twins import note_change


@inlined
def _highest(bandit: Bandit, c: float, sign: float, among: int) -> int:
    _check_c(bandit, c)
    winner = highest(bandit, float(c), sign, among)
    if winner < 0:
        raise VerbError("the shortlist is empty: call shortlist(bandit, arm) first")
    return _label(bandit, winner)


@inlined
def _check_c(bandit: Bandit, c: float) -> None:
    if not 0 <= c < np.inf:
        bandit.culprit = c
        raise VerbError("c is {culprit}, but the width sqrt(c/n) needs a finite c of 0 or more")


@inlined
def _label(bandit: Bandit, position: int) -> int:
    return np.int64(bandit.arms[position].label)  # type: ignore[return-value]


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
    """The number of arms that can be pulled now. With ballooning arms, a pull may raise it."""
    return bandit.arrived


@hot
def total_arms(bandit: Bandit) -> int:
    """The number of arms that there will be in the last round."""
    return len(bandit.arms)


@hot
def ballooning(bandit: Bandit) -> bool:
    """Whether arms arrive as the rounds go by."""
    return bandit.ballooning


@inlined
def pull(bandit: Bandit, arm: Arm) -> float:
    """Play one round: observe the arm and its neighbours, and return the arm's reward."""
    if bandit.played >= bandit.horizon:
        raise VerbError("too many pulls: stop when rounds_left(bandit) is 0")
    return play(bandit, position_of(bandit, arm))


@unchecked
def pull_and_observe(bandit: Bandit, arm: Arm) -> tuple[Ints, Floats]:
    """Play one round, and return the observed arms in ascending order, and their rewards."""
    own = pull(bandit, arm)
    observed = last_observed(bandit)
    rewards = np.empty(len(observed))
    for place, other in enumerate(observed):
        rewards[place] = own if other == arm else last_reward(bandit, bandit.positions[other])
    return observed, rewards


@unchecked
def last_observed(bandit: Bandit) -> Ints:
    """The arms that the last pull observed, in ascending order. There are none before the first."""
    places, present = observed_places(bandit), arms_by(bandit, bandit.played)
    found, size = np.empty(len(places), np.int64), 0
    for place in places:
        label = bandit.arms[observed_at(bandit, place)].label
        if label < present and bandit.played:
            found[size] = label
            size += 1
    return ascending(found[:size], present)


@inlined
def count(bandit: Bandit, arm: Arm) -> int:
    """How often the arm has been observed, by its own pulls and its neighbours'."""
    return observations(bandit, position_of(bandit, arm))


@inlined
def mean(bandit: Bandit, arm: Arm) -> float:
    """The average of the arm's observed rewards, or 0 before the first."""
    position = position_of(bandit, arm)
    settle(bandit, position)
    return float(bandit.arms[position].total / max(bandit.arms[position].drawn, 1))


@hot
def successes(bandit: Bandit, arm: Arm) -> int:
    """The arm's successes, with one Bernoulli trial for each observed reward in [0, 1]."""
    if not bandit.unit_rewards:
        raise VerbError("only rewards in [0, 1] have successes: use mean and count")
    position = position_of(bandit, arm)
    settle(bandit, position)
    return int(bandit.arms[position].successes)


@inlined
def highest_upper(bandit: Bandit, c: float, near: Arm | None = None) -> int:
    """The arm with the highest mean + sqrt(c/n), of all arms or of the neighbours of `near`."""
    if near is not None:
        return _highest(bandit, c, 1.0, position_of(bandit, near))
    has_grown = c >= bandit.moving.c if bandit.moving.in_use else c > bandit.upper.c
    if has_grown and c < np.inf and not bandit.widened:
        return _label(bandit, highest_moving(bandit, c + 0.0))
    return _highest(bandit, c, 1.0, EVERY_ARM)


@hot
def widen(bandit: Bandit, arm: Arm, extra: float) -> None:
    """Set the number that `highest_widened` adds to c for this arm. At first it is 0."""
    position = position_of(bandit, arm)
    _check_c(bandit, extra)
    bandit.extra_c[position], bandit.widened = extra, True
    note_change(bandit, position)


@hot
def highest_widened(bandit: Bandit, c: float) -> int:
    """The arm with the highest mean + sqrt((c + extra)/n). It is quick unless c falls."""
    _check_c(bandit, c)
    return _label(bandit, highest_moving(bandit, c + 0.0))


@hot
def highest_lower(bandit: Bandit, c: float, near: Arm | None = None) -> int:
    """Likewise for mean - sqrt(c/n). With c = 0 it is the best mean among the observed arms."""
    return _highest(bandit, c, -1.0, EVERY_ARM if near is None else position_of(bandit, near))


@hot
def shortlist(bandit: Bandit, arm: Arm) -> None:
    """Add the arm to the set that `highest_shortlisted` chooses from."""
    position = position_of(bandit, arm)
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
    return _label(bandit, highest_sample(bandit))


@unchecked
def random_stream(bandit: Bandit) -> np.random.Generator:
    """The algorithm's own NumPy generator, seeded for this run and independent of the rewards."""
    return bandit.algorithm_stream


@hot
def progress(bandit: Bandit) -> tuple[int, int, float]:
    """For the runner: rounds played, arms arrived, and the argument that a verb last refused."""
    return bandit.played, bandit.arrived, bandit.culprit


@hot
def abandon(bandit: Bandit) -> None:
    """For the runner: make the next pull fail, which ends the run."""
    bandit.horizon = 0
