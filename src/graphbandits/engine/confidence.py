"""The arm with the highest confidence bound, found without looking at most arms.

An arm that loses is given a ceiling between its index and the winner's, and an alarm for the first
observation that could lift it above that ceiling. Until then its rewards need not be drawn.
"""

import math

import numpy as np

from graphbandits.compiling import hot
from graphbandits.engine.rewards import envelope, settle
from graphbandits.engine.rounds import set_alarm
from graphbandits.engine.state import FAR_OFF, Bandit, neighbour
from graphbandits.engine.tree import (
    NOBODY,
    Tree,
    beats,
    begin_search,
    clear,
    crown,
    next_contender,
    reopen,
    set_ceiling,
)

EVERY_ARM, SHORTLIST = -1, -2  # what a question may cover, other than a position's neighbours


@hot
def index(bandit: Bandit, position: int, c: float, sign: float) -> float:
    """mean + sign * sqrt(c/n), where an unobserved arm has an infinite width."""
    settle(bandit, position)
    n = bandit.arms[position].drawn
    return bandit.arms[position].total / n + sign * math.sqrt(c / n) if n else sign * np.inf


@hot
def highest(bandit: Bandit, c: float, sign: float, among: int) -> int:
    """The position with the highest index, or -1 if the question covers no arm."""
    tree = bandit.shortlist if among == SHORTLIST else bandit.upper if sign > 0 else bandit.lower
    if c != tree.c:  # ceilings pay only while c stays the same
        tree.c, tree.in_use = c, False
        return _scan(bandit, c, sign, among)
    if among >= 0 and not bandit.sliced:
        return _scan(bandit, c, sign, among)
    if not tree.in_use:
        plant(bandit, tree, among == SHORTLIST)

    start, stop = 0, len(bandit.arms)
    if among >= 0:
        start, stop = bandit.starts[among], bandit.stops[among]
    winner, best, best_label = -1, -np.inf, NOBODY
    if start <= tree.leader < stop:
        winner, best_label = tree.leader, bandit.arms[tree.leader].label
        best = index(bandit, winner, c, sign)
        if best > tree.bar and start == tree.start and stop == tree.stop:
            return winner

    begin_search(tree, start, stop)
    while True:
        position = next_contender(tree, best, best_label)
        if position < 0:
            break
        value, label = index(bandit, position, c, sign), bandit.arms[position].label
        if beats(value, label, best, best_label):
            winner, best, best_label = position, value, label
        set_ceiling(tree, position, promise(bandit, position, value, best, c, sign), label)
    crown(tree, winner)
    return winner


@hot
def _scan(bandit: Bandit, c: float, sign: float, among: int) -> int:
    winner, best, best_label = -1, -np.inf, NOBODY
    start, stop = (bandit.starts[among], bandit.stops[among]) if among >= 0 else (0, bandit.arrived)
    for entry in range(start, stop):
        position = neighbour(bandit, entry) if among >= 0 else bandit.positions[entry]
        label = bandit.arms[position].label
        if label < bandit.arrived and (among != SHORTLIST or bandit.arms[position].shortlisted):
            value = index(bandit, position, c, sign)
            if beats(value, label, best, best_label):
                winner, best, best_label = position, value, label
    return winner


@hot
def plant(bandit: Bandit, tree: Tree, shortlisted_only: bool) -> None:
    clear(tree)
    for position in range(len(bandit.arms)):
        wanted = bandit.arms[position].shortlisted or not shortlisted_only
        if wanted and bandit.arms[position].label < bandit.arrived:
            reopen(tree, position)


@hot
def promise(
    bandit: Bandit, position: int, value: float, best: float, c: float, sign: float
) -> float:
    """A ceiling on an arm's index, which is now `value`. It holds until the arm's alarm rings."""
    n = bandit.arms[position].drawn
    # The best upper bound tends to fall and the best lower bound to rise: leave room accordingly.
    ceiling = value + (0.2 if sign > 0 else 0.9) * (best - value)
    limit = ceiling - 1e-12 * (1 + abs(value) + abs(best))  # leaves room for rounding
    if not value < limit:  # also when either is infinite
        set_alarm(bandit, position, 0)
        return value

    # After y² observations in all, the index is within the limit if a·y² + w·y - deficit ≤ 0.
    head_start, rate = envelope(bandit, position, (limit - value) * n)
    a, w = rate - limit, sign * math.sqrt(c)
    deficit = rate * n - bandit.arms[position].total - head_start
    discriminant = w * w + 4 * a * deficit
    if a > 0 or (discriminant >= 0 and 2 * a * math.sqrt(n) + w > 0):
        root = math.sqrt(max(discriminant, 0.0))
        y = 2 * deficit / (w + root) if w > 0 else (root - w) / (2 * a)
        set_alarm(bandit, position, int(min(max(y * y - n, 0.0), FAR_OFF)))
    return ceiling
