"""Numbers as text, and users' text made inert for each kind of output."""

import math
import re
import unicodedata


def _greek(letter: str) -> str:
    name = unicodedata.name(letter).split()[-1].lower().replace("lamda", "lambda")
    return f"$\\{name.capitalize() if letter.isupper() else name}$"


_LATEX = {
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "`": r"\textasciigrave{}",
    "[": "{[}",  # after \\ it would start an optional argument
    "*": "{*}",
    **{letter: _greek(letter) for letter in "αβγδζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"},
    "ε": r"$\varepsilon$",
    **{character: "\\" + character for character in "&%$#_{}"},
}


def latex(text: object) -> str:
    return str(text).translate(str.maketrans(_LATEX))


def markdown(text: object) -> str:
    escaped = re.sub(r"([\\`*_\[\]<>|~#&])", r"\\\1", " ".join(str(text).split()))
    return escaped.replace("$", "<span>&#36;</span>")  # Jupyter finds maths before it reads escapes


def plot_text(text: str) -> str:
    return text.replace("$", r"\$")


def rounded(value: float) -> str:
    """At least three significant digits."""
    if math.isinf(value):
        return "∞" if value > 0 else "-∞"
    if value and not 1e-3 <= abs(value) < 1e7:
        return f"{value:.2e}".replace("e+0", "e").replace("e+", "e").replace("e-0", "e-")
    return f"{value:,.0f}" if abs(value) >= 99.95 else f"{value:#.3g}" if value else "0"
