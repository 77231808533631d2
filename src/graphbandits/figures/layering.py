"""The layering of a sequence of pulls, after Figure 1 of Lykouris, Tardos and Wali."""

from collections.abc import Sequence
from typing import Any

import networkx as nx
from matplotlib import rc_context

from graphbandits.common.text import as_label
from graphbandits.figures.style import StyledFigure, style_settings
from graphbandits.papers.lykouris2020.layering import layers
from graphbandits.results.display import FigureOptions

_PULLED, _OBSERVED = "#00684C", "#E69F00"


def layering_figure(edges: Sequence[Sequence[str]], pulls: Sequence[str]) -> StyledFigure:
    settings = style_settings(FigureOptions(), "".join(pulls) + "".join(map("".join, edges)))
    with rc_context(settings):
        return _draw(edges, pulls, settings)


def _draw(edges: Sequence[Sequence[str]], pulls: Sequence[str], settings: Any) -> StyledFigure:
    graph = nx.Graph(edges)
    graph.add_nodes_from(pulls)
    placed, places = layers(graph, pulls), nx.circular_layout(sorted(graph))
    figure = StyledFigure(settings, figsize=(2.25 * max(max(placed), 3), 2.7), layout="constrained")
    for layer, axes in enumerate(figure.subplots(1, max(placed), squeeze=False)[0], start=1):
        here = {arm: t for t, arm in enumerate(pulls, start=1) if placed[t - 1] == layer}
        first_seen, first_edges = dict(here), []
        for arm, t in here.items():
            for other in graph[arm]:
                if other not in first_seen:
                    first_seen[other] = t
                    first_edges.append((arm, other))
        colours = [
            _PULLED if a in here else "#FBE3B0" if a in first_seen else "white" for a in graph
        ]
        nx.draw(graph, places, axes, node_color=colours, edgecolors="0.2", edge_color="0.7")
        for arm in graph:
            ink = "white" if arm in here else "black"
            axes.text(*places[arm], as_label(arm), ha="center", va="center", fontsize=12, color=ink)
        nx.draw_networkx_edges(graph, places, first_edges, 2.5, _OBSERVED, ax=axes)
        for arm, t in first_seen.items():
            axes.text(*1.5 * places[arm], f"t = {t}", ha="center", va="center", fontsize=8)
        title = f"Layer {layer}: pulls of {', '.join(here)}"
        axes.set(title=as_label(title), xlim=(-1.7, 1.9), ylim=(-1.7, 1.7), aspect="equal")
    figure.supxlabel(
        as_label(f"Pulls: {', '.join(pulls)}. Dark: pulled in this layer. ")
        + "t: when the layer first observes the arm, along the thick edge.",
        fontsize=8,
    )
    return figure
