"""One style for every figure."""

import io
import tempfile
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from graphbandits.figures.fonts import fallback_fonts
from graphbandits.results.display import FigureOptions

_FAMILIES = {"sans-serif": "DejaVu Sans", "serif": "STIXGeneral", "monospace": "DejaVu Sans Mono"}
_SETTINGS = {
    **dict.fromkeys(["font.size", "axes.labelsize", "axes.titlesize", "figure.titlesize"], 8),
    **dict.fromkeys(["xtick.labelsize", "ytick.labelsize", "legend.fontsize"], 7.5),
    **dict.fromkeys(["axes.spines.top", "axes.spines.right", "legend.frameon"], False),
    **dict.fromkeys(["axes.grid", "axes.axisbelow"], True),
    "axes.linewidth": 0.6,
    "grid.color": "0.92",
    "lines.linewidth": 1.2,
    "lines.markersize": 3.8,
    "lines.markeredgewidth": 0.7,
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

    def __init__(self, settings: Any, **options: Any) -> None:
        super().__init__(**options)
        self.settings = settings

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
