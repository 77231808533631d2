"""The state of one run.

Algorithms know an arm by its *label*, which says nothing of its mean. The engine stores it at a
*position*, chosen so that on a similarity graph each neighbourhood is a slice.
"""

from typing import Any

import numpy as np
from numba import types
from numba.experimental import structref
from numpy.typing import NDArray

from graphbandits.common.arrays import Floats, Int16s, Int32s, Ints
from graphbandits.compiling.decorators import hot, inlined, routine
from graphbandits.compiling.numba_internals.structs import define, define_records
from graphbandits.engine.lanes import BLOCK, BLOCK_BITS, WHOLE_BLOCK, last_lane
from graphbandits.engine.tree import Tree

TREES = 5
FAR_OFF = 2**15 - 1  # the longest countdown. 16 bits keep a round's sweep over them short

ARM = np.dtype(
    [
        ("true_mean", float),
        ("expiry", int),  # its observations so far, plus its countdown
        ("drawn", int),  # how many of those rewards exist
        ("total", float),  # their sum
        ("successes", int),
        ("label", np.int32),
        ("shortlisted", bool),
        ("listed", bool),  # whether its row of bits has been written out as edges
        ("temporary", np.int8),  # the bit of each tree in which its ceiling ends with its countdown
    ],
    align=True,
)
Arms = NDArray[Any]
define_records(Arms, ARM)


Arm = int | np.integer


class VerbError(Exception):
    """A verb was misused. Compiled code cannot format text, so the runner fills in the braces."""


class Bandit(structref.StructRefProxy):
    """What an algorithm hands to the verbs. Its fields belong to the engine."""

    horizon: int
    played: int
    arrived: int  # the labels below this can be pulled
    ballooning: bool
    every: int  # if so, `batch` arms arrive after every so many rounds
    batch: int
    arms: Arms  # by position
    countdowns: Int16s  # by position, the observations left until the arm's ceilings expire
    block_countdowns: Int16s  # see countdowns.py
    block_starts: Int16s  # what each of those started from
    positions: Int32s  # by label
    nodes: Ints  # by position, the arm's place in the instance

    # The neighbourhood of i is starts[i]:stops[i], of positions if `sliced` and else of `edges`.
    sliced: bool
    is_dense: bool  # whether an arm has, on average, more than a sixteenth of all as neighbours
    starts: Ints
    stops: Ints
    edges: Int32s
    bits: Int32s  # if not empty, a row for each position, from which `span` lists its edges
    directed: bool  # if so, the observers of i are in_edges[in_offsets[i]:in_offsets[i + 1]]
    in_offsets: Ints
    in_edges: Int32s
    self_loops: bool  # whether every arm has one
    weak_set: Ints  # what the verb `weakly_dominating_set` gives

    # For edges.py, where each edge is there in a round only with some probability:
    changing: bool
    edge_probability: float
    edge_chances: Floats  # if not empty, one for each entry of `edges`
    edge_stream: int  # as draws.py takes it
    edge_key: int
    round_key: int
    seen: Int32s  # the first `seen_count` are the positions that the last pull observed
    seen_count: int
    seen_in: Ints  # by position, the last round in which another arm's pull observed it
    last_pulled: int

    model: int  # the reward model's code
    unit_rewards: bool  # whether every reward lies in [0, 1]
    sigma: float  # the rewards' subgaussian constant; infinite if they have none
    may_leap: bool  # whether nothing limits the next rewards, so that no ceiling outlasts one
    by_round: Floats  # for the model BY_ROUND, each node's reward in one round after another
    fed: Floats  # for tests: if not empty, `horizon` rewards for each position, to be used in turn
    squares: Floats  # if not empty, each position's sum of (reward - `centre`)²
    reward_stream: int
    scratch: Floats  # for binomial draws
    counter: int  # the state of the quick stream for Bernoulli rewards
    shared: float  # the last round's uniform number, for correlated rewards
    algorithm_stream: np.random.Generator  # set only for an algorithm that may ask for it
    posterior_stream: int  # the same one

    upper: Tree
    lower: Tree
    shortlist: Tree
    posterior: Tree
    sampled: Ints  # by position, the last Thompson question for which the arm was sampled
    questions: int
    rare: float  # as thompson.py defines it
    samples: int  # the arms that have been sampled since that was last chosen

    # For moving.py and deadlines.py:
    moving: Tree
    extra_c: Floats  # by position
    widened: bool  # whether any of those is set
    formula: int  # its address, or 0
    formula_arguments: Floats
    sweep: int  # for scanning.py: the address of the formula's sweep, or 0
    board: Floats  # and what that works on
    degrees: Ints  # by position, if the formula takes them
    rises_with_mean: bool  # and falls with n. If not, a ceiling ends at the arm's next observation
    rises_with_t: bool
    rises_with_arms: bool
    slack: float  # by how much the formula may fail to be monotone
    floor: float  # the last winner's index is at least this,
    floor_mean: float  # while its mean is at least this,
    floor_n: int  # and its count at most this
    twin_counts: Ints  # for twins.py: by position, the count with which an arm is waited for
    next_due: Int32s
    previous_due: Int32s
    due_levels: int  # a bit for each list that may hold an arm

    best_mean: float
    regret: float
    checkpoints: Ints
    best_pulls: int
    curve: Floats  # for each checkpoint, the regret and then `best_pulls`
    recorded: int
    record_codes: Ints  # for each of the algorithm's own records, as records.py numbers them
    records: Floats  # for each of those and each checkpoint, a value and whether it was set
    pulls: Int32s  # empty unless they are wanted
    culprit: float  # the argument that a verb refused


class BanditKind(types.StructRef):
    pass


BANDIT = define(Bandit, BanditKind)


@hot
def arms_by(bandit: Bandit, t: int) -> int:
    """How many arms there are in a round."""
    if not bandit.ballooning:
        return len(bandit.arms)
    return min(bandit.batch * -(-t // bandit.every), len(bandit.arms))


@inlined
def position_of(bandit: Bandit, arm: Arm) -> int:
    if not 0 <= arm < bandit.arrived:
        bandit.culprit = float(arm)
        if 0 <= arm < len(bandit.arms):
            raise VerbError("arm {culprit} has not arrived yet: only arms 0 to {last} have")
        raise VerbError("there is no arm {culprit}: the arms are 0 to {last}")
    return int(bandit.positions[arm])


@inlined
def span(bandit: Bandit, position: int) -> tuple[int, int]:
    """The start and the stop of the entries that stand for its neighbours."""
    if len(bandit.bits):
        _list_edges(bandit, position)
    return bandit.starts[position], bandit.stops[position]


@inlined
def neighbour(bandit: Bandit, entry: int) -> int:
    """The position that an entry of a `span` stands for."""
    return entry if bandit.sliced else bandit.edges[entry]


@hot
def entry_of(bandit: Bandit, position: int, wanted: int) -> int:
    """Where one position is among another's neighbours, or -1."""
    start, stop = span(bandit, position)
    if bandit.sliced or start == stop:
        return wanted if start <= wanted < stop else -1
    while stop - start > 1:
        middle = (start + stop) // 2
        start, stop = (middle, stop) if bandit.edges[middle] <= wanted else (start, middle)
    return int(start) if bandit.edges[start] == wanted else -1


@inlined
def blocks(bandit: Bandit) -> int:
    """How many there are, which is also the length of a row of `bits`."""
    return (len(bandit.arms) + BLOCK - 1) >> BLOCK_BITS


@routine
def _list_edges(bandit: Bandit, position: int) -> None:
    if not bandit.arms[position].listed:
        bandit.arms[position].listed, entry = True, bandit.stops[position]
        for block in range(blocks(bandit) - 1, -1, -1):
            lanes = bandit.bits[position * blocks(bandit) + block] & WHOLE_BLOCK
            while lanes:
                lane, entry = last_lane(lanes), entry - 1
                lanes ^= 1 << lane
                bandit.edges[entry] = BLOCK * block + lane
