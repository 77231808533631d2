"""A cell's keys in words."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from graphbandits.problems.rewards import reward_model
from graphbandits.problems.settings import setting_named

Keys = Mapping[str, Any]

_FORMS = {
    "algorithm": "{}",
    "setting": "{}",
    "distribution": "{} means",
    "rewards": "{} rewards",
    "graph": "{} graph",
    "epsilon": "ε = {:.12g}",
    "arms": "K = {:,}",
    "horizon": "T = {:,}",
}


def describe(keys: Keys, which: Iterable[str] | None = None) -> str:
    """Like `uniform means, Bernoulli rewards, ε = 0.1`. Keys that are None are left out."""
    shown = {key: keys.get(key) for key in (_FORMS if which is None else which)}
    if shown.get("rewards"):
        shown["rewards"] = reward_model(shown["rewards"]).title
    if is_ballooning(keys):  # there the horizon is the number of arms
        shown.pop("arms", None)
    return ", ".join(
        form.format(shown[key]) for key, form in _FORMS.items() if shown.get(key) is not None
    )


def is_ballooning(keys: Keys) -> bool:
    return "setting" in keys and setting_named(keys["setting"]).ballooning


def varying(rows: Sequence[Keys]) -> list[str]:
    """The keys that tell the rows apart."""
    return [key for key in rows[0] if len({row[key] for row in rows}) > 1]
