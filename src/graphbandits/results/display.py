"""How an experiment is to be shown. None of it has any bearing on the numbers."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from functools import partial
from pathlib import Path
from typing import Any

from graphbandits.common.files import read_text
from graphbandits.common.text import as_label, parse_label
from graphbandits.common.values import (
    FALSE_WORDS,
    Unquoted,
    between,
    boolean,
    located,
    mapping,
    one_of,
    several,
    whole,
)
from graphbandits.errors import UserError
from graphbandits.problems.cell import Cell, Policy

METRICS = {"regret": "Regret", "best_share": "Share of pulls to a best arm"}
QUANTITIES = {
    "alpha": "Independence number α",
    "gamma": "Domination number γ",
    "w": "Largest Σ1/Δ over independent sets",
    "gap_min": "Smallest gap",
    "gap_max": "Largest gap",
}


@dataclass(frozen=True)
class FigureOptions:
    """The keys of `figure:`. None leaves the choice to the figure."""

    width: float | None = None  # in inches
    height: float | None = None
    title: str | None = None  # a label, which is empty if there is to be no heading
    font: str = "sans-serif"
    columns: int | None = None
    xscale: str | None = None
    yscale: str | None = None
    band: str = "interval"
    highlight: str | None = None  # an algorithm's name
    algorithms: Sequence[str] = ()  # the names of those to draw, if not all
    bounds: Sequence[str] = ()  # likewise
    x: str | None = None  # one of `QUANTITIES`
    metric: str = "regret"  # one of `METRICS`, or the name of a record
    style: str = ""  # the text of a Matplotlib style file

    def drawn(self, cells: Sequence[Cell]) -> list[Cell]:
        """Pick the cells whose algorithm is to be drawn."""
        wanted = set(self.algorithms)
        return [cell for cell in cells if not wanted or wanted & names_of(cell.policy)]

    def measured(self, cells: Sequence[Cell]) -> list[Cell]:
        """Pick those of them that have the metric."""
        drawn = self.drawn(cells)
        return [c for c in drawn if self.metric in METRICS or self.metric in c.policy.records]

    @property
    def metric_title(self) -> str:
        return METRICS.get(self.metric) or as_label(self.metric)

    @property
    def final_title(self) -> str:
        title = self.metric_title
        return f"Final {title.lower() if self.metric in METRICS else title}"

    def updated(self, entry: Any, folder: Path) -> "FigureOptions":
        """With the keys of a config's entry, whose paths start from `folder`."""
        scale = partial(one_of, choices=["linear", "log"], what="scale")
        parsers: dict[str, Callable[[Any], Any]] = {
            "width": partial(between, low=1.5, high=50),
            "height": partial(between, low=1, high=50),
            "title": _title,
            "font": _font,
            "columns": whole,
            "xscale": scale,
            "yscale": scale,
            "band": partial(one_of, choices=["interval", "quantiles", "none"], what="band"),
            "highlight": str,
            "algorithms": lambda names: list(map(str, several(names))),
            "bounds": lambda names: [str(name).replace("_", "-") for name in several(names)],
            "x": partial(one_of, choices=QUANTITIES, what="measured quantity"),
            "metric": _metric,
            "style": lambda name: _style(folder / str(name)),
        }
        values = {}
        for key, value in mapping(entry or {}, [each.name for each in fields(self)]).items():
            with located(key):
                values[key] = getattr(FigureOptions, key) if value is None else parsers[key](value)
        return replace(self, **values)


@dataclass(frozen=True)
class Display:
    figure: FigureOptions = field(default_factory=FigureOptions)
    looks: Mapping[str, int] = field(default_factory=dict)  # each algorithm's colour and marker
    readings: tuple[str, ...] = ()  # what was read from the user's data files

    @classmethod
    def described(cls, content: Mapping[str, Any]) -> "Display":
        """The inverse of `dataclasses.asdict`."""
        return cls(FigureOptions(**content["figure"]), content["looks"], tuple(content["readings"]))


def names_of(policy: Policy) -> set[str]:
    """The names by which the key `algorithms` may ask for it."""
    return {policy.name, policy.full_name, policy.label or policy.name}


def _metric(value: Any) -> str:
    name = str(value).strip()
    return name.lower() if name.lower() in METRICS else name


def _title(value: Any) -> str | None:
    """`false` asks for no heading, and `true` for the usual one."""
    if isinstance(value, bool | Unquoted) and str(value).lower() in ("true", *FALSE_WORDS):
        return None if boolean(value) else ""
    return parse_label(value) if str(value).strip() else ""


def _font(value: Any) -> str:
    family = str(value).strip()
    if family.lower() in ("serif", "sans-serif", "monospace"):
        return family.lower()
    from matplotlib.font_manager import fontManager

    installed = {font.name.lower(): font.name for font in fontManager.ttflist}
    return installed[one_of(family, [*sorted(installed), "serif", "sans-serif"], "installed font")]


def _style(path: Path) -> str:
    from matplotlib import rc_params_from_file

    with located(path):
        text = read_text(path)
        try:
            rc_params_from_file(path, fail_on_error=True, use_default_template=False)
        except (KeyError, ValueError) as error:
            raise UserError(f"Matplotlib refused it: {error}") from None
    return text
