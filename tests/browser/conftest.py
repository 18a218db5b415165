"""Chromium for the browser tests. Without it they skip, except in CI, where they fail."""

import os
from contextlib import ExitStack
from importlib.util import find_spec

import pytest

from mlrefined_cs.locations import NOTEBOOKS, chapters_in


def _unavailable(reason):
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def pytest_pycollect_makemodule():
    if not find_spec("playwright"):
        _unavailable('no Playwright: pip install -e ".[test]"')


@pytest.fixture(scope="session")
def unavailable():
    return _unavailable


# Not the session's: Playwright holds an event loop, which would trouble other tests' kernels.
@pytest.fixture(scope="module")
def browser():
    from browsing import launch_chromium
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright, ExitStack() as stack:
        try:
            chromium = stack.enter_context(launch_chromium(playwright))
        except FileNotFoundError as error:
            _unavailable(str(error))
        yield chromium


@pytest.fixture(scope="module")
def tab(browser):
    """Jupyter loads twice as fast in a tab that has loaded it before."""
    from browsing import new_page

    with new_page(browser) as tab:
        yield tab


@pytest.fixture
def page(request, browser):
    """A blank page that fails its test by asking for anything outside this machine."""
    from browsing import WINDOW, offline_page, staying_offline

    if request.node.get_closest_marker("new_tab"):
        with offline_page(browser) as page:
            yield page
        return
    tab = request.getfixturevalue("tab")
    with staying_offline(tab.context):
        yield tab
        for opened in tab.context.pages[1:]:
            opened.close()
        tab.goto("about:blank")
        tab.set_viewport_size(WINDOW)
        tab.emulate_media(media="null")


@pytest.fixture(params=chapters_in(NOTEBOOKS), ids=lambda path: path.stem)
def chapter(request):
    return request.param
