"""The part of rerunning.py that runs inside a chapter's kernel."""

import copy
import zlib

import joblib
from IPython import get_ipython

from mlrefined_cs.plots import page
from mlrefined_cs.widgets.player import Player

shown = []  # each slider, and how it looked when it was displayed
first_run = []
after_run_all = {}
main_line, copies, digests = {}, {}, {}  # of the names, as the main line left them
changes = {}  # for each later section, the names that it did not find so


def looks(player):
    return player.readouts, [player.frame(index) for index in (player.start, 0, -1)]


def watch():
    display = Player._ipython_display_

    def note_and_display(player):
        shown.append((player, looks(player)))
        display(player)

    Player._ipython_display_ = note_and_display
    # Pictures are only compared here, and a checksum of the pixels is far quicker than a PNG.
    page.small_png = lambda picture: f"{zlib.crc32(picture.tobytes()):08x}"


def remember():
    first_run[:], shown[:] = shown, []
    after_run_all.update(get_ipython().user_ns)


def restore():
    get_ipython().user_ns.clear()
    get_ipython().user_ns.update(after_run_all)


def faults_of(player, first, rerun):
    if rerun != first:
        yield "draws another picture when its cell is rerun"
    image, slider, *_ = player.widget().children
    positions, pictures = [player.start, 0, len(player.values) - 1], []
    for slider.value in [*positions, player.start]:
        pictures.append(bytes(image.value))
    if pictures[:3] != first[1]:
        yield "draws something else after Run All, although it is already on the page"
    if not len(set(pictures)) == len(set(positions)) >= 2:
        yield "does not move"
    if pictures[-1] != pictures[0]:
        yield "leaves a trace"


def check_sliders():
    faults = [
        f"the slider {player.label!r} {fault}"
        for (player, first), (_, rerun) in zip(first_run, shown, strict=True)
        for fault in faults_of(player, first, rerun)
    ]
    assert not faults, "; ".join(faults)


def or_else(function, value, otherwise):
    """A module, say, can be neither copied nor hashed."""
    try:
        return function(value)
    except Exception:
        return otherwise


def digest_of(name):
    value = get_ipython().user_ns.get(name)
    return id(value), or_else(joblib.hash, value, None)


def copied(values):
    memo = {}  # two names for one thing stay so
    return {n: or_else(lambda v: copy.deepcopy(v, memo), v, v) for n, v in values.items()}


def keep_main_line(names):
    main_line.update(get_ipython().user_ns)
    copies.update(copied({name: main_line[name] for name in names if name in main_line}))
    digests.update({name: digest_of(name) for name in names})


def note_changes(section, names):
    changes[section] = sorted(name for name in names if digest_of(name) != digests[name])


def check_unchanged(section):
    assert not changes[section], f"reads {changes[section]}, which an earlier section changed"


def return_to_main_line():
    get_ipython().user_ns.clear()
    get_ipython().user_ns.update(main_line | copied(copies))
