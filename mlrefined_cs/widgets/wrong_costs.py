"""Chapter 13's slider: keep the rule, and change what a miss really costs."""

import numpy as np

from mlrefined_cs import plots
from mlrefined_cs.plots.page import new_figure
from mlrefined_cs.plots.style import SERIES, styled
from mlrefined_cs.study.choice import Choice
from mlrefined_cs.widgets.player import Player

TOP = 2.5  # a rule that is more expensive still is drawn at the edge


@styled
def wrong_costs(choice: Choice) -> Player:
    """The model's held-out cost against the share of rows that it predicts positive."""
    held_out, scores = choice.comparison.held_out, choice.comparison.scores[choice.verdict.model]
    flags = choice.comparison.flags[1][choice.verdict.choice]
    ours = 100 * held_out.outcomes(flags).flagged
    correct = held_out.cost(held_out.y).mean()  # 0, unless correct predictions have costs too

    figure, ax = new_figure("What a wrong cost does to the rule we chose")
    ax.set(xlim=(-2, 102), ylim=(0, TOP), xlabel="rows predicted positive (%)")
    ax.set_ylabel("held-out cost / cheaper constant's")
    plots.mark(ax, y=1, label="the cheaper constant prediction")
    plots.mark(ax, x=ours, label="our rule")

    def draw(factor: float) -> None:
        flagged, costs = held_out.curve(scores, factor)
        constant = min(costs[0], costs[-1]) - correct
        shares = (costs - correct) / constant
        share, best = (held_out.cost(flags, factor).mean() - correct) / constant, shares.argmin()
        plots.lines(ax, 100 * flagged, shares, legend=None)
        plots.mark(ax, x=ours, y=min(share, TOP))
        plots.mark(ax, x=100 * flagged[best], y=shares[best], colour=SERIES[1])
        ax.set_title(
            f"A miss costs {factor:.2g} × the stated cost. Our rule: {share:.2f}. "
            f"Lowest (green): {shares[best]:.2f}"
        )

    return Player(
        figure,
        draw,
        np.geomspace(1 / 8, 8, 37),
        label="True cost of a miss / stated cost",
        alt="Held-out cost against the share of rows predicted positive. The curve's lowest point "
        "moves right as a miss gets more expensive, while our rule stays where it is.",
        start=1,
    )
