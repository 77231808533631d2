"""Numbers as text, and users' text made inert for each kind of output.

A *label* is text for display, in which $...$ is TeX maths and \\$ is a dollar sign.
"""

import math
import re

from graphbandits.common.tex import latex_maths, latex_text
from graphbandits.errors import UserError


def as_label(name: str) -> str:
    """The label that shows a name exactly as it is."""
    return name.replace("$", r"\$")


def label_pieces(label: str) -> list[str]:
    """Plain text and maths by turns, starting with text."""
    pieces = re.split(r"(?<!\\)\$", label)
    return [piece if place % 2 else piece.replace(r"\$", "$") for place, piece in enumerate(pieces)]


def parse_label(value: object) -> str:
    """A config's `label`, if both Matplotlib and LaTeX can typeset it."""
    label = " ".join(str(value).split())
    if not label or not label.isprintable():
        raise UserError(
            f"{value!r} is not allowed. Put a label in single quotes, so that \\ stays as it is."
        )
    if len(label_pieces(label)) % 2 == 0:
        raise UserError(f"'{label}' has a $ that is not closed. Write \\$ for a dollar sign.")
    if len(label_pieces(label)) > 1:
        from matplotlib.mathtext import MathTextParser

        try:
            MathTextParser("path").parse(label)
            latex(label)
        except ValueError as error:
            reason = str(error).strip().splitlines()[-1]
            raise UserError(f"'{label}' cannot be typeset: {reason}") from None
    return label


def plain(label: str) -> str:
    """For a terminal."""
    return "".join(label_pieces(label))


def latex(label: str) -> str:
    pieces = enumerate(label_pieces(label))
    return "".join(
        f"${latex_maths(p) or ' '}$" if place % 2 else latex_text(p) for place, p in pieces
    )


def markdown(text: object) -> str:
    return _escaped(" ".join(str(text).split()))


def markdown_label(label: str) -> str:
    pieces = label_pieces(" ".join(label.split()))
    maths = [piece.replace("<", r"\lt ").replace("|", r"\vert ") for piece in pieces]
    return "".join(f"${maths[n]}$" if n % 2 else _escaped(piece) for n, piece in enumerate(pieces))


def _escaped(text: str) -> str:
    escaped = re.sub(r"([\\`*_\[\]<>|~#&])", r"\\\1", text)
    return escaped.replace("$", "<span>&#36;</span>")  # Jupyter finds maths before it reads escapes


def rounded(value: float) -> str:
    """At least three significant digits."""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value and not 1e-3 <= abs(value) < 1e7:
        return f"{value:.2e}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    if abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if value else "0"


def with_interval(mean: float, low: float, high: float) -> str:
    """Ends that are NaN are left out."""
    ends = "" if math.isnan(low) else f" [{rounded(low)}, {rounded(high)}]"
    return rounded(mean) + ends


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def listed(words: list[str]) -> str:
    """Like `a, b and c`."""
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
