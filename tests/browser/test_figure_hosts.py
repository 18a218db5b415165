"""The figures to drag in JupyterLab and in a deck: alive, and as one picture."""

import json
import sys
import uuid

import pytest
from browsing import end_kernels, jupyter, wait_for_kernel
from check_slides import open_deck, walk
from playwright.sync_api import expect
from sample_figures import CALLS, SET_UP, assert_threshold_moves, stored_cell, touch
from sample_talk import code, text, write

from mlrefined_cs.widgets.draggable.output import MIME_TYPE


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("figures")


@pytest.fixture(scope="module")
def server(folder):
    name = write(folder / "empty.ipynb", text("slide", "# Title"))
    with jupyter([sys.executable, "-m", "mlrefined_cs", "slides", name], folder) as server:
        yield server


@pytest.fixture
def visit(page, server, folder):
    """Call it with cells, to open them in JupyterLab."""

    def visit(*cells):
        name = write(folder / f"{uuid.uuid4().hex}.ipynb", *cells)
        page.goto(server.url(f"lab/workspaces/{uuid.uuid4().hex}/tree/{name}"))

    yield visit
    end_kernels(page, server)


def run_first_cell(page):
    wait_for_kernel(page)
    page.locator(".cm-content").first.click()
    page.keyboard.press("Control+Enter")
    expect(page.locator(".jp-InputPrompt").first).to_have_text("[1]:")


def test_in_jupyterlab_it_moves_untrusted_and_unrun_and_after_a_run(page, visit):
    visit(stored_cell(CALLS["threshold"]), text("-", "Below"))
    assert_threshold_moves(page)
    expect(page.locator(".jp-CodeCell.jp-mod-active")).to_have_count(1)
    run_first_cell(page)
    assert_threshold_moves(page)
    expect(page.locator(".jupyter-widgets, .lm-Panel.jp-OutputArea-output")).to_have_count(0)


def test_data_that_cannot_be_drawn_leaves_the_still(page, visit):
    cells = [stored_cell(CALLS["costs"]) for _ in range(2)]
    cells[0].outputs[0].data[MIME_TYPE]["version"] = 2
    del cells[1].outputs[0].data[MIME_TYPE]["ends"]
    visit(*cells)
    expect(page.get_by_role("img", name="expected cost")).to_have_count(2)
    expect(page.locator(".cs-draggable")).to_have_count(0)


def test_without_the_extension_a_run_turns_the_still_into_a_widget(page, tmp_path):
    name = write(tmp_path / "plain.ipynb", stored_cell(CALLS["threshold"]))
    settings = tmp_path / "settings"
    settings.mkdir()
    (settings / "page_config.json").write_text(
        json.dumps({"disabledExtensions": {"mlrefined-cs": True}})
    )
    command = [sys.executable, "-m", "jupyterlab", f"--LabApp.app_settings_dir={settings}"]
    with jupyter(command, tmp_path) as server:
        page.goto(server.url(f"lab/tree/{name}"))
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(1)
        expect(page.locator(".cs-draggable")).to_have_count(0)
        run_first_cell(page)
        assert_threshold_moves(page)
        end_kernels(page, server)


def test_each_fits_a_slide_and_only_a_clicker_turns_it(page, server, folder):
    cells = [stored_cell(call, title=name) for name, call in CALLS.items()]
    name = write(folder / "deck.ipynb", *cells, code("skip", SET_UP))
    page.set_viewport_size({"width": 960, "height": 540})  # so the slide is scaled
    open_deck(page, server.url(f"rise/{name}"))
    slide = page.locator(".present > .present")
    handle = slide.get_by_role("slider", name="threshold")
    before = handle.bounding_box()
    touch(handle, -150, 0)
    after = handle.bounding_box()
    moved = after["x"] + after["width"] / 2 - (before["x"] + before["width"] / 2)
    assert moved == pytest.approx(-150, abs=10)  # to ignore the slide's scale would be 37 off
    for key in ["ArrowRight", "ArrowDown"]:
        value = handle.get_attribute("aria-valuenow")
        page.keyboard.press(key)
        expect(handle).not_to_have_attribute("aria-valuenow", value)
    page.keyboard.press("PageDown")
    expect(slide.get_by_role("heading")).to_contain_text("costs")
    page.keyboard.press("PageUp")
    page.set_viewport_size({"width": 1280, "height": 720})
    faults = []
    for _, shown, found in walk(page):
        assert len(shown.query_selector_all(".cs-figure")) == 1
        faults += found
    assert faults == []
    end_kernels(page, server)
