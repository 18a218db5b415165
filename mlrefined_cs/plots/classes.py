"""Pictures of two classes: their points, a boundary between them, and the errors it makes."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from mlrefined_cs.plots.style import (
    INK,
    NEGATIVE,
    NEGATIVE_MARKER,
    POSITIVE,
    POSITIVE_MARKER,
    finish,
)

NAMES = ("negative", "positive")
LOOKS = ((NEGATIVE, NEGATIVE_MARKER), (POSITIVE, POSITIVE_MARKER))


def points(
    ax: Axes,
    X: ArrayLike,
    y: ArrayLike,
    beta: ArrayLike | None = None,
    *,
    names: tuple[str, str] = NAMES,
    area: float = 36,
    legend: str | None = "best",
    **settings: Any,
) -> None:
    """Points in a plane, each with a marker of `area * beta`. Labels above 0 are positive.

    With a single feature, the label is the second coordinate.
    """
    labels = np.asarray(y)
    places = np.reshape(np.asarray(X, dtype=float), (len(labels), -1))
    places = places if places.shape[1] > 1 else np.column_stack([places, labels])
    areas = area * (np.ones(len(labels)) if beta is None else np.asarray(beta))
    # A marker is sized by its bounding square, of which a circle fills more than a triangle.
    for positive, fill in enumerate((np.pi / 4, 0.5)):
        rows, (colour, marker) = (labels > 0) == positive, LOOKS[positive]
        (across, up), sizes = places[rows].T, areas[rows] / fill
        look: dict[str, Any] = {"color": colour, "marker": marker, "alpha": 0.6, "linewidth": 0}
        if len(np.unique(sizes)) == 1:  # several times quicker than scatter, which a slider feels
            ax.plot(across, up, markersize=np.sqrt(sizes[0]), markeredgewidth=0, zorder=1, **look)
        elif len(sizes):
            ax.scatter(across, up, sizes, **look)
    if legend:
        class_legend(ax, names, legend)
    finish(ax, settings)


def crosses(ax: Axes, X: ArrayLike, *, label: str) -> None:
    """A cross on each of some points in a plane. To list its `label`, draw `points` afterwards."""
    ax.plot(*np.transpose(X), "x", color=INK, markersize=6, markeredgewidth=1.2, label=label)


def class_legend(ax: Axes, names: tuple[str, str] = NAMES, place: str = "best") -> None:
    """A legend of the two classes, followed by any labelled lines.

    The place "below" is a row under the figure, where it covers no point.
    """
    handles = [Line2D([], [], color=c, marker=m, markersize=9, linestyle="") for c, m in LOOKS]
    others, labels = ax.get_legend_handles_labels()
    entries = handles + others, [*names, *labels]
    if place == "below":
        ax.figure.legend(*entries, loc="outside lower center", ncols=len(entries[1]))
    else:
        ax.legend(*entries, loc=place)  # type: ignore[call-overload]


def boundary(
    ax: Axes, w: ArrayLike, *, label: str | None = None, colour: str = INK, dashes: Any = "-"
) -> None:
    """The line `w[0] + w[1] x + w[2] y = 0` across the present view; one feature's is vertical.

    To list its `label`, draw `points` afterwards or call `class_legend`.
    """
    bias, *slopes = np.asarray(w, dtype=float)
    normal = np.array([*slopes, 0][:2])
    if normal.any():
        nearest, along = -bias * normal / (normal @ normal), np.array([-normal[1], normal[0]])
        view = ax.dataLim.frozen()
        ax.axline(nearest, nearest + along, color=colour, linestyle=dashes, label=label)
        ax.dataLim.set(view)  # the two points that fix the line must not stretch the axes


def shade(ax: Axes, w: ArrayLike) -> None:
    """Tint each side of the boundary of `w` in its class's colour. Draw the points first."""
    bias, *slopes = np.asarray(w, dtype=float)
    (left, right), (bottom, top) = ax.get_xlim(), ax.get_ylim()
    corners = np.array([[left, bottom], [right, bottom], [right, top], [left, top]])
    scores = bias + corners @ [*slopes, 0][:2]
    ax.set_autoscale_on(False)
    for positive, (colour, _) in enumerate(LOOKS):
        inside, outline = (scores >= 0) == positive, []
        for i, j in (0, 1), (1, 2), (2, 3), (3, 0):
            if inside[i]:
                outline.append(corners[i])
            if inside[i] != inside[j]:
                share = scores[i] / (scores[i] - scores[j])
                outline.append(corners[i] + share * (corners[j] - corners[i]))
        if outline:
            ax.fill(*np.transpose(outline), color=colour, alpha=0.08, linewidth=0, zorder=0)


def histograms(
    ax: Axes,
    scores: ArrayLike,
    y: ArrayLike,
    *,
    bins: Any = 25,
    names: tuple[str, str] = NAMES,
    legend: str | None = "best",
    **settings: Any,
) -> None:
    """How many examples of each class have each score. Labels above 0 are positive."""
    values, positive = np.asarray(scores), np.asarray(y) > 0
    edges = np.histogram_bin_edges(values, bins)
    for rows, name, (colour, _) in zip((~positive, positive), names, LOOKS, strict=True):
        counts = np.histogram(values[rows], edges)[0]
        ax.stairs(counts, edges, fill=True, color=colour, alpha=0.35, label=name)
        ax.stairs(counts, edges, color=colour, linewidth=1.5)
    finish(ax, settings, legend)


def densities(
    ax: Axes, x: ArrayLike, heights: ArrayLike, *, names: tuple[str, str] = NAMES, **settings: Any
) -> None:
    """Each class's probability density over `x`. `heights` has the negative class's row first."""
    for curve, name, (colour, _), dashes in zip(
        np.asarray(heights), names, LOOKS, ("-", "--"), strict=True
    ):
        ax.plot(x, curve, color=colour, linestyle=dashes, label=name)
        ax.fill_between(x, curve, color=colour, alpha=0.15, linewidth=0)
    finish(ax, settings, "best")


def confusion(
    ax: Axes, y: ArrayLike, called: ArrayLike, *, names: tuple[str, str] = NAMES, **settings: Any
) -> None:
    """The four counts, with the truth in rows; a cell's tint is its share of its row."""
    if not ax.get_xlabel():  # a slider redraws the cells, and must leave their frame alone
        ax.set(xlim=(-0.5, 1.5), ylim=(1.5, -0.5), aspect="equal")
        ax.set(xlabel="predicted class", ylabel="true class")
        ax.set_xticks([0, 1], names, parse_math=False)
        ax.set_yticks([0, 1], names, parse_math=False, rotation=90, va="center")
        ax.tick_params(length=0)
        ax.spines[:].set_visible(False)
    counts = np.bincount(2 * (np.asarray(y) > 0) + (np.asarray(called) > 0), minlength=4)
    for (truth, call), count in np.ndenumerate(counts.reshape(2, 2)):
        tint = 0.05 + 0.5 * count / max(counts[2 * truth : 2 * truth + 2].sum(), 1)
        corner, colour = (call - 0.48, truth - 0.48), LOOKS[truth][0]
        ax.add_artist(Rectangle(corner, 0.96, 0.96, color=colour, alpha=tint, linewidth=0))
        ax.text(call, truth, f"{count:,}", ha="center", va="center", fontsize=22)
    finish(ax, settings)
