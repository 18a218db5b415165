"""The book, read from disk. The whole of it is tested if MLREFINED_CS_BOOK names its folder."""

import inspect
import os
import re
from pathlib import Path
from unicodedata import normalize

import build_book
import nbformat
import numpy as np
import pypdfium2
import pytest
from browsing import drag_changes_picture
from playwright.sync_api import expect
from sample_figures import figures_in

from mlrefined_cs.locations import ROOT
from mlrefined_cs.plots.page import new_figure
from mlrefined_cs.widgets.player import Player

# Text that still looks like TeX, outside code and rendered maths.
RAW_MATHS = r"""(article) => {
    const copy = article.cloneNode(true);
    copy.querySelectorAll("mjx-container, code, pre, .cell, script").forEach((e) => e.remove());
    return copy.textContent.match(/(\$|\\[a-zA-Z(\[]).{0,40}/g);
}"""
# Text or pictures that reach past the window, or past a box that hides what overflows it.
CUT_OFF = """(article) => {
    const parts = [...article.querySelectorAll("pre, img, svg, table, p, li, dt")];
    const range = document.createRange();
    const isCut = (part) => {
        range.selectNodeContents(part);
        const right = (part.matches("img, svg") ? part : range).getBoundingClientRect().right;
        for (let box = part; box; box = box.parentElement) {
            const clips = getComputedStyle(box).overflowX !== "visible";
            if (clips && right > box.getBoundingClientRect().right + 1) return true;
        }
        return right > innerWidth + 1;
    };
    return parts
        .filter((part) => part.checkVisibility() && !part.querySelector("mjx-container"))
        .filter(isCut)
        .map((part) => part.parentElement.textContent.slice(0, 200));
}"""
A4_WIDTH = 718  # CSS pixels, inside margins of 1 cm


@pytest.fixture(scope="module")
def book():
    if built := os.environ.get("MLREFINED_CS_BOOK"):
        return Path(built).resolve()
    pytest.skip("no book: run `python run.py book`, and set MLREFINED_CS_BOOK=build/book")


def assert_maths_is_rendered(page):
    expect(page.locator(".math:not(:has(mjx-container))")).to_have_count(0)
    errors = page.locator("[data-mjx-error], g[data-mml-node=mtext][fill=red]")
    assert errors.evaluate_all("all => all.map(e => e.closest('.math').textContent)") == []
    assert page.locator("article").evaluate(RAW_MATHS) is None


def assert_fits_a_phone(page):
    page.set_viewport_size({"width": 390, "height": 800})
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    for track in page.locator(".cs-frames input").all():
        assert track.bounding_box()["width"] > 100
    page.set_viewport_size({"width": 1280, "height": 720})


def empty_code_frames(sheet):
    """How many of the green bars beside code, on a printed sheet, have no code beside them."""
    pixels = np.asarray(sheet.render().to_pil().convert("RGB"))
    is_green = (np.abs(pixels[:, :100] - np.array([0, 128, 0])) < 20).all(axis=2)
    in_frame, bar = is_green.any(axis=1), is_green.sum(axis=0).argmax()
    has_ink = (pixels[:, bar + 5 :] < 150).any(axis=(1, 2))
    edges = np.flatnonzero(np.diff(in_frame, prepend=False, append=False)).reshape(-1, 2)
    return sum(bottom - top > 12 and not has_ink[top:bottom].any() for top, bottom in edges)


def assert_prints_whole(page):
    page.set_viewport_size({"width": A4_WIDTH, "height": 1000})
    page.emulate_media(media="print")
    assert page.locator("article").first.evaluate(CUT_OFF) == []
    sheets = pypdfium2.PdfDocument(
        page.pdf(format="A4", margin=dict.fromkeys(["top", "right", "bottom", "left"], "1cm"))
    )
    page.emulate_media(media="screen")
    page.set_viewport_size({"width": 1280, "height": 720})
    assert [number for number, sheet in enumerate(sheets, 1) if empty_code_frames(sheet)] == []
    printed = re.sub(r"\W", "", "".join(sheet.get_textpage().get_text_range() for sheet in sheets))
    outputs = "\n".join(page.locator(".cell_output pre").all_text_contents()).splitlines()
    answers = page.locator("article details:not(.hide) p:not(:has(.math))").all_text_contents()
    printed = normalize("NFKC", printed)  # a ligature is two letters
    lines = [normalize("NFKC", line) for line in outputs + answers]
    assert [line for line in lines if re.sub(r"\W", "", line) not in printed] == []


def test_a_chapter_has_its_maths_figures_sliders_and_coursework(page, book, chapter):
    cells = nbformat.read(chapter, 4).cells
    stored = figures_in(cells)
    has_maths = any(cell.source.count("$") > 1 for cell in cells if cell.cell_type == "markdown")
    page.goto((book / "index.html").as_uri())
    page.locator(f"article li img + a[href='notebooks/{chapter.stem}.html']").click()
    page.wait_for_url(f"**/{chapter.stem}.html")
    assert page.locator(".math").count() > 0 or not has_maths
    assert_maths_is_rendered(page)

    pictures = page.locator(".cell_output img")
    described = pictures.evaluate_all("all => all.map(i => i.naturalWidth > 0 && i.alt !== '')")
    assert described == [True] * stored.pictures
    expect(page.locator(".cs-draggable:visible")).to_have_count(stored.draggables)
    players = page.locator(".cs-frames").all()
    assert len(players) == stored.sliders
    for player in players:
        drag_changes_picture(player)
    read = [cell for cell in cells if "deck-only" not in cell.metadata.get("tags", [])]
    assert page.locator("article .cell").count() == sum(cell.cell_type == "code" for cell in read)
    assert page.locator("article details > :not(summary):visible").count() == 0
    assert_fits_a_phone(page)
    assert_prints_whole(page)

    if (chapter.parent / "exercises" / chapter.name).exists():
        page.locator(f"article a[href='exercises/{chapter.stem}.html']").first.click()
        page.wait_for_url(f"**/exercises/{chapter.stem}.html")
        assert_maths_is_rendered(page)
        assert page.locator("article details").count() > 0
        assert "BEGIN SOLUTION" not in page.content()
        assert_fits_a_phone(page)


@pytest.mark.new_tab
def test_a_slider_plays_and_pauses_by_keyboard_and_never_by_itself(page, tmp_path):
    figure, ax = new_figure("A line", subplot_kw={"xlim": (0, 9)})
    frames = Player(figure, ax.axvline, range(10), label="x", alt="A", start=5).rendered_frames()
    script = (ROOT / "book" / "static" / "frames.js").as_uri()
    (tmp_path / "page.html").write_text(f'<script src="{script}"></script>{frames}')
    page.clock.install()
    page.goto((tmp_path / "page.html").as_uri())
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 600)
    player = page.locator(".cs-frames").first
    slider, button = player.get_by_role("slider"), player.get_by_role("button")
    interval = int(player.get_attribute("data-interval"))

    def after(key, steps):
        page.keyboard.press(key)
        page.clock.run_for(steps * interval)
        return int(slider.input_value()), button.inner_text()

    assert slider.input_value() == slider.get_attribute("value")
    slider.focus()
    assert after("Home", 5) == after("Tab", 5) == (0, "Play")
    first = player.locator("img").get_attribute("src")
    assert after("Enter", 2) == (3, "Pause")
    assert player.locator("img").get_attribute("src") != first
    page.clock.fast_forward(100 * interval)  # as when a laptop's lid was shut
    assert after("Space", 5) == (4, "Play")
    assert after("Space", 100) == (int(slider.get_attribute("max")), "Play")
    assert after("Space", 0) == (0, "Pause")
    slider.focus()
    assert after("ArrowRight", 5) == (1, "Play")


def test_search_finds_a_chapter_and_a_public_name(page, book):
    for words, target in [("Elkan", "notebooks/05_"), ("threshold_curve", "reference.html")]:
        page.goto((book / "index.html").as_uri())
        page.locator(".search-button__button:visible").first.click()
        page.locator("input[type=search]:visible").fill(words)
        page.keyboard.press("Enter")
        page.wait_for_url("**/search.html*")
        expect(page.locator(f"#search-results a[href*='{target}']").first).to_be_visible()


def test_the_reference_describes_every_public_name_and_its_parameters(page, book):
    page.goto((book / "reference.html").as_uri())
    missing = []
    for module in build_book.PUBLIC:
        for name in module.__all__:
            entry = page.locator(f"dt[id='{module.__name__}.{name}'] + dd")
            assert entry.locator("> p").count() > 0, name
            listed = entry.locator("> .field-list dd strong").all_inner_texts()
            parameters = inspect.signature(getattr(module, name)).parameters
            described = re.findall(r"\w+", " ".join(listed))
            missing += [f"{name}({word})" for word in parameters if word not in described]
    assert missing == []
    assert_fits_a_phone(page)
    assert_prints_whole(page)
