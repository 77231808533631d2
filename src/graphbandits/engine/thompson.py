"""The arm with the highest posterior draw, exact in distribution, without drawing for most arms.

Here a ceiling is a value that the arm's draw passes with probability at most `rare`. Arms whose
ceiling is above the best draw so far are sampled. Of the others, a random share `rare` is picked:
these are the arms whose draw falls in the top `rare` of its distribution, the only ones that can
still win.
"""

import math

import numpy as np

from graphbandits.compiling.decorators import hot, routine
from graphbandits.engine import draws
from graphbandits.engine.confidence import fill_tree, index, temporary_ceiling
from graphbandits.engine.countdowns import expire_after
from graphbandits.engine.rewards import settle
from graphbandits.engine.state import FAR_OFF, Bandit
from graphbandits.engine.tree import (
    NOBODY,
    beats,
    begin_search,
    end_search,
    open_contenders,
    set_ceiling,
)

_PERIOD, _MOST_RARE = 256, 1 / 16  # the questions between two choices of `rare`, and its limit


@routine
def highest_sample(bandit: Bandit) -> int:
    tree, stream = bandit.posterior, bandit.posterior_stream
    if bandit.questions % _PERIOD == 0:
        _choose_rare(bandit)
    rare = bandit.rare
    surprise = -math.log(rare)
    bandit.questions += 1

    begin_search(tree, 0, len(bandit.arms))
    winner, best, best_label, place = -1, -np.inf, NOBODY, 0
    while place < tree.open_count or open_contenders(tree, best, best_label):
        position = tree.open[place]
        value = _sample(bandit, position)
        bandit.samples += tree.values[place] < np.inf  # its ceiling was too high to spare it
        if beats(value, bandit.arms[position].label, best, best_label):
            winner, best, best_label = position, value, bandit.arms[position].label
        place += 1

    spacing = -1 / math.log1p(-rare)  # the gaps between picks are geometric
    pick = int(spacing * draws.exponential(stream))
    while pick < bandit.arrived:
        position = bandit.positions[pick]
        pick += 1 + int(spacing * draws.exponential(stream))
        if bandit.sampled[position] != bandit.questions and best < np.inf:
            settle(bandit, position)
            chance = rare * draws.uniform(stream)
            if (
                _may_pass(bandit, position, best, chance)
                and chance < _tail(bandit, position, best)[0]
            ):
                winner, best = position, _quantile(bandit, position, chance, best)
    for place in range(tree.open_count):
        position = tree.open[place]
        if position != winner:
            ceiling = tree.values[place]
            # A ceiling that still holds is seldom worth lowering: that costs more than a sample.
            if ceiling == np.inf or bandit.questions % 16 == 0:
                ceiling, patience = _ceiling(bandit, position, best, surprise)
                expire_after(bandit, tree, position, patience)
            set_ceiling(tree, position, ceiling, bandit.arms[position].label)
    end_search(tree, winner)
    return winner


@routine
def _choose_rare(bandit: Bandit) -> None:
    """Balance the arms that are sampled against those that are picked. This only sets the speed."""
    least = min(_MOST_RARE, 4 / len(bandit.arms))
    sampled, picked = bandit.samples / _PERIOD, bandit.rare * bandit.arrived
    bandit.samples = 0
    if not bandit.posterior.in_use:
        bandit.rare = least
        fill_tree(bandit, bandit.posterior, False)
    elif sampled > picked and sampled > 16:
        bandit.rare = min(2 * bandit.rare, _MOST_RARE)
    elif sampled < picked / 6 and bandit.rare > least and bandit.questions % (16 * _PERIOD) == 0:
        bandit.rare /= 2
        fill_tree(bandit, bandit.posterior, False)  # the ceilings no longer hold


@hot
def _may_pass(bandit: Bandit, position: int, x: float, chance: float) -> bool:
    """Whether P(draw > x) may exceed `chance`, by two bounds that are quick to compute.

    That event is more than n - wins successes in n + 1 trials, each with the chance 1 - x.
    """
    if not bandit.unit_rewards:
        return True
    n, wins = bandit.arms[position].drawn, bandit.arms[position].successes
    expected, above = (n + 1) * (1 - x), x - wins / (n + 1)
    if (expected * expected / 2 if wins < n else expected) < chance:  # by the union bound
        return False
    return bool(above <= 0 or math.exp(-2 * (n + 1) * above * above) >= chance)  # Hoeffding's


@hot
def _sample(bandit: Bandit, position: int) -> float:
    settle(bandit, position)
    bandit.sampled[position] = bandit.questions
    n, wins = bandit.arms[position].drawn, bandit.arms[position].successes
    stream = bandit.posterior_stream
    if bandit.unit_rewards:
        return draws.beta(stream, wins + 1.0, n - wins + 1.0)
    if n == 0:
        return np.inf
    noise = bandit.sigma * draws.normal(stream) / math.sqrt(n)
    return float(bandit.arms[position].total / n + noise)


@hot
def _ceiling(bandit: Bandit, position: int, best: float, surprise: float) -> tuple[float, float]:
    """A value that the draw passes with chance at most exp(-surprise), and how long that holds."""
    if not bandit.unit_rewards:
        c = 2 * bandit.sigma**2 * surprise
        return temporary_ceiling(bandit, position, index(bandit, position, c, 1.0), best, c, 1.0)
    n, wins = bandit.arms[position].drawn, bandit.arms[position].successes
    ceiling = _chernoff(wins, n, surprise)
    # The worst case is that every further observation is a success.
    patience = int(min(max(best - ceiling, 0.0) / (1 - ceiling + 1e-9) * n / 2, n, FAR_OFF))
    return _chernoff(wins + patience, n + patience, surprise) if patience else ceiling, patience


@hot
def _chernoff(wins: int, n: int, surprise: float) -> float:
    """An x with P(draw > x) ≤ exp(-surprise).

    That event is Binomial(n + 1, x) ≤ wins, so (n + 1)·kl(p, x) ≥ surprise will do. The left side
    is convex in u = -ln(1 - x), so each step of Newton's method ends on the safe side.
    """
    p, losses = wins / (n + 1), n + 1 - wins
    origin = -math.log1p(-p)
    u = origin + surprise / losses + math.sqrt(2 * surprise * p / losses)
    if wins:
        x = -math.expm1(-u)
        excess = losses * (u - origin) + wins * math.log(p / x) - surprise
        u -= excess / (losses - wins * (1 - x) / x)
    return -math.expm1(-u)


@hot
def _tail(bandit: Bandit, position: int, x: float) -> tuple[float, float]:
    """P(draw > x) and the density at x, for x above the posterior's centre."""
    n, wins = bandit.arms[position].drawn, bandit.arms[position].successes
    if not bandit.unit_rewards:
        scale = math.sqrt(n / 2) / bandit.sigma
        z = (x - bandit.arms[position].total / n) * scale
        return math.erfc(z) / 2, scale * math.exp(-z * z) / math.sqrt(math.pi)
    if x >= 1:
        return 0.0, 0.0
    choose = math.lgamma(n + 2.0) - math.lgamma(wins + 1.0) - math.lgamma(n + 2.0 - wins)
    total = term = math.exp(choose + wins * math.log(x) + (n + 1 - wins) * math.log1p(-x))
    density = term * (n + 1 - wins) / (1 - x)
    while term > 1e-17 * total:
        term *= wins * (1 - x) / ((n + 2 - wins) * x)
        total += term
        wins -= 1
    return total, density


@routine
def _quantile(bandit: Bandit, position: int, chance: float, low: float) -> float:
    """The x above `low` with P(draw > x) = chance.

    It takes Newton's steps on the logarithm of that, and bisects where one would leave the range.
    """
    x, high = low, 1.0 if bandit.unit_rewards else low + 40 * bandit.sigma
    for _ in range(100):
        tail, density = _tail(bandit, position, x)
        low, high = (x, high) if tail > chance else (low, x)
        step = math.log(tail / chance) * tail / density
        if abs(step) < 1e-13 * (1 + abs(x)):
            break
        x = x + step if low < x + step < high else (low + high) / 2
    return x
