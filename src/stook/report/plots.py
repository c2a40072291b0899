"""Scores by method and number of clusters, as a PNG image. It needs the `plots` extra."""

from collections.abc import Mapping, Sequence
from itertools import cycle
from math import ceil
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

# Okabe and Ito's colours, with a grey for their yellow. The markers tell the series apart in print.
_COLOURS = ("#000000", "#0072b2", "#56b4e9", "#009e73", "#e69f00", "#d55e00", "#cc79a7", "#8c8c8c")
_MARKERS = "os^Dv<P>"
_PANEL = 4.4, 3.3  # inches
_MOST_TICKS = 12


class Point(NamedTuple):
    series: str
    k: int | None
    mean: float
    spread: float = 0


class _Style(NamedTuple):
    colour: str
    marker: str


def plot(panels: Mapping[str, Sequence[Point]], path: Path) -> None:
    """A panel for each title: a curve over k for each series or, if there is only one k, a row for each."""
    points = [point for panel in panels.values() for point in panel]
    styles = dict(zip(dict.fromkeys(each.series for each in points), cycle(map(_Style, _COLOURS, _MARKERS))))
    ks = {each.k for each in points}
    rows = max(1, ceil(len(panels) / 3))
    columns = max(1, ceil(len(panels) / rows))
    figure = Figure(figsize=(_PANEL[0] * max(columns, 1.6), _PANEL[1] * rows + 0.8), layout="constrained")
    for place, (title, panel) in enumerate(panels.items(), 1):
        axes = figure.add_subplot(rows, columns, place)
        axes.set_title(title, loc="left")
        axes.spines[["top", "right"]].set_visible(False)
        axes.grid(alpha=0.25)
        (_curves if len(ks) > 1 else _rows)(axes, panel, styles)
    if len(ks) > 1:
        lines = {line.get_label(): line for axes in figure.axes for line in axes.lines}
        figure.legend(handles=lines.values(), loc="outside upper center", ncols=4 * min(columns, 2), frameon=False)
    if any(each.spread for each in points):
        marks = "Bands" if len(ks) > 1 else "Bars"
        figure.supxlabel(f"{marks} reach one standard deviation either side of the mean.", size="small", color="0.35")
    if not panels:
        figure.text(0.5, 0.5, "No run has a score.", horizontalalignment="center")
    figure.savefig(path, format="png", dpi=150)


def _curves(axes: Axes, points: Sequence[Point], styles: Mapping[str, _Style]) -> None:
    for series, (colour, marker) in styles.items():
        if own := sorted((each.k, each.mean, each.spread) for each in points if each.series == series and each.k):
            ks, means, spreads = np.array(own).T
            axes.plot(ks, means, color=colour, marker=marker, markersize=4, linewidth=1.4, label=series)
            axes.fill_between(ks, means - spreads, means + spreads, color=colour, alpha=0.12, linewidth=0)
    axes.set_xlabel("Number of clusters")
    if len(ticks := sorted({each.k for each in points if each.k})) <= _MOST_TICKS:
        axes.set_xticks(ticks)
    else:
        axes.xaxis.set_major_locator(MaxNLocator(integer=True))


def _rows(axes: Axes, points: Sequence[Point], styles: Mapping[str, _Style]) -> None:
    for row, each in enumerate(points):
        colour, marker = styles[each.series]
        axes.errorbar(each.mean, row, xerr=each.spread or None, color=colour, marker=marker, capsize=3)
    axes.set_yticks(range(len(points)), [each.series for each in points])
    axes.set_ylim(len(points) - 0.5, -0.5)
    axes.set_xlabel(f"At k = {points[0].k}" if points[0].k else "At the k that each method chose")
    axes.xaxis.set_major_locator(MaxNLocator(5))
