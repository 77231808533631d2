"""A tournament tree of ceilings, which finds the few arms that could beat the best so far.

A leaf holds a ceiling on one arm's index, and an inner node the highest ceiling below it. Equal
ceilings go to the lower label, as equal indices do. The tree is wide, so that a node's children
are compared in a few vector instructions.
"""

import numpy as np
from numba import types
from numba.experimental import structref

from graphbandits.common.arrays import Floats, Int32s, Ints
from graphbandits.compiling.decorators import hot, unchecked
from graphbandits.compiling.numba_internals.structs import define
from graphbandits.engine.lanes import (
    ALL,
    SHIFT,
    WIDTH,
    at_least,
    largest,
    last_lane,
    smallest,
    within,
)

NOBODY = 2**31 - 1  # a label that loses every tie
UNKNOWN = -1  # a label that wins every tie: with an infinite ceiling, a leaf that must be looked at


class Tree(structref.StructRefProxy):
    offsets: Ints  # node i of a level is stored at offsets[level] + i; level 0 holds the arms
    ceilings: Floats
    labels: Int32s
    in_use: bool
    c: float  # of the last question, mean ± sqrt(c/n)
    leader: int  # the last answer. It is kept out of the tree, since it is looked at every time
    # The search under way, or the last one:
    start: int
    stop: int
    rival_ceiling: float  # no arm in start:stop but the leader has a higher ceiling
    level: int
    parent: int  # the node whose children, at `level`, are being visited
    waiting: Ints  # for each level, a bit for each child still to visit


class TreeKind(types.StructRef):
    pass


TREE = define(Tree, TreeKind)


def tree_storage(arms: int, trees: int) -> tuple[Ints, Floats, Int32s, Ints]:
    """The levels' offsets, and room for so many trees. It costs no memory until a tree is used."""
    levels = 1
    while 1 << SHIFT * levels < arms:
        levels += 1
    ends = np.cumsum([WIDTH * ((arms >> SHIFT * (level + 1)) + 1) for level in range(levels + 1)])
    nodes, waiting = (trees, ends[-1]), np.empty((trees, levels + 1), np.int64)
    return np.r_[0, ends[:-1]], np.empty(nodes), np.empty(nodes, np.int32), waiting


@unchecked
def new_tree(storage: tuple[Ints, Floats, Int32s, Ints], which: int) -> Tree:
    tree: Tree = structref.new(TREE)
    tree.offsets, ceilings, labels, waiting = storage
    tree.ceilings, tree.labels, tree.waiting = ceilings[which], labels[which], waiting[which]
    tree.in_use, tree.c = False, np.nan
    return tree


@hot
def beats(value: float, label: int, best: float, best_label: int) -> bool:
    return value > best or (value == best and label < best_label)


@hot
def clear(tree: Tree) -> None:
    for node in range(len(tree.ceilings)):
        tree.ceilings[node], tree.labels[node] = -np.inf, NOBODY
    tree.in_use, tree.leader, tree.rival_ceiling = True, -1, np.inf


@hot
def reopen(tree: Tree, position: int) -> None:
    """Forget an arm's ceiling, so that the next search to cover it looks at it."""
    if tree.in_use:
        tree.rival_ceiling = np.inf
        for level in range(len(tree.offsets)):
            node = tree.offsets[level] + (position >> SHIFT * level)
            tree.ceilings[node], tree.labels[node] = np.inf, UNKNOWN


@hot
def begin_search(tree: Tree, start: int, stop: int) -> None:
    tree.start, tree.stop, tree.rival_ceiling = start, stop, -np.inf
    tree.level, tree.parent = len(tree.offsets) - 1, 0
    tree.waiting[tree.level] = 1


@hot
def next_contender(tree: Tree, best: float, best_label: int) -> int:
    """The next position whose ceiling beats `best`, or -1. Answer each with `set_ceiling`."""
    level, parent = tree.level, tree.parent
    while True:
        if not tree.waiting[level]:
            if level == len(tree.offsets) - 1:
                return -1
            _merge(tree, tree.offsets[level] + WIDTH * parent, tree.offsets[level + 1] + parent)
            level, parent = level + 1, parent >> SHIFT
            continue
        bit = last_lane(tree.waiting[level])
        tree.waiting[level] ^= 1 << bit
        child = WIDTH * parent + bit
        node = tree.offsets[level] + child
        if not beats(tree.ceilings[node], tree.labels[node], best, best_label):
            tree.rival_ceiling = max(tree.rival_ceiling, tree.ceilings[node])
        elif level == 0 and child == tree.leader:
            set_ceiling(tree, child, -np.inf, NOBODY)
        elif level == 0:
            tree.level, tree.parent = level, parent
            return int(child)
        else:
            level, parent = level - 1, child
            first, shift = tree.offsets[level] + WIDTH * parent, SHIFT * level
            asked = within(WIDTH * parent, tree.start >> shift, ((tree.stop - 1) >> shift) + 1)
            high = at_least(tree.ceilings, first, best)
            tree.waiting[level] = asked & high
            tree.rival_ceiling = max(
                tree.rival_ceiling, largest(tree.ceilings, first, asked & ~high)
            )


@hot
def _merge(tree: Tree, first: int, parent: int) -> None:
    top = tree.ceilings[parent] = largest(tree.ceilings, first, ALL)
    tree.labels[parent] = smallest(tree.labels, first, at_least(tree.ceilings, first, top))


@hot
def set_ceiling(tree: Tree, position: int, ceiling: float, label: int) -> None:
    tree.ceilings[position], tree.labels[position] = ceiling, label
    tree.rival_ceiling = max(tree.rival_ceiling, ceiling)


@hot
def end_search(tree: Tree, winner: int) -> None:
    """Make the winner the leader, and put the previous leader back into the tree."""
    if winner != tree.leader and tree.leader >= 0:
        reopen(tree, tree.leader)
    tree.leader = winner
