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
from graphbandits.compiling.decorators import hot, unchecked
from graphbandits.compiling.numba_internals.structs import define, define_records
from graphbandits.engine.tree import Tree, new_tree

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
    ],
    align=True,
)
Arms = NDArray[Any]
define_records(Arms, ARM)


class Bandit(structref.StructRefProxy):
    """What an algorithm hands to the verbs. Its fields belong to the engine."""

    horizon: int
    played: int
    arrived: int  # the labels below this can be pulled
    ballooning: bool
    arms: Arms  # by position
    countdowns: Int16s  # by position, the observations left until the arm's ceilings expire
    positions: Int32s  # by label

    # The neighbourhood of i is starts[i]:stops[i], of positions if `sliced` and else of `edges`.
    sliced: bool
    starts: Ints
    stops: Ints
    edges: Int32s

    model: int  # the reward model's code
    unit_rewards: bool  # whether every reward lies in [0, 1]
    sigma: float  # the rewards' subgaussian constant; infinite if they have none
    table: Floats  # if not empty, the rewards: `horizon` of them for each position
    reward_stream: np.random.Generator
    counter: int  # the state of the quick stream for Bernoulli rewards
    algorithm_stream: np.random.Generator

    upper: Tree
    lower: Tree
    shortlist: Tree
    posterior: Tree
    sampled: Ints  # by position, the last Thompson question for which the arm was sampled
    questions: int

    best_mean: float
    regret: float
    checkpoints: Ints
    best_pulls: int
    curve: Floats  # for each checkpoint, the regret and then `best_pulls`
    recorded: int
    pulls: Int32s  # empty unless they are wanted
    culprit: float  # the argument that a verb refused


class BanditKind(types.StructRef):
    pass


BANDIT = define(Bandit, BanditKind)


@unchecked
def new_bandit(
    arms: tuple[Arms, Int16s, Int32s, Ints],
    graph: tuple[Ints, Ints, Int32s],
    model: tuple[int, bool, float],
    rewards: tuple[Floats, np.random.Generator, int],
    record: tuple[Ints, Floats, Int32s],
    algorithm_stream: np.random.Generator,
    ballooning: bool,
) -> Bandit:
    bandit: Bandit = structref.new(BANDIT)
    bandit.arms, bandit.countdowns, bandit.positions, bandit.sampled = arms
    bandit.starts, bandit.stops, bandit.edges = graph
    bandit.model, bandit.unit_rewards, bandit.sigma = model
    bandit.table, bandit.reward_stream, bandit.counter = rewards
    bandit.checkpoints, bandit.curve, bandit.pulls = record
    bandit.algorithm_stream, bandit.ballooning = algorithm_stream, ballooning

    size = len(bandit.arms)
    bandit.horizon, bandit.sliced = bandit.checkpoints[-1], len(bandit.edges) == 0
    bandit.played = bandit.arrived = bandit.recorded = bandit.questions = bandit.best_pulls = 0
    bandit.best_mean, bandit.regret, bandit.culprit = -np.inf, 0.0, np.nan
    bandit.upper, bandit.lower = new_tree(size), new_tree(size)
    bandit.shortlist, bandit.posterior = new_tree(size), new_tree(size)
    for _ in range(1 if ballooning else size):
        admit(bandit)
    return bandit


@hot
def admit(bandit: Bandit) -> int:
    """Let the next arm arrive, with no observations, and return its position."""
    position = bandit.positions[bandit.arrived]
    bandit.arrived += 1
    bandit.arms[position].expiry = bandit.countdowns[position]
    bandit.best_mean = max(bandit.best_mean, bandit.arms[position].true_mean)
    return int(position)


@hot
def neighbour(bandit: Bandit, entry: int) -> int:
    """The position that an entry of `starts[i]:stops[i]` stands for."""
    return entry if bandit.sliced else bandit.edges[entry]


@hot
def observations(bandit: Bandit, position: int) -> int:
    return int(bandit.arms[position].expiry - bandit.countdowns[position])
