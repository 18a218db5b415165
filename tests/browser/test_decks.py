"""Every slide of every chapter's deck, run with its one click."""

import sys

import pytest
from browsing import drag_changes_picture, end_kernels, jupyter, offline_page
from check_slides import SLIDES, open_deck, start_sliders, walk
from playwright.sync_api import expect

from mlrefined_cs.cli.working_copy import copy_course


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    # From inside a copy the command uses it, not the developer's own.
    return copy_course(tmp_path_factory.mktemp("course"))


@pytest.fixture(scope="module")
def server(folder):
    with jupyter([sys.executable, "-m", "mlrefined_cs", "slides", "0"], folder) as server:
        yield server


def test_every_slide_fits_and_every_slider_moves(page, server, folder, chapter, stored):
    before = (folder / chapter.name).read_bytes()
    open_deck(page, server.url(f"rise/{chapter.name}"))
    assert start_sliders(page) == "Sliders are live"
    expect(page.locator(".cs-player")).to_have_count(stored.sliders)
    found, dragged = [], 0
    for _, slide, faults in walk(page):
        found += faults
        if slide.evaluate("slide => slide.querySelector('.cs-player')?.checkVisibility()"):
            drag_changes_picture(page.locator(".present > .present .cs-player:visible"))
            dragged += 1
    assert not found, "\n".join(found)
    assert dragged == stored.sliders, "a slider is on no slide"
    assert page.locator(SLIDES).first.locator("h1").count() == 1, "no title slide"
    assert page.locator(SLIDES).count() > 5
    assert page.locator("mjx-container").count() > 0 or not stored.has_maths
    end_kernels(page, server)
    assert (folder / chapter.name).read_bytes() == before


def test_an_outside_request_is_caught(browser):
    with pytest.raises(AssertionError, match="left this machine"), offline_page(browser) as page:
        page.route("**/*", lambda route: route.abort())  # nothing is sent
        page.set_content('<img src="http://outside.invalid/picture.png">')
