"""The entries of `distributions:`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from graphbandits.config.means_files import read_means
from graphbandits.config.values import display_name, located, mapping, number, one_of, several
from graphbandits.engine.rewards import MODELS
from graphbandits.errors import UserError, suggest
from graphbandits.instances.choice import Choice
from graphbandits.instances.means import LAWS, law_of

_KEYS = {
    "means": [],
    "file": ["column", "successes", "trials", "id"],
    "best": ["others"],
    "scipy": [],
}


@dataclass(frozen=True)
class Distribution:
    choice: Choice
    span: tuple[float, float]  # the lowest and highest mean there can be
    rewards: str | None = None  # if the entry names a model
    ids: list[str] | None = None

    def check_rewards(self, rewards: str) -> None:
        low, high = self.span
        drawn = self.choice.kind in (*LAWS, "scipy")
        if rewards != "gaussian" and not 0 <= low <= high <= 1:
            raise UserError(
                f"{rewards} rewards need means in [0, 1], but those of '{self.choice.name}' run "
                f"from {low:g} to {high:g}. Set `rewards: gaussian`, or change the means."
            )
        if rewards == "beta" and not drawn and (low == 0 or high == 1):
            raise UserError(
                f"beta rewards need means strictly inside (0, 1), but '{self.choice.name}' has a "
                "mean of 0 or 1. Set `rewards: bernoulli`, or change the means."
            )


def parse_distribution(entry: Any, folder: Path) -> Distribution:
    entry = entry if isinstance(entry, dict) else {"name": entry}
    form = next((key for key in _KEYS if key in (str(typed).lower() for typed in entry)), None)
    allowed = [form, *_KEYS[form]] if form else list(_KEYS)
    options = mapping(entry, ["name", "rewards", *allowed], others=form == "scipy")
    rewards = options.pop("rewards", None)
    rewards = None if rewards is None else one_of(rewards, MODELS, "reward model")

    if form is None:
        name = one_of(options.get("name"), LAWS, "distribution")
        return Distribution(
            Choice(name, name), (-np.inf, np.inf) if name == "normal" else (0, 1), rewards
        )

    usual = {"means": "listed", "best": "one-best"}.get(form) or Path(str(options[form])).stem
    name = display_name(options.pop("name", usual))
    if form == "scipy":
        choice = _law(name, options)
        return Distribution(choice, law_of(choice).support(), rewards)
    if form == "best":
        best, others = number(options["best"]), number(options.get("others", "`others` is missing"))
        if best <= others:
            raise UserError(f"best is {best} and others is {others}. Make best the larger.")
        return Distribution(
            Choice(name, "one-best", {"best": best, "others": others}), (others, best), rewards
        )
    if form == "means":
        with located("means"):
            means, ids = np.array([number(m) for m in several(options["means"])], float), None
    else:
        means, ids = _file(options, folder)
    return listed(name, means, rewards, ids)


def listed(
    name: str, means: Any, rewards: str | None, ids: list[str] | None = None
) -> Distribution:
    return Distribution(
        Choice(name, "listed", data=means), (means.min(), means.max()), rewards, ids
    )


def _file(options: dict[str, Any], folder: Path) -> tuple[Any, list[str] | None]:
    given = {key for key in ("column", "successes", "trials") if options.get(key) is not None}
    if given not in ({"column"}, {"successes", "trials"}):
        raise UserError("A file of means needs either `column`, or both `successes` and `trials`.")
    column, trials, id_column = (
        None if options.get(key) is None else str(options[key])
        for key in ("column", "trials", "id")
    )
    successes = list(dict.fromkeys(map(str, several(options["successes"])))) if trials else []
    return read_means(folder / str(options["file"]), column, successes, trials, id_column)


def _law(name: str, options: dict[str, Any]) -> Choice:
    from scipy import stats

    laws = {key: law for key, law in vars(stats).items() if isinstance(law, stats.rv_continuous)}
    source = str(options.pop("scipy")).lower()
    if source not in laws:
        raise UserError(f"scipy.stats has no continuous law '{source}'. {suggest(source, laws)}")
    shapes = laws[source].shapes.split(", ") if laws[source].shapes else []
    choice = Choice(name, "scipy", {key: number(value) for key, value in options.items()}, source)
    known = set(shapes) <= options.keys() <= {*shapes, "loc", "scale"}
    if not known or np.isnan(law_of(choice).support()).any():
        raise UserError(
            f"{options} are not valid parameters of scipy.stats.{source}. "
            f"It takes: {', '.join([*shapes, 'loc (optional)', 'scale (optional)'])}."
        )
    return choice
