"""One feature against the probability of the positive class: as counted, and as a model has it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from mlrefined_cs.mathematics.softmax import sigmoid
from mlrefined_cs.plots.classes import class_legend, points
from mlrefined_cs.plots.style import DASHES, GREY, SERIES


def outcomes(
    ax: Axes, x: ArrayLike, y: ArrayLike, beta: ArrayLike | None = None, **settings: Any
) -> None:
    """Positive points at height 1 and negative points at 0. `settings` are those of `points`."""
    places = np.column_stack([np.ravel(x), np.asarray(y) > 0])
    points(ax, places, y, beta, legend=None, ylim=(-0.25, 1.25), yticks=[0, 0.5, 1], **settings)


def shares(
    ax: Axes, x: ArrayLike, y: ArrayLike, beta: ArrayLike | None = None, *, label: str
) -> None:
    """A square at each distinct `x`, at the share of the weight there that is positive."""
    levels, level = np.unique(np.ravel(x), return_inverse=True)
    weights = np.ones(len(level)) if beta is None else np.asarray(beta)
    positive = np.bincount(level, weights * (np.asarray(y) > 0))
    ax.plot(levels, positive / np.bincount(level, weights), "s", color=GREY, ms=8, label=label)


def probability(ax: Axes, w: ArrayLike, *, series: int = 0, label: str | None = None) -> None:
    """The curve `sigmoid(w[0] + w[1] x)` across the present view, as line number `series`."""
    (bias, slope), across = np.asarray(w), np.linspace(*ax.get_xlim(), 200)
    look: dict[str, Any] = {"color": SERIES[series], "ls": DASHES[series], "label": label}
    ax.plot(across, sigmoid(bias + slope * across), scalex=False, **look)


def legend_below(ax: Axes, names: tuple[str, str]) -> None:
    """The classes and any labelled lines in a row under the figure, where no curve can cross."""
    class_legend(ax, names, "below")
