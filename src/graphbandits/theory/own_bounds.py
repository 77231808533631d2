"""A user's own bound, and the view of an instance that it is given."""

import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.common.arrays import Floats
from graphbandits.common.digests import digest
from graphbandits.common.text import parse_label
from graphbandits.common.values import boolean, one_of, several, spelling
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell
from graphbandits.problems.covers import smallest_weakly_dominating_set
from graphbandits.provenance.user_code import UserCode, exit_refused, line_of
from graphbandits.provenance.watching import unwatched
from graphbandits.theory.bounds import Bound
from graphbandits.theory.facts import Facts, NoValue, horizons_for


class InstanceView:
    """One run's instance. Only what is asked for is computed."""

    def __init__(self, facts: Facts) -> None:
        self._facts = facts

    @cached_property
    @unwatched()
    def means(self) -> Floats:
        """One for each arm, in rows by round if they change. Ballooning arms arrive in order."""
        return self._means.copy()

    @property
    def _means(self) -> Floats:
        by_round = self._facts.means_by_round
        return self._facts.means if by_round is None else by_round

    @property
    @unwatched()
    def gaps(self) -> Floats:
        """Each arm's distance below the best mean, in the shape of `means`."""
        return self._means.max(axis=-1, keepdims=True) - self._means

    @cached_property
    @unwatched()
    def graph(self) -> Any:
        """A SciPy sparse matrix, whose row j marks the arms that a pull of j observes."""
        return self._facts.instance.graph.matrix().copy()

    @cached_property
    @unwatched()
    def edge_probabilities(self) -> Any:
        """A SciPy sparse matrix of each edge's chance in a round, with 1 for a self-loop."""
        from scipy.sparse import csr_array

        instance = (self._facts.drawn_from or self._facts).instance
        places, shape = tuple(instance.graph.pairs().T), (self.arms, self.arms)
        return csr_array((instance.edge_chances(), places), shape)

    @property
    def arms(self) -> int:
        return self._facts.problem.arms

    @property
    def against(self) -> str | None:
        """What regret is counted against if the means change: "best-arm" or "each-round"."""
        return self._facts.traits.against or None

    @property
    def parameters(self) -> dict[str, Any]:
        """Those of your own problem, or of the distribution."""
        distribution = self._facts.problem.distribution
        return {**distribution.defaults, **distribution.parameters}

    @cached_property
    @unwatched()
    def delta(self) -> int:
        """The weak domination number, which is 0 on a strongly observable graph.

        It is the size of the set that `exp3-g` explores, so on a large graph it is an upper limit.
        """
        graph = self._facts.instance.graph
        return 0 if graph.self_loops else len(smallest_weakly_dominating_set(graph.matrix()))

    @property
    def epsilon(self) -> float | None:
        return self._facts.problem.epsilon

    @property
    @unwatched()
    def alpha(self) -> int:
        """The independence number. Where that is not known, a bound is tried at both its limits."""
        return self._facts.quantities.alpha

    @property
    @unwatched()
    def gamma(self) -> int:
        """The domination number, likewise."""
        return self._facts.quantities.gamma


class StoredInstance(InstanceView):
    """What `graphbandits.instance` returns."""

    @property
    def alpha(self) -> int:
        return _exact("alpha", self.alpha_range)

    @property
    def gamma(self) -> int:
        return _exact("gamma", self.gamma_range)

    @property
    def alpha_range(self) -> tuple[int, int]:
        """The least and the most that the independence number can be."""
        return self._facts.quantities.alpha_at_least, self._facts.quantities.alpha

    @property
    def gamma_range(self) -> tuple[int, int]:
        return self._facts.quantities.gamma_at_least, self._facts.quantities.gamma


def _exact(name: str, known: tuple[int, int]) -> int:
    low, high = known
    if low < high:
        warnings.warn(
            f"This graph is too large for an exact {name}. It is from {low} to {high}, as "
            f"`{name}_range` gives, and `{name}` is the upper end.",
            stacklevel=3,
        )
    return high


@dataclass(frozen=True)
class OwnBound:
    function: Callable[[InstanceView, Floats], Any]
    algorithms: tuple[str, ...]  # those that it is about; all, if there are none
    kind: str
    label: str
    asymptotic: bool = False
    minimax: bool = False
    bayesian: bool = False
    code: UserCode | None = None

    @property
    def name(self) -> str:
        return self.function.__name__.replace("_", "-")

    def applies(self, cell: Cell) -> bool:
        policy = cell.policy
        names = set(map(spelling, [policy.name, policy.full_name, policy.variable]))
        return not self.algorithms or bool(names & set(self.algorithms))

    def as_bound(self) -> Bound:
        def formula(facts: Facts, t: Floats, delta: Floats) -> Floats:
            values = self._values(InstanceView(facts), t)
            if np.isnan(values[-1]):
                raise NoValue("it gave NaN")
            return values

        notes = {"asymptotic": self.asymptotic, "minimax": self.minimax}
        return Bound(
            formula,
            self.name,
            source=self.label or self.name,
            applies=self.applies,
            kind=self.kind,
            caveat=lambda facts: "; ".join(note for note in notes if notes[note]),
            asymptotic=self.asymptotic,
            minimax=self.minimax,
            bayesian=self.bayesian,
            is_own=True,
        )

    def tried_on(self, cells: Sequence[Cell]) -> str:
        """A digest of its values on the first instance of the smallest cell that it is about."""
        cell = min(filter(self.applies, cells), key=lambda c: c.problem.arms, default=None)
        if cell is None:
            return ""
        facts = Facts(cell.problem, cell.seed(0), horizons_for(cell.problem))
        with np.errstate(all="ignore"):
            values = self._values(InstanceView(facts), facts.t)
            # This finds an array of horizons that was matched, entry by entry, to one of arms.
            fewer = self._values(InstanceView(facts), facts.t[len(facts.t) // 2 :])
        if not np.isclose(values[-1], fewer[-1], equal_nan=True):
            raise UserError(
                f"The bound {self.name} gives {values[-1]:g} or {fewer[-1]:g} for the same "
                "horizon, depending on which others `t` holds. Return a value for each entry of "
                "`t`, from that entry alone."
            )
        return digest([f"{value:.10g}" for value in values])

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
                f"{self.code.path}, line {line}: {type(error).__name__}: {error}. A bound returns "
                "a number for each of an array of horizons. Its instance has "
                f"{', '.join(name for name in vars(InstanceView) if not name.startswith('_'))}."
            ) from error


def bound(
    function: Any = None,
    *,
    algorithm: Any = None,
    kind: str = "upper",
    label: str = "",
    asymptotic: bool = False,
    minimax: bool = False,
    bayesian: bool = False,
) -> Any:
    """Make a bound of `function(instance, t)`, for a config's `bounds`.

    Args:
        function: given an instance (as `graphbandits.instance` returns one) and an array of
            horizons, it returns the bound on expected regret at each.
        algorithm: the name of the algorithm that it is about, or a list. None means all. A
            name with parameters, as the tables write it, means only that variant.
        kind: "upper", "lower", or "shape" for an order of growth with no constant.
        label: what figures call it, if not by its function's name.
        asymptotic: whether it is stated only for the limit of long horizons. It is then drawn,
            and its verdict is "not testable".
        minimax: whether it is stated for the worst instance of a class. A lower bound of that kind
            is not testable either, since the simulated instances may be easier.
        bayesian: whether it is on the mean regret over the drawn instances, and not on each one.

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
        asymptotic=boolean(asymptotic),
        minimax=boolean(minimax),
        bayesian=boolean(bayesian),
    )
    return made if function is None else made(function)


def bounds_from_file(path: Path) -> list[OwnBound]:
    code = UserCode.of(path)
    found = [replace(v, code=code) for v in vars(code.module).values() if isinstance(v, OwnBound)]
    if not found:
        raise UserError(f"{path} has no bound. Put @graphbandits.bound(...) above its function.")
    return found
