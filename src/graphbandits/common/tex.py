"""Text and Matplotlib's maths, written so that LaTeX compiles them."""

import re
import unicodedata
from collections import deque
from functools import cache

from graphbandits.common.tex_names import AMS, LETTERS, PLAIN, T1_LETTERS
from graphbandits.errors import UserError

_ESCAPES = {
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
    **{character: "\\" + character for character in "&%$#_{}"},
}
_ACCENTS = """acute bar breve check ddot dddot ddddot dot grave hat mathring tilde vec widehat
widetilde overleftarrow overrightarrow overleftrightarrow overline underline"""
_FONTS = "mathrm mathit mathbf mathsf mathtt mathcal mathnormal mathbb mathfrak boldsymbol"
_ARGUMENTS = {  # how many each command takes
    **dict.fromkeys([*PLAIN, *AMS, "rm", "it", "bf", "sf", "tt", "cal", "middle"], 0),
    **dict.fromkeys(f"{_ACCENTS} {_FONTS} sqrt operatorname substack phantom".split(), 1),
    **dict.fromkeys(["frac", "dfrac", "binom", "overset", "underset"], 2),
}
_RENAMED = {
    **{"mathscr": "mathcal", "mathbfit": "boldsymbol", "widebar": "overline"},
    **{"mathregular": "mathrm", "mathdefault": "mathrm", "underbar": "underline"},
    **{'"': "ddot", "'": "acute", "`": "grave", "~": "tilde", ".": "dot", "^": "hat"},
}
# These fonts have other symbols in place of small letters and digits.
_CAPITALS_ONLY = {"mathbb": "mathbf", "mathcal": "mathit"}
_IN_MATHS = {"'": "{'}", "%": r"\%", "#": r"\#", "&": r"\&", r"\[": "[", r"\]": "]"}
_AMS_COMMANDS = "mathbb mathfrak boldsymbol operatorname substack dfrac binom overset underset text"
_TOKEN = re.compile(r"\\text *\{(?:\\.|[^{}]|\{[^{}]*\})*\}|\\hspace *\{[^}]*\}|\\[a-zA-Z]+|\\.|.")


def latex_text(text: str) -> str:
    return "".join(map(_character, text))


def _character(character: str) -> str:
    if character.isascii() or character in LETTERS + T1_LETTERS:
        return _ESCAPES.get(character, character)
    if symbol := _symbol(character):
        return f"${symbol}$"
    # Only XeLaTeX and LuaLaTeX define \Umathcode, and only they can set any script.
    return rf"\ifdefined\Umathcode {character}\else\texttt{{U+{ord(character):04X}}}\fi{{}}"


def _symbol(character: str) -> str:
    """Write a character such as ≥, α or ₁ as maths, or return "" if it is not one."""
    form, plain = unicodedata.decomposition(character), unicodedata.normalize("NFKC", character)
    plain = plain.replace("−", "-")
    if form.startswith(("<sub>", "<super>")) and plain.isascii():
        return f"{{}}{'_' if form.startswith('<sub>') else '^'}{{{plain}}}"
    if "DOUBLE-STRUCK CAPITAL" in unicodedata.name(character, "") and plain.isascii():
        return rf"\mathbb{{{plain}}}"
    return _symbols().get(character, "")


@cache
def _symbols() -> dict[str, str]:
    from matplotlib.mathtext import get_unicode_index

    found = {}
    for name in [*AMS, *PLAIN]:
        try:
            if not _ARGUMENTS[name]:
                found[chr(get_unicode_index(f"\\{name}"))] = f"\\{name}"
        except ValueError:  # a function such as \log, or a space
            continue
    return found | {"ε": r"\varepsilon", "−": "-", "√": r"\surd", "′": "{'}"}


def latex_maths(formula: str) -> str:
    """Rewrite a formula that Matplotlib accepts, or refuse it if LaTeX has no such command.

    Every argument and every sub- or superscript gets braces, without which LaTeX is the stricter.
    """
    tokens = deque(_TOKEN.findall(formula))
    return _until(None, tokens)


def _until(end: str | None, tokens: deque[str]) -> str:
    pieces = []
    while tokens and tokens[0] != end:
        pieces.append(_atom(tokens))
    if tokens:
        tokens.popleft()
    return "".join(pieces)


def _argument(tokens: deque[str]) -> str:
    while tokens and tokens[0].isspace():
        tokens.popleft()
    is_group = bool(tokens) and tokens[0] == "{"
    atom = _atom(tokens) if tokens else ""
    return atom if is_group else f"{{{atom}}}"


def _atom(tokens: deque[str]) -> str:
    token = tokens.popleft()
    if token == "{":
        return "{" + _until("}", tokens) + "}"
    if token in ("^", "_"):
        return token + _argument(tokens)
    if token == r"\left":
        inside = _until(r"\right", tokens)
        return rf"\left {inside}\right {_argument(tokens)[1:-1]} "
    if boxed := re.fullmatch(r"\\(text|hspace) *\{(.*)\}", token):
        text = latex_text(re.sub(r"\\(\W)", r"\1", boxed[2]))
        return rf"\text{{{text}}}" if boxed[1] == "text" else rf"\hspace{{{float(boxed[2]):f}em}}"
    if not token.isascii():
        return f"{{{_symbol(token)}}}" if _symbol(token) else rf"\text{{{_character(token)}}}"
    name = _RENAMED.get(token[1:], token[1:]) if token.startswith("\\") else ""
    if not name.isalpha():
        return _IN_MATHS.get(token, token)
    if name not in _ARGUMENTS:
        raise UserError(f"LaTeX has no command {token}, so table.tex would not compile")
    root = ""
    if name == "sqrt" and tokens and tokens[0] == "[":
        tokens.popleft()
        root = "[{" + _until("]", tokens) + "}]"
    arguments = "".join(_argument(tokens) for _ in range(_ARGUMENTS[name]))
    if name in _CAPITALS_ONLY and not re.fullmatch(r"\{[A-Z ]*\}", arguments):
        name = _CAPITALS_ONLY[name]
    return f"\\{name}{root}{arguments}" + (
        " " if tokens and tokens[0].isalpha() and not arguments else ""
    )


def packages_for(latex: str) -> list[str]:
    """List the lines of a preamble that this LaTeX needs."""
    commands = set(re.findall(r"\\([a-zA-Z]+)", latex))
    needed = {
        "{booktabs}": "toprule" in commands,
        "{amsmath,amssymb}": commands & {*AMS, *_AMS_COMMANDS.split()},
        "{graphicx}": "resizebox" in commands,
        "[T1]{fontenc}": set(latex) & set(T1_LETTERS),
    }
    return [rf"\usepackage{package}" for package in needed if needed[package]]
