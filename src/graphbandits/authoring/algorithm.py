"""An algorithm as the runner knows it, and the checks on its parameters."""

import inspect
import math
import numbers
import pickle
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, Self

import numpy as np

from graphbandits.authoring.briefing import NEEDS, Briefing
from graphbandits.authoring.graph_use import graph_use
from graphbandits.common.digests import PACKAGE, digest
from graphbandits.common.values import number_or_boolean, one_of
from graphbandits.compiling.checked import (
    CheckedCopy,
    bounds_checks,
    checked_copy,
    share_machine_code,
)
from graphbandits.compiling.frozen import frozen
from graphbandits.compiling.plain import as_plain_python
from graphbandits.engine.state import Bandit
from graphbandits.engine.verbs import highest_draw, pull, random_stream
from graphbandits.errors import UserError, suggest
from graphbandits.problems.problem import Problem
from graphbandits.problems.traits import Traits
from graphbandits.provenance.sources import code_digest
from graphbandits.provenance.user_code import UserCode, call_own

Number = int | float
Player = Callable[[Bandit], None]  # it plays a whole run


class Inclusive(float):
    """A lower limit that a parameter may equal."""


ZERO_OR_MORE = Inclusive(0)


@dataclass(frozen=True)
class Algorithm:
    """A function that plays a whole run, and what the runner must know about it."""

    is_compiled: ClassVar[bool] = True

    function: Any  # as it was written
    stationary_only: bool = False
    prepare: Callable[[Any], Any] | None = None
    limits: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    scans_arms: bool = True
    needs: Sequence[str] = ()
    default_needs: Mapping[str, str] = field(default_factory=dict)
    label: str = ""
    label_alone: str = ""
    by_horizon: Mapping[str, Callable[[int], float]] = field(default_factory=dict)
    trust_numba: bool = False
    records: tuple[str, ...] = ()
    # These two are set if graphbandits executed its file:
    code: UserCode | None = None
    variable: str = ""  # the name under which the file holds it

    @property
    def name(self) -> str:
        return str(self.variable or self.function.__name__).replace("_", "-")

    @cached_property
    def file(self) -> Path:
        if self.code:
            return self.code.path
        return Path(self.function.__code__.co_filename if self.is_compiled else "")

    @cached_property
    def is_built_in(self) -> bool:
        return self.code is None and self.file.is_relative_to(PACKAGE)

    @cached_property
    def digest(self) -> str:
        """Of its file's code or, if Python handed it over, of the objects that it is."""
        if self.code:
            return self.code.digest
        if self.is_built_in:
            return code_digest(self.file.read_bytes(), messages=False)
        return digest(id(self.function), id(self.prepare), list(map(id, self.by_horizon.values())))

    @cached_property
    def lasting_digest(self) -> str:
        """Like `digest`, but of what Python handed over it is one that another Python gives too."""
        if self.code or self.is_built_in:
            return self.digest
        from graphbandits.authoring.snapshots import content_digest

        plain = [pickle.loads(self.snapshot) if self.runs_python else None, dict(self.by_horizon)]
        if not self.is_compiled:
            return content_digest(plain)
        contents = frozen(self.function)
        return digest(contents.digest, content_digest([plain, contents.opaque]))

    @cached_property
    def defaults(self) -> dict[str, Any]:
        """Each parameter's default, or None if it has none."""
        names = list(inspect.signature(self.function).parameters)
        return self._defaults_of(names[2 if self.prepare else 1 :])

    def _defaults_of(self, names: list[str]) -> dict[str, Any]:
        own = map(inspect.signature(self.function).parameters.__getitem__, names)
        return {p.name: None if p.default is p.empty else p.default for p in own}

    @property
    def takes_matrix(self) -> bool:
        return self.prepare is not None

    @property
    def runs_python(self) -> bool:
        """Whether a run calls plain Python of the user's, which may leave state behind."""
        return not self.is_built_in and (self.prepare is not None or not self.is_compiled)

    @cached_property
    def asks_about_graph(self) -> str:
        """Describe how the algorithm asks about the graph, or return "" if it does not."""
        return "`prepare`" if self.prepare else graph_use(self.function)

    def calls(self, verb: Any) -> bool:
        """Whether its compiled code names a verb, itself or through its helpers."""
        return verb.py_func in self._functions

    @cached_property
    def _functions(self) -> set[Any]:
        return set(frozen(self.function).functions) if self.is_compiled else set()

    @property
    def draws_at_random(self) -> bool:
        """Whether it may ask the engine for its generator, or for a posterior draw."""
        return not self.is_built_in or self.calls(random_stream) or self.calls(highest_draw)

    @property
    def takes_variance(self) -> bool:
        return False

    def briefing(
        self, parameters: Mapping[str, Any], problem: Problem, traits: Traits | None = None
    ) -> Briefing:
        """What it would be told, for the checks that are made before any run."""
        return Briefing(
            self.arguments(parameters, problem.horizon),
            problem.arms,
            problem.horizon,
            problem.setting,
            traits or problem.traits,
            defaulted=self.defaults.keys() - parameters.keys(),
        )

    def refusal(self, briefing: Briefing) -> str:
        """Say why it makes no sense there, as the end of a sentence, or return ""."""
        needs = [*self.needs, *(["stationary arms"] if self.stationary_only else [])]
        rules = (NEEDS[one_of(need, NEEDS, "need")] for need in needs)
        reasons = [words for is_met, words in rules if not is_met(briefing)]
        for name, need in self.default_needs.items():
            if name in briefing.defaulted and not NEEDS[one_of(need, NEEDS, "need")][0](briefing):
                reasons.append(f"needs a value for `{name}`, whose default is made for {need}")
        if not briefing.traits.self_loops and self.calls(pull):
            hint = "" if self.is_built_in else " (`pull` returns it, unlike `pull_and_observe`)"
            reasons.insert(0, NEEDS["self-loops"][1].replace(", but", f"{hint}, but"))
        return next(iter(reasons), "")

    def refuse_unfit(self, briefing: Briefing) -> None:
        if reason := self.refusal(briefing):
            raise UserError(f"{self.name} {reason}. Change its entry, or the problem.")

    def why_slow(self, briefing: Briefing) -> str:
        """A sentence, if it cannot use the engine's ceilings there, as its kind usually can."""
        return ""

    def fresh(self) -> Self:
        """The same algorithm, with none of the state that any run has left in its Python."""
        if self.code is None:
            if self.prepare is None or self.is_built_in:
                return self
            return replace(self, prepare=pickle.loads(self.snapshot))
        with bounds_checks():
            code = self.code.again()
        for module in code.modules.values():
            share_machine_code(vars(module).values(), code.fingerprint)
        return self._held_by(code)

    def _held_by(self, code: UserCode) -> Self:
        return replace(getattr(code.module, self.variable), code=code, variable=self.variable)

    @property
    def python(self) -> Any:
        """The part that runs as plain Python: `prepare`, or the class."""
        return self.prepare or self.function

    @cached_property
    def snapshot(self) -> bytes:
        from graphbandits.authoring.snapshots import snapshot_of

        return snapshot_of(self.python, self.name)

    @cached_property
    def compiled_copy(self) -> CheckedCopy:
        if self.code:
            return checked_copy(self.function, self.code.fingerprint)
        return checked_copy(self.function, self.digest if self.is_built_in else None)

    def compile(self, *arguments: Any) -> Any:
        """Return the function as machine code, which takes only arguments of these types."""
        with self.code.importable() if self.code else nullcontext():
            return self.compiled_copy.compile(*arguments)

    def player(self, bandit: Bandit, briefing: Briefing, plain: bool) -> Player:
        """Return the function that plays a run: compiled, unless it is to be `plain` Python."""
        if self.prepare:  # then each run has arguments of its own
            return self._player(bandit, briefing, plain)
        key = briefing.key, plain
        if key not in self._players:
            self._players.setdefault(key, self._player(bandit, briefing, plain))
        return self._players[key]

    @cached_property
    def _players(self) -> dict[Any, Player]:
        return {}

    def _player(self, bandit: Bandit, briefing: Briefing, plain: bool) -> Player:
        arguments = tuple(briefing.arguments.values())
        function = as_plain_python(self.function) if plain else self.compile(bandit, *arguments)
        return lambda bandit: function(bandit, *arguments)

    @property
    def _by_horizon(self) -> Mapping[str, Callable[[int], float]]:
        return {"delta": lambda horizon: 1 / horizon, **self.by_horizon}

    def call(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """Call plain Python that belongs to the algorithm, so that what it reads is recorded."""
        return call_own(self.code, function, *arguments)

    def parse_parameter(self, name: str, value: Any) -> Any:
        """One value of a parameter, from a config or from Python.

        A whole number comes back as an integer, unless it would then reach the algorithm as one
        although it was written as a float.
        """
        parsed = number_or_boolean(value)
        is_float = isinstance(value, float | np.floating) or (
            isinstance(value, str) and "." in value
        )
        return float(parsed) if is_float and type(self.defaults[name]) is int else parsed

    def check_parameter(self, name: str) -> None:
        if name not in self.defaults:
            fix = suggest(name, self.defaults) if self.defaults else "It takes none."
            raise UserError(f"{self.name} has no parameter '{name}'. {fix}")

    def check_parameters(self, given: Mapping[str, Number]) -> None:
        for name in given:
            self.check_parameter(name)
        for name, default in self.defaults.items():
            value = given.get(name, default)
            # A default of NaN leaves the algorithm to work a value out.
            if name not in given and (
                name in self._by_horizon if value is None else value != value
            ):
                continue
            if value is None:
                raise UserError(f"{self.name} needs a number for its parameter '{name}'.")
            if not isinstance(value, numbers.Real) or math.isnan(value):
                raise UserError(f"{self.name}: {name} is {value!r}, but parameters are numbers.")
            if name in self.limits and not _is_within(float(value), self.limits[name]):
                low, high = self.limits[name]
                allowed = f"{'[' if isinstance(low, Inclusive) else '('}{low:g}, {high:g}]"
                raise UserError(f"{self.name}: {name} is {value}. Give a number in {allowed}.")

    def arguments(self, given: Mapping[str, Number], horizon: int) -> dict[str, Number]:
        """A checked value for every parameter. A `delta` without a default is 1/horizon."""
        self.check_parameters(given)
        values = {}
        for name, default in self.defaults.items():
            chosen = given.get(name, default)
            if chosen is None:
                values[name] = self._by_horizon[name](horizon)
            else:
                is_whole = isinstance(default, int) and isinstance(chosen, numbers.Integral)
                values[name] = int(chosen) if is_whole else float(chosen)
        return values


def _is_within(value: float, limits: tuple[float, float]) -> bool:
    low, high = limits
    return low < value <= high or (isinstance(low, Inclusive) and value == low)
