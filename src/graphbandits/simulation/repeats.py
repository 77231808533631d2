"""Further runs on the instances that a cell has played, which a verdict on a bound may need."""

from collections.abc import Callable
from functools import cached_property

from graphbandits.problems.cell import Cell
from graphbandits.problems.problem import Problem
from graphbandits.simulation.estimates import Estimate
from graphbandits.simulation.seeds import simulate_seeds


class CellRepeats:
    """Each run is played once, however many bounds ask for it."""

    def __init__(self, cell: Cell, load: Callable[[Cell], Cell] = lambda cell: cell) -> None:
        """`load` gives a stored cell its code. It is not called unless a run is wanted."""
        self._stored, self._load = cell, load
        self._played: dict[tuple[int, int], float] = {}

    @cached_property
    def _cell(self) -> Cell:
        return self._load(self._stored)

    @property
    def problem(self) -> Problem:
        return self._cell.problem

    def regret(self, seed: int, repeat: int) -> float:
        if (seed, repeat) not in self._played:
            (runs,) = simulate_seeds([self._cell], [self._cell.seed(seed, repeat)])
            self._played[seed, repeat] = float(runs.regret[0, -1])
        return self._played[seed, repeat]

    def affordable(self, seconds: float) -> int:
        return int(seconds / self._estimate.seconds)

    @cached_property
    def _estimate(self) -> Estimate:
        degrees = self._cell.problem.instance(self._cell.seed(0)).graph.degrees()
        return Estimate.of(self._cell, edges=(degrees - 1).clip(0).sum() / 2)
