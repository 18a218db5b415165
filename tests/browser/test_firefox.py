"""A slider and each figure to drag, in Firefox. It skips without its tools, even in CI."""

import shutil
import sys

import build_book
import pytest
from browsing import PATIENCE, jupyter
from sample_figures import CALLS, stored_cell
from sample_talk import PLAYER, code, text, write

webdriver = pytest.importorskip("selenium.webdriver", reason="no Selenium: pip install selenium")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
DRIVER = shutil.which("geckodriver")
pytestmark = pytest.mark.skipif(not (FIREFOX and DRIVER), reason="no Firefox, or no geckodriver")

KINDS = ["threshold", "costs", "points", "solvers"]
MIDDLE = "const box = arguments[0].getBoundingClientRect(); return box.x + box.width / 2"
SLIDE = "section.present section.present"


@pytest.fixture(scope="module")
def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = FIREFOX
    options.add_argument("--headless")
    options.set_preference("network.dns.disabled", True)  # so only 127.0.0.1 is asked for
    options.set_preference("network.proxy.type", 0)
    options.set_preference("security.fileuri.strict_origin_policy", True)  # as a reader has it
    with webdriver.Firefox(options, webdriver.FirefoxService(DRIVER)) as driver:
        driver.set_window_size(1280, 900)
        yield driver


@pytest.fixture(scope="module")
def notebook(tmp_path_factory):
    path = tmp_path_factory.mktemp("firefox") / "one.ipynb"
    figures = [stored_cell(CALLS[kind], title=kind) for kind in KINDS]
    slider = code("slide", f"height = 0{PLAYER}", title="slider", tags=["slider"])
    write(path, text("slide", "# One"), *figures, slider, language_info={"name": "python"})
    return path


@pytest.fixture(scope="module")
def address(notebook):
    command = [sys.executable, "-m", "mlrefined_cs", "slides", notebook.name]
    with jupyter(command, notebook.parent) as server:
        yield lambda app: server.url(f"{app}/{notebook.name}").replace("localhost", "127.0.0.1")


def until(driver, condition):
    from selenium.webdriver.support.wait import WebDriverWait

    return WebDriverWait(driver, PATIENCE).until(lambda _: condition())


def find(driver, selector, index=0):
    """Wait until it is there."""
    return until(driver, lambda: driver.find_elements("css selector", selector)[index:])[0]


def drag(driver, handle, right, down):
    driver.execute_script(
        "arguments[0].scrollIntoView({block: 'center', behavior: 'instant'})", handle
    )
    mouse = webdriver.ActionChains(driver, duration=50).click_and_hold(handle)
    mouse.move_by_offset(right, down).release().perform()


def assert_figure_moves(driver, figure):
    handle, before = figure.find_element("css selector", ".csf-handle"), figure.text
    start = driver.execute_script(MIDDLE, handle)
    drag(driver, handle, -40, 0)
    assert driver.execute_script(MIDDLE, handle) == pytest.approx(start - 40, abs=6)
    assert figure.text != before


def assert_slider_moves(driver, player):
    picture = find(driver, f"{player} img")
    before = until(driver, lambda: picture.get_attribute("src"))
    drag(driver, find(driver, f"{player} :is(.noUi-handle, [type=range])"), 120, 0)
    until(driver, lambda: picture.get_attribute("src") != before)


def test_a_chapter_in_jupyterlab(firefox, address):
    firefox.get(address("lab/tree"))
    status = find(firefox, "#jp-main-statusbar")
    until(firefox, lambda: "| Idle" in status.get_attribute("textContent"))
    for index in range(len(KINDS)):
        assert_figure_moves(firefox, find(firefox, ".cs-draggable", index))
    find(firefox, ".jp-CodeCell .cm-content", len(KINDS)).send_keys(
        webdriver.Keys.CONTROL, webdriver.Keys.ENTER
    )
    assert_slider_moves(firefox, ".cs-player")


def test_a_deck(firefox, address):
    firefox.get(address("rise"))
    find(firefox, f".reveal.ready {SLIDE} h1")
    find(firefox, "#cs-run").click()
    find(firefox, "#cs-run[data-state=live]")
    for kind in [*KINDS, "slider"]:
        webdriver.ActionChains(firefox).send_keys(webdriver.Keys.PAGE_DOWN).perform()
        until(firefox, lambda kind=kind: find(firefox, SLIDE).text.startswith(kind))
        if kind in KINDS:
            assert_figure_moves(firefox, find(firefox, f"{SLIDE} .cs-draggable"))
    assert_slider_moves(firefox, f"{SLIDE} .cs-player")


def test_the_book_from_disk(firefox, notebook, tmp_path, monkeypatch, unavailable):
    if not build_book.has_book_tools():
        unavailable('no book tools: pip install -e ".[book]"')
    monkeypatch.setattr(build_book, "CACHE", tmp_path / "frames")
    source = tmp_path / "source"
    (source / "notebooks").mkdir(parents=True)
    (source / "index.md").write_text("# All\n\n```{toctree}\nnotebooks/one\n```\n")
    page = source / "notebooks" / notebook.name
    shutil.copy(notebook, page)
    build_book.add_frames(page, "")
    build_book.embed_figures(page)
    assert build_book.run_sphinx(source, tmp_path / "site") == 0
    firefox.get((tmp_path / "site" / "notebooks" / "one.html").as_uri())
    for index in range(len(KINDS)):
        assert_figure_moves(firefox, find(firefox, ".cs-draggable", index))
    assert_slider_moves(firefox, ".cs-frames")
