"""The `@algorithm` decorator."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from graphbandits.authoring.algorithm import Algorithm
from graphbandits.authoring.record_names import parse_records


def algorithm(
    function: Callable[..., None] | None = None,
    *,
    stationary_only: bool = False,
    prepare: Callable[[Any], Any] | None = None,
    limits: Mapping[str, tuple[float, float]] | None = None,
    scans_arms: bool = True,
    needs: Sequence[str] = (),
    default_needs: Mapping[str, str] | None = None,
    label: str = "",
    label_alone: str = "",
    by_horizon: Mapping[str, Callable[[int], float]] | None = None,
    trust_numba: bool = False,
    records: Sequence[str] = (),
) -> Any:
    """Make an algorithm of `function(bandit, ...)`, which Numba will compile with bounds checks.

    Args:
        function: plays a whole run. Its arguments after `bandit` are its parameters.
        stationary_only: refuse ballooning arms.
        prepare: plain Python, called before each run with the SciPy adjacency matrix (with
            self-loops on its diagonal). What it returns is the function's second argument. As it
            sees every arm, it implies `stationary_only`.
        limits: for any parameter, (low, high) such that low < value ≤ high.
        scans_arms: whether a round looks at every arm. It only sets the time that a job asks a
            cluster for.
        needs: any of "stationary arms", "ballooning arms", "a fixed graph", "an undirected graph",
            "self-loops", "a complete graph", "rewards in [0, 1]" and "subgaussian rewards". A
            problem that lacks one is refused.
        default_needs: for any parameter, one of those needs that only its default has.
        label: what figures and tables call it, unless a config gives a `label`.
        label_alone: likewise, with `side_observations: false`.
        by_horizon: for any parameter with no default, the function of the horizon that gives one.
        trust_numba: accept a run that differs from that of the same code as plain Python, as it
            does where rounding or an unstable sort decides a tie.
        records: the names of numbers of its own, which it sets through the verb `record`. They are
            stored by round beside its regret.

    Returns:
        The algorithm, for a config or for `graphbandits.simulate`.
    """
    made = partial(
        Algorithm,
        stationary_only=stationary_only or prepare is not None,
        prepare=prepare,
        limits=limits or {},
        scans_arms=scans_arms,
        needs=needs,
        default_needs=default_needs or {},
        label=label,
        label_alone=label_alone,
        by_horizon=by_horizon or {},
        trust_numba=trust_numba,
        records=parse_records(records),
    )
    return made if function is None else made(function)
