"""The arm with the highest confidence bound, found without looking at most arms.

An arm that loses is given a *ceiling*: a number between its index and the winner's. The ceiling
expires at the first observation that could lift the index above it. Until then the arm's rewards
need not be drawn.
"""

import math

import numpy as np

from graphbandits.compiling.decorators import hot, inlined, routine
from graphbandits.engine.countdowns import expire_after
from graphbandits.engine.rewards import reward_envelope, settle
from graphbandits.engine.state import Bandit, neighbour, span
from graphbandits.engine.tree import (
    NOBODY,
    Tree,
    beats,
    begin_search,
    clear,
    end_search,
    only_open,
    open_contenders,
    reopen,
    room_below,
    set_ceiling,
)

EVERY_ARM, SHORTLIST = -1, -2  # what a question may cover, other than a position's neighbours

# How far from a loser's index towards the winner's its ceiling is put. Every share below 1 gives
# exact results, so these only set the speed. A high ceiling lasts for more observations, but the
# arm must be looked at again as soon as the best index falls to it. The best upper bound falls as
# widths shrink, so its rivals' ceilings stay low. The best lower bound rises, so theirs go high.
_UPPER_SHARE, _LOWER_SHARE = 0.3, 0.9


@inlined
def index(bandit: Bandit, position: int, c: float, sign: float) -> float:
    """mean + sign * sqrt(c/n), where an unobserved arm has an infinite width."""
    settle(bandit, position)
    n = bandit.arms[position].drawn
    return bandit.arms[position].total / n + sign * math.sqrt(c / n) if n else sign * np.inf


@routine
def highest(bandit: Bandit, c: float, sign: float, among: int) -> int:
    """The position with the highest index, or -1 if the question covers no arm."""
    tree = bandit.shortlist if among == SHORTLIST else bandit.upper if sign > 0 else bandit.lower
    if c != tree.c:  # ceilings pay only while c stays the same
        tree.c, tree.in_use = c, False
        return _scan(bandit, c, sign, among)
    if is_worth_scanning(bandit) or (among >= 0 and not bandit.sliced):
        return _scan(bandit, c, sign, among)
    if not tree.in_use:
        fill_tree(bandit, tree, among == SHORTLIST)

    start, stop = 0, len(bandit.arms)
    if among >= 0:
        start, stop = bandit.starts[among], bandit.stops[among]
    leader = only_open(tree, start, stop)
    if leader >= 0 and _is_clearly_above(bandit, leader, c, sign, tree.rival_ceiling):
        return leader
    begin_search(tree, start, stop)
    winner, best, best_label, place = -1, -np.inf, NOBODY, 0
    while place < tree.open_count or open_contenders(tree, best, best_label):
        position = tree.open[place]
        value = tree.values[place] = index(bandit, position, c, sign)
        if beats(value, bandit.arms[position].label, best, best_label):
            winner, best, best_label = position, value, bandit.arms[position].label
        place += 1
    for place in range(tree.open_count):
        position, value = tree.open[place], tree.values[place]
        if position != winner:
            ceiling, patience = temporary_ceiling(bandit, position, value, best, c, sign)
            set_ceiling(tree, position, ceiling, bandit.arms[position].label)
            expire_after(bandit, tree, position, patience)
    end_search(tree, winner)
    return winner


@inlined
def is_worth_scanning(bandit: Bandit) -> bool:
    """Whether so many ceilings would end in each round that it is quicker to look at every arm."""
    return bandit.may_leap and bandit.is_dense


@inlined
def _is_clearly_above(bandit: Bandit, position: int, c: float, sign: float, limit: float) -> bool:
    """Whether an index is above a limit, by more than rounding. It spares a root and a division."""
    settle(bandit, position)
    n = bandit.arms[position].drawn
    lead = bandit.arms[position].total - n * (limit + 1e-12 * (1 + min(abs(limit), 1e300)))
    if sign > 0:
        return bool(lead > 0 or lead * lead * (1 + 1e-12) < c * n)
    return bool(lead > 0 and lead * lead > c * n * (1 + 1e-12))


@routine
def _scan(bandit: Bandit, c: float, sign: float, among: int) -> int:
    winner, best, best_label = -1, -np.inf, NOBODY
    start, stop = span(bandit, among) if among >= 0 else (0, bandit.arrived)
    for entry in range(start, stop):
        position = neighbour(bandit, entry) if among >= 0 else bandit.positions[entry]
        label = bandit.arms[position].label
        if label < bandit.arrived and (among != SHORTLIST or bandit.arms[position].shortlisted):
            value = index(bandit, position, c, sign)
            if beats(value, label, best, best_label):
                winner, best, best_label = position, value, label
    return winner


@hot
def fill_tree(bandit: Bandit, tree: Tree, shortlisted_only: bool) -> None:
    """Put the arrived arms into a tree, with no ceilings yet."""
    clear(tree)
    for position in range(len(bandit.arms)):
        wanted = bandit.arms[position].shortlisted or not shortlisted_only
        if wanted and bandit.arms[position].label < bandit.arrived:
            reopen(tree, position)


@inlined
def temporary_ceiling(
    bandit: Bandit, position: int, value: float, best: float, c: float, sign: float
) -> tuple[float, float]:
    """A ceiling on an arm's index, which is now `value`, and the observations for which it holds.

    Say that the arm has n rewards with the sum S, and that its next k rewards add up to at most
    head_start + rate·k. After y² = n + k observations in all, its index is then at most

        (S + head_start + rate·(y² - n))/y² + sign·√c/y  =  rate - deficit/y² + linear/y,

    with deficit = rate·n - S - head_start and linear = sign·√c. Multiplied by y², that is within
    the limit exactly when

        q(y) = quadratic·y² + linear·y - deficit ≤ 0,  with quadratic = rate - limit.

    The head start is less than (limit - value)·n, so q(√n) < 0. The ceiling therefore holds up to
    the first root of q above √n. If q opens upwards there is always one. Otherwise there is one
    only if q has real roots and is still rising at √n; if not, the ceiling holds for ever. In both
    cases that root is (√discriminant - linear)/(2·quadratic).

    With rewards in [0, 1] and sign = 1, the worst case falls for ever once 4·deficit² < c·n. Then
    the index is its own ceiling.
    """
    n = bandit.arms[position].drawn
    losses = n - bandit.arms[position].total
    if bandit.unit_rewards and sign > 0 and 4 * losses * losses < c * n:
        ceiling = value * (1 + 1e-12) if losses else value  # a mean of 1 suffers no rounding
        if ceiling < best or not losses:
            return ceiling, np.inf
    ceiling = value + (_UPPER_SHARE if sign > 0 else _LOWER_SHARE) * room_below(best, value)
    limit = ceiling - 1e-12 * (1 + abs(value) + abs(ceiling))  # leaves room for rounding
    if not value < limit or bandit.may_leap:
        return value, 0.0

    head_start, rate = reward_envelope(bandit, position, (limit - value) * n)
    quadratic, linear = rate - limit, sign * math.sqrt(c)
    deficit = rate * n - bandit.arms[position].total - head_start
    discriminant = linear * linear + 4 * quadratic * deficit
    if quadratic > 0 or (discriminant >= 0 and 2 * quadratic * math.sqrt(n) + linear > 0):
        root = math.sqrt(max(discriminant, 0.0))
        # Two forms of the same root. Each avoids subtracting numbers that are nearly equal.
        y = 2 * deficit / (linear + root) if linear > 0 else (root - linear) / (2 * quadratic)
        return ceiling, max(y * y - n, 0.0)
    return ceiling, np.inf
