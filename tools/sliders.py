"""Run a chapter's code in this process, to collect its sliders."""

import contextlib
import io
from pathlib import Path
from unittest.mock import patch

import nbformat

from mlrefined_cs.locations import NOTEBOOKS, chapters_in
from mlrefined_cs.widgets.player import Player

CHAPTERS = chapters_in(NOTEBOOKS)


def players_of(chapter: Path) -> list[Player]:
    """A chapter's sliders, in order."""
    names = {"__name__": "__main__", "display": repr}
    with (
        patch.object(Player, "__init__", autospec=True, side_effect=Player.__init__) as made,
        contextlib.chdir(chapter.parent),
        contextlib.redirect_stdout(io.StringIO()),
    ):
        for cell in nbformat.read(chapter, 4).cells:
            if cell.cell_type == "code":
                exec(cell.source, names)
    return [call.args[0] for call in made.call_args_list]
