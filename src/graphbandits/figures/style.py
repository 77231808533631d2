"""One style for every figure, and the ways in which the curves of a panel are told apart."""

import io
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import matplotlib
import numpy as np
from matplotlib.colors import to_rgb
from matplotlib.figure import Figure

from graphbandits.figures.fonts import fallback_fonts
from graphbandits.figures.looks import LOOKS, assign_looks
from graphbandits.results.captions import Captions, joined, varying
from graphbandits.results.display import FigureOptions

DASHES: list[Any] = ["-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1, 1, 1)), (0, (8, 2))]
DASHES += [(0, (3, 1, 1, 1, 1, 1)), (0, (2, 3)), (0, (8, 1, 1, 1, 1, 1))]
_FILLS = ["full", "none", "left", "top"]
_FAMILIES = {"sans-serif": "DejaVu Sans", "serif": "STIXGeneral", "monospace": "DejaVu Sans Mono"}
_SETTINGS = {
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize", "figure.titlesize"], 8),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 7.5),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    **dict.fromkeys(["axes.grid", "axes.axisbelow", "axes.formatter.use_mathtext"], True),
    "axes.formatter.limits": (-3, 4),
    "axes.linewidth": 0.6,
    "grid.color": "0.92",
    "lines.linewidth": 1.2,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0.8,
    "legend.handlelength": 2.8,
    "legend.columnspacing": 1.2,
    "legend.handletextpad": 0.5,
    "legend.borderpad": 0.1,
    "legend.labelspacing": 0.3,
    "text.hinting": "no_hinting",  # so that a text is as wide at any resolution
    "pdf.fonttype": 42,
    "savefig.dpi": 200,
}


class StyledFigure(Figure):
    """A figure that is saved and shown with its own settings, whatever the global ones are."""

    settings: Any

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(self.settings):
            super().savefig(*arguments, **options)

    def _repr_png_(self) -> bytes:
        self.savefig(picture := io.BytesIO(), format="png", dpi=130)
        return picture.getvalue()


def style_settings(options: FigureOptions, text: str = "") -> Any:
    """Matplotlib's settings for a figure that holds this text. The user's style file comes last."""
    others, _ = fallback_fonts(text)
    settings: Any = {k: v for k, v in matplotlib.rcParamsDefault.items() if k != "backend"}
    settings |= _SETTINGS | {"font.family": [_FAMILIES.get(options.font, options.font)]}
    if options.font == "serif":
        settings["mathtext.fontset"] = "stix"
    if options.style:
        with tempfile.TemporaryDirectory() as folder:
            (file := Path(folder) / "style").write_text(options.style, encoding="utf-8")
            settings |= matplotlib.rc_params_from_file(file, use_default_template=False)
    settings["font.family"] = [*dict.fromkeys([*settings["font.family"], "DejaVu Sans", *others])]
    if others:  # most of those fonts have outlines that a PDF cannot hold as TrueType
        settings["pdf.fonttype"] = 3
    return settings | {"savefig.bbox": None}  # cropping would change the width


def use_style() -> None:
    """Give all later Matplotlib figures this style. The notebooks of format 1 call it."""
    matplotlib.rcParams.update(style_settings(FigureOptions()))


def line_styles(
    curves: Sequence[Captions],
    looks: Sequence[int] | None = None,
    factors: Sequence[str] | None = None,
) -> list[dict[str, Any]]:
    """Matplotlib options that tell curves apart, with their labels.

    Colour and marker show the algorithm, and their shade its parameters. Dashes show the first of
    the `factors`, which are the other keys to tell apart, and the markers' fill shows the rest. The
    notebooks of format 1 give only the curves.
    """
    if looks is None:
        names = [str(curve["algorithm"]).partition("(")[0] for curve in curves]
        looks = list(map(assign_looks([names]).__getitem__, names))
    if factors is None:
        factors = [key for key in varying(curves) if key != "algorithm"]
    dashes, fills = (_ranks(curves, keys) for keys in (factors[:1], factors[1:]))
    styles = []
    for place, (curve, look) in enumerate(zip(curves, looks, strict=True)):
        variants = {
            c["algorithm"]: 0 for c, other in zip(curves, looks, strict=True) if other == look
        }
        variant = list(variants).index(curve["algorithm"])
        shade = (variant, len(variants)) if len(variants) > 1 else (fills[place], max(fills) + 1)
        styles.append(
            {
                "color": _shaded(LOOKS[look][0], *shade),
                "marker": LOOKS[look][1],
                "linestyle": DASHES[(dashes[place] if factors else variant) % len(DASHES)],
                "fillstyle": _FILLS[fills[place] % len(_FILLS)],
                "label": joined(curve, ["algorithm", *factors]),
            }
        )
    return styles


def _ranks(curves: Sequence[Mapping[str, Any]], keys: Sequence[str]) -> list[int]:
    """For each curve, which of the distinct values of these keys it has."""
    values = [joined(curve, keys) for curve in curves]
    return list(map(list(dict.fromkeys(values)).index, values))


def _shaded(colour: str, rank: int, count: int) -> tuple[float, ...]:
    """The first of several shades is the colour itself. The others are darker, then lighter."""
    base = np.array(to_rgb(colour))
    steps = [0, *np.linspace(-0.65, 0, count // 2, endpoint=False)]
    step = [*steps, *np.linspace(0.55, 0, count - len(steps), endpoint=False)][rank]
    step = step if base.any() else abs(step) if step < 0 else step / 2  # black can only get lighter
    return tuple(base * (1 + step) if step < 0 else base + (1 - base) * step)
