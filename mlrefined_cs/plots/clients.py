"""Clients placed by what they are worth and how likely they are to subscribe (chapter 11)."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from mlrefined_cs.mathematics.inputs import Floats
from mlrefined_cs.plots.classes import points
from mlrefined_cs.plots.style import GREY, INK, POSITIVE

NAMES = ("declined", "subscribed")
WORTHS, CHANCES = (0.1, 200), (0.015, 1)
SHOWN = 2000


def clients(ax: Axes, worth: Floats, s: Floats, y: Floats, **settings: Any) -> None:
    """The first 2,000 clients on logarithmic axes. One beyond an edge is drawn on that edge."""
    ax.set(xscale="log", yscale="log", xlabel="worth (€)", ylabel="probability of subscribing")
    ax.set_xticks([0.1, 1, 10, 100], ["≤ 0.1", "1", "10", "100"])
    ax.set_yticks([0.03, 0.1, 0.3, 1], ["0.03", "0.1", "0.3", "1"])
    ax.minorticks_off()
    places = np.column_stack([np.clip(worth, *WORTHS), np.clip(s, *CHANCES)])[:SHOWN]
    view = {"xlim": (0.9 * WORTHS[0], WORTHS[1]), "ylim": CHANCES}
    points(ax, places, y[:SHOWN], names=NAMES, area=9, legend="below", **view | settings)


def frontier(ax: Axes, price: float) -> None:
    """The thresholds `price / worth`. The side to phone is tinted, and lower worths are grey."""
    worths = np.array([price, price / CHANCES[0], max(WORTHS[1], price / CHANCES[0])])
    thresholds = np.maximum(price / worths, CHANCES[0])
    ax.fill(
        [*worths, worths[-1]], [*thresholds, 1], color=POSITIVE, alpha=0.08, linewidth=0, zorder=0
    )
    ax.axvspan(WORTHS[0] / 2, price, color=GREY, alpha=0.18, linewidth=0, zorder=0)
    ax.plot(worths[:2], thresholds[:2], color=INK)
