"""Numbers and settings in words, and users' text made inert for each kind of output."""

import math
import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import Any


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


def describe(keys: Mapping[str, Any], which: Iterable[str] | None = None) -> str:
    """Like `uniform means, Bernoulli rewards, ε = 0.1`. Keys that are None are left out."""
    forms = {
        "algorithm": "{}",
        "setting": "{}",
        "distribution": "{} means",
        "rewards": "{} rewards",
        "graph": "{} graph",
        "epsilon": "ε = {:.12g}",
        "arms": "K = {:,}",
        "horizon": "T = {:,}",
    }
    shown = {key: keys.get(key) for key in (forms if which is None else which)}
    if shown.get("rewards") not in (None, "correlated"):
        shown["rewards"] = str(shown["rewards"]).capitalize()
    if keys.get("setting") == "ballooning":
        shown.pop("arms", None)
    return ", ".join(
        form.format(shown[key]) for key, form in forms.items() if shown.get(key) is not None
    )


def varying(rows: Sequence[Mapping[str, Any]]) -> list[str]:
    """The keys that tell the rows apart."""
    return [key for key in rows[0] if len({row[key] for row in rows}) > 1]
