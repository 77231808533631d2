"""A user's own bound, and the view of an instance that it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.digests import digest
from graphbandits.common.text import parse_label
from graphbandits.common.values import one_of, several, spelling
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.provenance.user_code import UserCode, exit_refused, line_of
from graphbandits.provenance.watching import unwatched
from graphbandits.theory.bounds import Bound
from graphbandits.theory.facts import Facts, horizons_for
from graphbandits.theory.quantities import EXACT


class InstanceView:
    """One run's instance. Only what is asked for is computed."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts
        self.inexact: list[str] = []  # notes on those of α and γ that were asked for

    @cached_property
    @unwatched()
    def means(self) -> Floats:
        """One for each arm. Ballooning arms are in their order of arrival."""
        return self._facts.means.copy()

    @property
    @unwatched()
    def gaps(self) -> Floats:
        """Each arm's distance below the best mean."""
        return self._facts.means.max() - self._facts.means

    @cached_property
    @unwatched()
    def graph(self) -> Any:
        """A SciPy sparse matrix, whose row j marks the arms that a pull of j observes."""
        return self._facts.instance.graph.matrix().copy()

    @property
    def epsilon(self) -> float | None:
        return self._facts.problem.epsilon

    @property
    @unwatched()
    def alpha(self) -> int:
        """The independence number, or an upper bound on it where the graph is too large."""
        return self._noted("α", self._facts.quantities.alpha, self._facts.quantities.alpha_is)

    @property
    @unwatched()
    def gamma(self) -> int:
        """The domination number, likewise."""
        return self._noted("γ", self._facts.quantities.gamma, self._facts.quantities.gamma_is)

    def _noted(self, symbol: str, value: int, status: str) -> int:
        if status != EXACT:
            self.inexact.append(f"{symbol}: {status}")
        return value


@dataclass(frozen=True)
class OwnBound:
    function: Callable[[InstanceView, Floats], Any]
    algorithms: tuple[str, ...]  # those that it is about; all, if there are none
    kind: str
    label: str
    code: UserCode | None = None

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    def applies(self, cell: Cell) -> bool:
        names = {spelling(cell.policy.name), spelling(cell.policy.algorithm)}
        return not self.algorithms or bool(names & set(self.algorithms))

    def as_bound(self) -> Bound:
        notes: list[str] = []

        def formula(facts: Facts, t: Floats, delta: Floats) -> Floats:
            view = InstanceView(facts)
            values = self._values(view, t)
            notes[:] = [*view.inexact, *(["no value: it gave NaN"] if np.isnan(values[-1]) else [])]
            return values

        title = self.label or self.name
        return Bound(formula, self.name, title, self.applies, self.kind, lambda _: "; ".join(notes))

    def tried_on(self, cells: Sequence[Cell]) -> str:
        """A digest of its values on the first instance of the smallest cell that it is about."""
        cell = min(filter(self.applies, cells), key=lambda c: c.problem.arms, default=None)
        if cell is None:
            return ""
        facts = Facts(cell.problem, cell.seed(0), horizons_for(cell.problem))
        with np.errstate(all="ignore"):
            return digest([f"{value:.10g}" for value in self._values(InstanceView(facts), facts.t)])

    def _values(self, view: InstanceView, t: Floats) -> Floats:
        call = partial(self.code.call, self.function) if self.code else self.function
        try:
            with exit_refused():
                return np.broadcast_to(np.asarray(call(view, t.copy()), float), t.shape)
        except UserError:
            raise
        except Exception as error:
            if self.code is None:
                raise
            line = line_of(error, self.code.path) or self.function.__code__.co_firstlineno
            raise UserError(
                f"{self.code.path}, line {line}: {type(error).__name__}: {error}. A bound is given "
                "an array of horizons, and returns a number for each."
            ) from error


def bound(
    function: Any = None, *, algorithm: Any = None, kind: str = "upper", label: str = ""
) -> Any:
    """Make a bound of `function(instance, t)`, for a config's `bounds`.

    Args:
        function: given an instance (with `means`, `gaps`, `graph`, `epsilon`, `alpha` and `gamma`)
            and an array of horizons, it returns the bound on expected regret at each.
        algorithm: the name of the algorithm that it is about, or a list. None means all.
        kind: "upper", "lower", or "shape" for an order of growth with no constant.
        label: what figures call it, if not by its function's name.

    Returns:
        The bound, which is computed on each simulated instance, drawn and judged.
    """
    named = [] if algorithm is None else several(algorithm)
    names = tuple(
        spelling(str(getattr(each, "__name__", getattr(each, "name", each)))) for each in named
    )
    made = partial(
        OwnBound,
        algorithms=names,
        kind=one_of(kind, ["upper", "lower", "shape"], "kind of bound"),
        label=parse_label(label) if label else "",
    )
    return made if function is None else made(function)


def bounds_from_file(path: Path) -> list[OwnBound]:
    code = UserCode.of(path)
    found = [replace(v, code=code) for v in vars(code.module).values() if isinstance(v, OwnBound)]
    if not found:
        raise UserError(f"{path} has no bound. Put @graphbandits.bound(...) above its function.")
    return found
