"""A tournament tree of ceilings, which finds the few arms that could beat the best so far.

A leaf holds a ceiling on one arm's index, and an inner node one on all the leaves below it. Equal
ceilings go to the lower label, as equal indices do. The tree is wide, so that a node's children
are compared in a few vector instructions.

An arm with no ceiling is *open*: it waits in a list, and not in the tree. A search looks at each
arm of that list, calling `open_contenders` for more until there are none. It then gives each loser
a ceiling, and leaves the winner open.
"""

from functools import lru_cache

import numpy as np
from numba import types
from numba.experimental import structref

from graphbandits.common.arrays import Floats, Int32s, Ints
from graphbandits.compiling.decorators import hot, inlined, unchecked
from graphbandits.compiling.numba_internals.structs import define
from graphbandits.engine.lanes import (
    FAN,
    FAN_BITS,
    WHOLE_FAN,
    at_least,
    beating,
    largest,
    last_lane,
    smallest,
    within,
)

NOBODY = 2**31 - 2  # a label that loses every tie
_OPEN = NOBODY + 1  # the label in an open arm's leaf
_UNKNOWN = -1  # a label that wins every tie, for a leaf that must be looked at

Storage = tuple[Ints, Floats, Int32s, Ints]


class Tree(structref.StructRefProxy):
    bit: int  # by which an arm notes that its ceiling here can expire
    offsets: Ints  # node i of a level is stored at offsets[level] + i; level 0 holds the arms
    ceilings: Floats
    labels: Int32s
    in_use: bool
    c: float  # of the last question, mean ± sqrt(c/n)
    open: Int32s  # the first `open_count` are the positions of the open arms
    open_count: int
    values: Floats  # beside each, the ceiling that it had; a search may put its index there
    # The search under way, or the last one:
    start: int
    stop: int
    rival_ceiling: float  # no leaf in start:stop has a higher ceiling
    level: int  # 0 until the search enters the tree
    parent: int  # the node whose children, at `level`, are being visited
    waiting: Ints  # for each level, a bit for each child still to visit


class TreeKind(types.StructRef):
    pass


TREE = define(Tree, TreeKind)


def tree_storage(arms: int, trees: int) -> Storage:
    """The levels' offsets, and room for so many trees. It costs no memory until a tree is used."""
    offsets = _offsets(arms)
    room = 2 * trees, offsets[-1] + FAN
    waiting = np.empty((trees, len(offsets)), np.int64)
    return offsets, np.empty(room), np.empty(room, np.int32), waiting


@lru_cache
def _offsets(arms: int) -> Ints:
    levels = 1
    while 1 << FAN_BITS * levels < arms:
        levels += 1
    return np.cumsum([0, *(FAN * ((arms >> FAN_BITS * (k + 1)) + 1) for k in range(levels))])


@unchecked
def new_tree(storage: Storage, which: int) -> Tree:
    tree: Tree = structref.new(TREE)
    tree.offsets, floats, integers, waiting = storage
    tree.ceilings, tree.values = floats[2 * which], floats[2 * which + 1]
    tree.labels, tree.open = integers[2 * which], integers[2 * which + 1]
    tree.bit, tree.waiting, tree.in_use, tree.c = 1 << which, waiting[which], False, np.nan
    return tree


@inlined
def beats(value: float, label: int, best: float, best_label: int) -> bool:
    return value > best or (value == best and label < best_label)


@inlined
def room_below(best: float, value: float) -> float:
    """How far a loser's index could rise and still lose. An infinite best gives no measure."""
    if best == np.inf:
        return 1 + abs(value)
    return best - value if best > value else 0.0


@hot
def clear(tree: Tree) -> None:
    for node in range(len(tree.ceilings)):
        tree.ceilings[node], tree.labels[node] = -np.inf, NOBODY
    tree.in_use, tree.open_count, tree.rival_ceiling = True, 0, np.inf


@inlined
def is_open(tree: Tree, position: int) -> bool:
    return bool(tree.labels[position] == _OPEN)


@inlined
def reopen(tree: Tree, position: int) -> None:
    """Forget an arm's ceiling, so that the next search to cover it looks at it."""
    if tree.in_use and not is_open(tree, position):
        _open(tree, position, np.inf)


@inlined
def _open(tree: Tree, position: int, ceiling: float) -> None:
    """The nodes above it stay as high as they were, until a search passes through them."""
    tree.open[tree.open_count], tree.values[tree.open_count] = position, ceiling
    tree.open_count += 1
    tree.ceilings[position], tree.labels[position] = -np.inf, _OPEN


@inlined
def only_open(tree: Tree, start: int, stop: int) -> int:
    """The one open arm, if the last search was of start:stop too and it lies there, or else -1."""
    is_same = start == tree.start and stop == tree.stop
    return tree.open[0] if is_same and tree.open_count == 1 and start <= tree.open[0] < stop else -1


@inlined
def begin_search(tree: Tree, start: int, stop: int) -> None:
    """Leave open only the arms in start:stop. The others wait in the tree."""
    if start != tree.start or stop != tree.stop:
        tree.start, tree.stop, tree.rival_ceiling = start, stop, np.inf
    count, tree.open_count, tree.level = tree.open_count, 0, 0
    for place in range(count):
        position = tree.open[place]
        if start <= position < stop:
            tree.open[tree.open_count] = position
            tree.open_count += 1
        else:
            _put(tree, position, np.inf, _UNKNOWN)


@inlined
def open_contenders(tree: Tree, best: float, best_label: int) -> bool:
    """Open some of the arms whose ceiling beats `best`, and return whether there were any."""
    if tree.level == 0:
        if best > tree.rival_ceiling:
            return False
        tree.level, tree.parent, tree.rival_ceiling = len(tree.offsets) - 1, 0, -np.inf
        tree.waiting[tree.level] = 1
    return _descend(tree, best, best_label)


@hot
def _descend(tree: Tree, best: float, best_label: int) -> bool:
    level, parent = tree.level, tree.parent
    while True:
        first, lanes = tree.offsets[level] + FAN * parent, tree.waiting[level]
        if not lanes:
            if level == len(tree.offsets) - 1:
                return False
            _merge(tree, first, WHOLE_FAN, tree.offsets[level + 1] + parent)
            level, parent = level + 1, parent >> FAN_BITS
            continue
        if lanes & (lanes - 1):  # of several, the highest goes first: it may well beat the others
            lanes &= at_least(tree.ceilings, first, largest(tree.ceilings, first, lanes))
        lane = last_lane(lanes)
        tree.waiting[level] ^= 1 << lane
        node, child = first + lane, FAN * parent + lane
        if not beats(tree.ceilings[node], tree.labels[node], best, best_label):
            tree.rival_ceiling = max(tree.rival_ceiling, tree.ceilings[node])
            continue
        first, shift = tree.offsets[level - 1] + FAN * child, FAN_BITS * (level - 1)
        asked = within(FAN * child, FAN, tree.start >> shift, ((tree.stop - 1) >> shift) + 1)
        high = asked & beating(tree.ceilings, tree.labels, first, best, best_label)
        tree.rival_ceiling = max(tree.rival_ceiling, largest(tree.ceilings, first, asked & ~high))
        if level > 1:
            level, parent = level - 1, child
            tree.waiting[level] = high
            continue
        _merge(tree, first, WHOLE_FAN & ~high, node)
        if high:
            while high:
                lane = last_lane(high)
                high ^= 1 << lane
                _open(tree, first + lane, tree.ceilings[first + lane])
            tree.level, tree.parent = level, parent
            return True


@inlined
def _merge(tree: Tree, first: int, lanes: int, parent: int) -> None:
    top = largest(tree.ceilings, first, lanes)
    label = smallest(tree.labels, first, lanes & at_least(tree.ceilings, first, top))
    tree.ceilings[parent], tree.labels[parent] = top, label


@inlined
def set_ceiling(tree: Tree, position: int, ceiling: float, label: int) -> None:
    _put(tree, position, ceiling, label)
    tree.rival_ceiling = max(tree.rival_ceiling, ceiling)


@inlined
def _put(tree: Tree, position: int, ceiling: float, label: int) -> None:
    tree.ceilings[position], tree.labels[position] = ceiling, label
    for level in range(1, len(tree.offsets)):
        node = tree.offsets[level] + (position >> FAN_BITS * level)
        if not beats(ceiling, label, tree.ceilings[node], tree.labels[node]):
            break
        tree.ceilings[node], tree.labels[node] = ceiling, label


@inlined
def end_search(tree: Tree, winner: int) -> None:
    """For when every other open arm has been given a ceiling."""
    tree.open_count = 0
    if winner >= 0:
        _open(tree, winner, np.inf)
