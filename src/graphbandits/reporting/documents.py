"""Fills in the templates of the web page and of the Markdown documents."""

import base64
import io
import shlex
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

import jinja2
from markupsafe import Markup, escape
from PIL import Image

from graphbandits.common.text import label_pieces, markdown, markdown_label

TEMPLATES = Path(__file__).with_name("templates")


def render(template: str, folder: Path = TEMPLATES, **values: Any) -> str:
    """A template whose name holds `.html` is HTML, and any other is Markdown."""
    is_html = ".html" in template
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader([folder, TEMPLATES]),
        autoescape=is_html,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    filters: Mapping[str, Any] = {
        "label": _html_label if is_html else markdown_label,
        "text": markdown,
        "quoted": shlex.quote,
        "anchor": lambda name, kind: f"{kind}-{name.replace(' ', '.')}",
        "embedded": _embedded,
        "printed_width": _printed_width,
    }
    environment.filters.update(filters)
    return environment.get_template(template).render(values)


def _embedded(content: Path | bytes) -> str:
    """A file, or the bytes of a PNG, as a URL that holds it."""
    if isinstance(content, bytes):
        return _data_url("image/png", content)
    kinds = {".pdf": "application/pdf", ".csv": "text/csv"}
    return _data_url(kinds[content.suffix], content.read_bytes())


def _printed_width(picture: bytes) -> str:
    """In inches."""
    image = Image.open(io.BytesIO(picture))
    return f"{image.width / image.info['dpi'][0]:.2f}"


def _html_label(label: str) -> Markup:
    pieces = enumerate(label_pieces(label))
    return Markup("").join(_maths(piece) if place % 2 else escape(piece) for place, piece in pieces)


@cache
def _maths(formula: str) -> Markup:
    """As a picture, since the page loads nothing from outside."""
    from matplotlib import rc_context
    from matplotlib.mathtext import math_to_image

    picture = io.BytesIO()
    with rc_context({"savefig.transparent": True, "svg.hashsalt": "", "font.size": 11}):
        depth = math_to_image(f"${formula}$", picture, format="svg")
    lines = [line for line in picture.getvalue().splitlines() if b"dc:date" not in line]
    tag = Markup('<img class="maths" alt="{}" style="vertical-align: {}pt" src="{}">')
    return tag.format(formula, -round(float(depth), 1), _data_url("image/svg+xml", b"".join(lines)))


def _data_url(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
