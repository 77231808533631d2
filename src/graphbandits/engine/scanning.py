"""Plays a whole run of an index by computing it for every arm in every round.

That is right for any formula, and with few arms it is also the quickest. The formula is compiled
into a *sweep*: a C function of (board, width, size, t, arms, rest), which computes the first `size`
arms' indices, in vector lanes if it can. The *board* has five rows of `width` numbers, by label.
"""

import numpy as np

from graphbandits.common.arrays import Floats, Ints
from graphbandits.compiling.decorators import inlined, routine, unlocked
from graphbandits.engine.calling import call_at
from graphbandits.engine.edges import draw_edges, observed_at, observed_places
from graphbandits.engine.formulas import count_degrees
from graphbandits.engine.lanes import (
    FAN,
    at_least,
    count_ones,
    first_lane,
    largest,
    less_than,
    within,
)
from graphbandits.engine.moving import observed_index
from graphbandits.engine.rewards import begin_round, reward_at_once, variance
from graphbandits.engine.rounds import end_round
from graphbandits.engine.state import Bandit

ROWS = 5
INDICES, MEANS, COUNTS, VARIANCES, DEGREES = range(ROWS)


def blank_board(arms: int) -> Floats:
    """Its rows are padded to whole vectors, with numbers that any formula takes."""
    return np.ones(ROWS * (arms + -arms % FAN))


@unlocked
def play_by_scan(
    bandit: Bandit, formula: int, rest: Floats, degrees: Ints, board: Floats, sweep: int, pads: bool
) -> None:
    """Play to the horizon.

    `formula` answers for an arm where the `sweep` gives NaN, and for every arm if `sweep` is 0.
    With `pads`, the sweep goes on past the last arm to the end of its vector, which is quicker.
    """
    bandit.formula, bandit.formula_arguments, bandit.degrees = formula, rest, degrees
    bandit.sweep, bandit.board = sweep, board
    _play(bandit, pads)


@routine
def _play(bandit: Bandit, pads: bool) -> None:
    width = len(bandit.board) // ROWS
    known = unobserved = winner = 0
    while bandit.played < bandit.horizon:
        if len(bandit.degrees) and known < bandit.arrived:
            count_degrees(bandit, known)
            known = bandit.arrived
            for label in range(known):
                bandit.board[DEGREES * width + label] = bandit.degrees[bandit.positions[label]]
        while unobserved < bandit.arrived and bandit.arms[bandit.positions[unobserved]].drawn:
            unobserved += 1
        winner = unobserved if unobserved < bandit.arrived else _best(bandit, width, pads, winner)
        _pull(bandit, bandit.positions[winner], width)


@inlined
def _best(bandit: Bandit, width: int, pads: bool, last_winner: int) -> int:
    """Return the lowest label that has the highest index."""
    board, arms, t = bandit.board, bandit.arrived, bandit.played + 1
    if bandit.sweep:
        size, rest = arms + (-arms & (FAN - 1) if pads else 0), bandit.formula_arguments
        call_at(bandit.sweep, (board.ctypes.data, width, size, t, arms, rest.ctypes.data))
        if _stands_alone(board, arms, last_winner):
            return last_winner
    top = -np.inf
    for first in range(0, arms, FAN):
        lanes = within(first, FAN, 0, arms)
        failed = lanes & ~at_least(board, first, -np.inf) if bandit.sweep else lanes
        if failed:
            _ask_formula(bandit, first, failed)
        top = max(top, largest(board, first, lanes))
    first = 0
    while not at_least(board, first, top):
        first += FAN
    return first + first_lane(at_least(board, first, top))


@inlined
def _stands_alone(indices: Floats, arms: int, label: int) -> bool:
    """Whether every other index is below this arm's.

    That is usually so of the last winner. The processor can then guess it, and play on meanwhile.
    """
    value, rivals = indices[label], -1
    for first in range(0, arms, FAN):
        lanes = within(first, FAN, 0, arms) & ~less_than(indices, first, value)
        rivals += count_ones(np.uint64(lanes))
    return rivals == 0 and not np.isnan(value)


@routine
def _ask_formula(bandit: Bandit, first: int, lanes: int) -> None:
    bandit.moving.c = bandit.played + 1.0
    for label in range(first, first + FAN):
        if lanes >> (label - first) & 1:
            bandit.board[label] = observed_index(bandit, bandit.positions[label])


@inlined
def _pull(bandit: Bandit, pulled: int, width: int) -> None:
    """Play a round. Every reward is looked at, so none is put off."""
    bandit.last_pulled = pulled
    if bandit.changing:
        draw_edges(bandit, pulled)
    begin_round(bandit)
    for place in observed_places(bandit):
        position = observed_at(bandit, place)
        arm = bandit.arms[position]
        if arm.label < bandit.arrived:
            arm.expiry += 1  # which counts the observation, with no countdown
            reward_at_once(bandit, position)
            bandit.board[MEANS * width + arm.label] = arm.total / arm.drawn
            bandit.board[COUNTS * width + arm.label] = arm.drawn
            if len(bandit.squares):
                bandit.board[VARIANCES * width + arm.label] = variance(bandit, position)
    end_round(bandit, pulled)
