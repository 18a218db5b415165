"""The pictures of the paper's experiment (chapter 08)."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.ticker import EngFormatter, MaxNLocator

from mlrefined_cs.plots.style import DASHES, GREY, INK, PALE, SERIES, finish

# A method keeps its colour from one figure to the next.
_SERIES_OF = {"Thresholding": 0, "Weighting": 1, "MetaCost": 2, "CSC-inside": 3, "Elkan": 4}


def nested_folds(ax: Axes) -> None:
    """One outer fold of ten, and under it the inner folds that split its training rows again.

    Readers' copies of the first release of chapter 08 draw it.
    """
    training, validation, test = PALE, SERIES[4], SERIES[3]

    def strip(top: float, width: float, held_out: int, colour: str) -> None:
        colours = [colour if block == held_out else training for block in range(10)]
        blocks = [(block * width, width) for block in range(10)]
        ax.broken_barh(blocks, (top, 0.8), facecolors=colours, edgecolor="white", linewidth=2)

    strip(0, 10, 9, test)
    for row, fold in (1.5, 0), (2.5, 1), (4, 9):
        strip(row, 9, fold, validation)
    notes = [(45.0, 0.4, "training set"), (95.0, 0.4, "test"), (45.0, 3.6, "⋮")]
    notes += [
        (4.5, 1.9, "validate"),
        (13.5, 2.9, "validate"),
        (85.5, 4.4, "validate"),
        (49.5, 1.9, "train"),
    ]
    for across, down, text in notes:
        ax.text(across, down, text, ha="center", va="center", color=INK, fontsize=11)
    names = ["an outer fold", "inner fold 1", "inner fold 2", "inner fold 10"]
    ax.set_yticks([0.4, 1.9, 2.9, 4.4], names)
    ax.tick_params(axis="y", length=0)
    ax.spines["left"].set_visible(False)
    ax.set(xlim=(0, 100), ylim=(5.1, -0.2), xlabel="Share of the data set's rows (%)")


def method_lines(ax: Axes, across: Sequence[int], costs: pd.DataFrame, **settings: Any) -> None:
    """A line for each column of `costs`, in that method's own colour and dashes."""
    for method, curve in costs.items():
        series = _SERIES_OF[str(method)]
        ax.plot(across, curve, color=SERIES[series], ls=DASHES[series], lw=1.8, label=method)
    finish(ax, {"xticks": across} | settings)


def panel_for_each_set(
    axes: np.ndarray,
    totals: pd.DataFrame,
    methods: Sequence[str],
    points: Sequence[str],
    *,
    xlabel: str,
) -> None:
    """Mean total cost, with a band of one standard deviation over the runs on either side.

    The cheaper constant prediction is drawn too, but may not stretch a panel's scale.
    """
    across = [int(point.replace(":", " ").split()[0]) for point in points]
    for ax, (name, rows) in zip(axes.flat, totals.groupby("dataset"), strict=True):
        by_point = rows.groupby("point", observed=True)
        mean, spread = by_point.mean().loc[list(points)], by_point.std().loc[list(points)]
        method_lines(ax, across, mean[list(methods)])
        for method in methods:
            edges = mean[method] - spread[method], mean[method] + spread[method]
            ax.fill_between(
                across, *edges, color=SERIES[_SERIES_OF[method]], alpha=0.18, linewidth=0
            )
        ax.set_ylim(ax.get_ylim())
        ax.plot(across, mean.Constant, color=GREY, lw=1, label="constant prediction")
        ax.set_title(str(name), pad=2)
        ax.yaxis.set(major_locator=MaxNLocator(3), major_formatter=EngFormatter(sep=""))
        ax.tick_params(labelsize=11)
    sheet = ax.get_figure()
    sheet.supylabel("Total misclassification cost", fontsize=13)
    entries = ax.get_legend_handles_labels()
    sheet.legend(*entries, loc="outside lower center", ncols=5, borderpad=0)
    for ax in axes[-1]:
        ax.set_xlabel(xlabel, labelpad=1)


def gaps(ax: Axes, by_set: pd.Series, **settings: Any) -> None:
    """A bar from zero for each data set, dark where it is negative."""
    for side, colour in (by_set < 0, INK), (by_set >= 0, SERIES[1]):
        ax.hlines(np.flatnonzero(side), 0, by_set[side], color=colour, linewidth=13)
    finish(ax, settings)


def rows_for_sets(ax: Axes, names: Sequence[str], **settings: Any) -> None:
    """The frame in which `gaps` draws."""
    ax.set_yticks(range(len(names)), names)
    ax.set_ylim(len(names) - 0.4, -0.6)
    ax.axvline(0, color=GREY, linewidth=1)
    finish(ax, settings)
