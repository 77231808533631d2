"""Draws a small study, and reads the words off its figure."""

import io
from itertools import pairwise

from matplotlib.text import Text
from support import compute, write_config

import graphbandits

TWO_BY_TWO = {"algorithms": ["ucb-n", "c-ucb"], "epsilons": [0.1, 0.2]}


def drawn(folder, which="regret", top=None, **changes):
    folder = compute(write_config(folder, top, **changes))
    made = graphbandits.plot(folder, which)
    made.savefig(io.BytesIO(), format="raw", dpi=made.dpi)
    return made, folder


def legend(figure):
    return [
        " ".join(text.get_text().split()) for each in figure.legends for text in each.get_texts()
    ]


def names_on(axes):
    """The names at the ends of the lines, none of which may cover another."""
    boxes = sorted((Text.get_window_extent(text) for text in axes.texts), key=lambda box: box.y0)
    assert all(lower.y1 <= upper.y0 for lower, upper in pairwise(boxes))
    assert all(box.x1 <= axes.figure.bbox.x1 for box in boxes)
    return [" ".join(text.get_text().split()) for text in axes.texts]
