"""One of each figure to drag, as code, so that the browser tests depend on no chapter."""

from types import SimpleNamespace

import pytest
from nbformat.v4 import new_output
from playwright.sync_api import expect
from sample_talk import code

from mlrefined_cs.widgets.draggable.output import MIME_TYPE

SET_UP = """
from mlrefined_cs import Costs
from mlrefined_cs.widgets.draggable import *
x, y = [0.1, 0.2, 0.3, 0.45, 0.6, 0.7, 0.8, 0.9], [0, 0, 1, 0, 0, 1, 1, 1]
"""
CALLS = {
    "threshold": "drag_threshold(y, x, Costs(fp=1, fn=5))",
    "costs": "drag_costs(Costs(fp=4, fn=20), review=1)",
    "points": "drag_points(x, y)",
    "balance": "drag_points(list(zip(x, y[::2] * 2)), y, panel='balance', reweight=x)",
    "solvers": "drag_solvers(x, y)",
    "groups": "drag_threshold(y, x, Costs(fp=1, fn=5), groups=[0, 1] * 4, curve='roc')",
}


def made(call):
    names = {}
    exec(SET_UP, names)
    return eval(call, names)


def stored_cell(call, **markup):
    """A cell as it is committed: with the figure's data and its still."""
    cell = code("slide", f"{SET_UP}\n{call}", **markup)
    data, metadata = made(call).bundle()
    cell.outputs = [new_output("display_data", data, metadata=metadata)]
    return cell


def figures_in(cells):
    """How many pictures (stills included), sliders and figures to drag these cells store."""
    outputs = [output.get("data", {}) for cell in cells for output in cell.get("outputs", [])]
    return SimpleNamespace(
        pictures=sum("image/png" in output for output in outputs),
        sliders=sum('class="cs-still"' in output.get("text/html", "") for output in outputs),
        draggables=sum(MIME_TYPE in output for output in outputs),
    )


def drag(handle, right, down):
    """With the mouse, by so many pixels."""
    handle.hover()
    box, mouse = handle.bounding_box(), handle.page.mouse
    mouse.down()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    mouse.move(x + right, y + down, steps=3)
    mouse.up()


def swipe(page, x, y, right, down):
    """With a finger, from a place in the window."""
    screen = page.context.new_cdp_session(page)
    for step, kind in enumerate(["touchStart", *["touchMove"] * 5, "touchEnd"]):
        finger = [{"x": x + right * step / 5, "y": y + down * step / 5}] if step < 6 else []
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": finger})
        page.evaluate("new Promise(requestAnimationFrame)")


def touch(handle, right, down):
    box = handle.bounding_box()
    swipe(handle.page, box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, right, down)


def assert_threshold_moves(page):
    handle = page.get_by_role("slider", name="threshold")
    drag(handle, -60, 0)
    dragged = float(handle.get_attribute("aria-valuenow"))
    assert 0.1 < dragged < 0.45
    page.keyboard.press("ArrowUp")
    page.keyboard.press("ArrowRight")
    assert float(handle.get_attribute("aria-valuenow")) == pytest.approx(dragged + 0.02, abs=0.006)
    page.get_by_role("button", name="Reveal", exact=True).press("Enter")
    page.get_by_role("button", name="Hide", exact=True).press("Space")
    expect(page.get_by_role("button", name="Reveal", exact=True)).to_be_focused()
    page.get_by_label("cost of a miss").clear()
    page.keyboard.type("12")
    page.get_by_role("button", name="Reset").click()
    expect(handle).to_have_attribute("aria-valuenow", "0.5")
    expect(page.locator(".cs-figure:visible, .jp-OutputArea img:visible")).to_have_count(1)
