"""The `@graphbandits.problem` decorator: a plain function that makes an instance for each seed."""

import inspect
import pickle
from collections.abc import Callable, Mapping
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from graphbandits.authoring import own_instances
from graphbandits.authoring.seeding import global_generators_seeded
from graphbandits.common.digests import digest
from graphbandits.common.text import parse_label
from graphbandits.common.values import as_argument, like_default, located
from graphbandits.errors import UserError, suggest
from graphbandits.problems.instance import Instance, Seed
from graphbandits.problems.own_problem import Family
from graphbandits.problems.settings import Setting
from graphbandits.provenance.user_code import UserCode, call_own, declare_read, line_of

_GIVEN = ("rng", "arms", "horizon", "epsilon")  # the arguments that are not its parameters
_NONE = inspect.Parameter.empty


@dataclass(frozen=True)
class ProblemFunction:
    function: Callable[..., Any]
    label: str = ""
    # These two are set if graphbandits executed its file:
    code: UserCode | None = None
    variable: str = ""  # the name under which the file holds it

    def __call__(self, *arguments: Any, **named: Any) -> Any:
        """It can still be called as it was written, as by another problem or by a test."""
        return self.function(*arguments, **named)

    @property
    def name(self) -> str:
        return str(self.variable or self.function.__name__).replace("_", "-")

    @property
    def file(self) -> Path:
        return self.code.path if self.code else Path(self.function.__code__.co_filename)

    @property
    def digest(self) -> str:
        """Of its file's code or, if Python handed it over, of the object that it is."""
        return self.code.digest if self.code else digest(id(self.function))

    @cached_property
    def lasting_digest(self) -> str:
        """Likewise, but one that another Python gives too."""
        if self.code:
            return self.code.digest
        from graphbandits.authoring.snapshots import content_digest

        return content_digest(pickle.loads(self._snapshot))

    @cached_property
    def _arguments(self) -> dict[str, Any]:
        """Each argument's default."""
        parameters = inspect.signature(self.function).parameters.values()
        starred = inspect.Parameter.VAR_POSITIONAL, inspect.Parameter.VAR_KEYWORD
        return {p.name: p.default for p in parameters if p.kind not in starred}

    @property
    def defaults(self) -> dict[str, Any]:
        """Those of its parameters' defaults that results can store."""
        own = {name: value for name, value in self._arguments.items() if name not in _GIVEN}
        plain = {
            k: value for k, value in own.items() if isinstance(value, bool | int | float | str)
        }
        return {name: value for name, value in plain.items() if value == value}

    @property
    def usual_epsilon(self) -> float | None:
        default = self._arguments.get("epsilon")
        return float(default) if isinstance(default, int | float) else None

    def check_parameter(self, name: str) -> None:
        own = [each for each in self._arguments if each not in _GIVEN]
        if name in self._arguments and name in _GIVEN[1:]:
            key = "epsilons" if name == "epsilon" else name
            raise UserError(f"Give {self.name} its `{name}` through the experiment's key `{key}`.")
        if name not in own:
            fix = suggest(name, own) if own else "It takes none."
            raise UserError(f"{self.name} has no parameter '{name}'. {fix}")

    def parse_parameter(self, name: str, value: Any) -> Any:
        return like_default(value, self._arguments[name])

    def make(
        self, family: Family, setting: Setting, sizes: Mapping[str, Any], seed: Seed
    ) -> tuple[Instance, bool]:
        """Return a seed's instance, and whether ε has any bearing on it.

        `sizes` has `epsilon`, `arms` and `horizon`. The first two may be None.
        """
        arguments = self._values(family, sizes, seed)
        with located(f"{family.full_name}, seed {seed.run}"):
            given = self._call(arguments, seed)
            folder = self.code.path.parent if self.code else Path()
            instance, graph = own_instances.checked(given, setting, sizes, seed, folder)
        if graph.file:
            declare_read(self.code, graph.file)
        return instance, "epsilon" in self._arguments or graph.uses_epsilon

    def _values(self, family: Family, sizes: Mapping[str, Any], seed: Seed) -> dict[str, Any]:
        values = {name: value for name, value in sizes.items() if value is not None}
        values["rng"] = seed.stream("means")
        if self._arguments.get("seed") is _NONE:
            values["seed"] = seed.run
        for name, value in deepcopy(dict(family.parameters)).items():
            values[name] = as_argument(value, self._arguments[name])
        for name, default in self._arguments.items():
            if name not in values and default is _NONE:
                fix = {"arms": "Add `arms: 10`, say.", "epsilon": "Add `epsilons: [0.1]`, say."}
                advice = fix.get(name, "Add it to its entry.")
                raise UserError(f"{self.name} needs a value for `{name}`. {advice}")
        return {name: value for name, value in values.items() if name in self._arguments}

    def _call(self, arguments: dict[str, Any], seed: Seed) -> Any:
        """Call a fresh copy, so that nothing is carried from one seed to the next."""
        code = self.code and self.code.again()
        function = getattr(code.module, self.variable) if code else pickle.loads(self._snapshot)
        try:
            with global_generators_seeded(seed, "problem"):
                return call_own(code, partial(function, **arguments))
        except UserError:
            raise
        except Exception as error:
            line = line_of(error, self.file) or self.function.__code__.co_firstlineno
            raise UserError(f"{self.file}, line {line}: {type(error).__name__}: {error}") from error

    @cached_property
    def _snapshot(self) -> bytes:
        from graphbandits.authoring.snapshots import snapshot_of

        return snapshot_of(self.function, self.name)


def problem(function: Callable[..., Any] | None = None, *, label: str = "") -> Any:
    """Make a problem of a plain function that returns a `graphbandits.Instance`.

    Args:
        function: is called afresh for each seed. It may take `rng` (a seeded NumPy generator),
            `arms`, `horizon` and `epsilon`, and `seed` (the run's number, from 0) if that has no
            default. Its other arguments are its parameters.
        label: what figures and tables call it, unless a config gives a `label`.

    Returns:
        The problem, for the key `problems` of a config or of `graphbandits.compare`.
    """
    if function is None:
        return partial(problem, label=label)
    if not inspect.isfunction(function):
        raise UserError(f"{function!r} is not a plain function. Call it from one that is.")
    return ProblemFunction(function, parse_label(label) if label else "")


def problem_in_file(path: Path, name: str | None = None) -> ProblemFunction:
    """Execute the file, and return the problem called `name` or, if there is none, its only one."""
    code = UserCode.of(path)
    found = [
        replace(value, code=code, variable=variable)
        for variable, value in vars(code.module).items()
        if isinstance(value, ProblemFunction)
    ]
    named = [each for each in found if name and each.name == name.replace("_", "-")]
    defined = [each for each in found if each.function.__module__ == code.module.__name__]
    candidates = named or defined or found
    if not candidates:
        raise UserError(f"{path} has no problem. Put @graphbandits.problem above its function.")
    if len(candidates) > 1:
        names = ", ".join(each.name for each in candidates)
        raise UserError(f"{path} has several problems. Set `name` to one of: {names}.")
    return candidates[0]
