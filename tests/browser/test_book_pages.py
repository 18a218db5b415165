"""The book from disk, on paper and on a phone, tried on a small book of its own."""

import build_book
import numpy as np
import pandas as pd
import pypdfium2
import pytest
from front_page import illustrate
from nbformat.v4 import new_output
from playwright.sync_api import expect
from sample_figures import CALLS, assert_threshold_moves, made, stored_cell
from sample_talk import SECTIONS, code, linked_pair, text, write

INDEX = """# Book

<!-- opening figure -->

- [](notebooks/01_one.ipynb) Why not?

```{toctree}
:hidden:
notebooks/01_one
notebooks/02_maths
notebooks/03_figure
notebooks/01_near
notebooks/02_far
reference
```
"""
AWKWARD = '"></div><i>$1 and $2'
PHONE = {"width": 360, "height": 740}


@pytest.fixture(scope="module")
def site(unavailable, tmp_path_factory):
    if not build_book.has_book_tools():
        unavailable('no book tools: pip install -e ".[book]"')
    source = tmp_path_factory.mktemp("small") / "source"
    table, frame = code("-", "table"), pd.DataFrame({"a long heading": [1, 1000]})
    table.outputs = [new_output("display_data", {"text/html": frame._repr_html_()})]
    sections = [text("-", f"## {name}\n\n" + "Words.\n\n" * 40) for name in ("Near", "Far")]
    cells = text("-", "# One"), table, stored_cell(CALLS["costs"]), *sections
    python = {"language_info": {"name": "python"}}
    write(source / "notebooks" / "01_one.ipynb", *cells, **python)
    square = r"$$\Huge \blacksquare \blacksquare \blacksquare$$"
    write(source / "notebooks" / "02_maths.ipynb", text("-", f"# Maths\n\n{square}"), **python)
    awkward = stored_cell(CALLS["threshold"].replace("))", f"), title={AWKWARD!r})"))
    write(source / "notebooks" / "03_figure.ipynb", text("-", "# Figure"), awkward, **python)
    build_book.drop_and_fold_cells(source / "notebooks" / linked_pair(source / "notebooks"))
    (source / "reference.rst").write_text(build_book.reference_page(), encoding="utf-8")
    (source / "index.md").write_text(INDEX)
    illustrate(source / "index.md", build_book.figure_html(made(CALLS["threshold"]).bundle()[0]))
    for notebook in source.glob("notebooks/*.ipynb"):
        build_book.embed_figures(notebook)
    assert build_book.run_sphinx(source, source.parent / "site") == 0
    return (source.parent / "site").as_uri()


def test_the_front_page_has_a_live_figure_and_a_picture_that_leads_to_each_chapter(page, site):
    page.goto(f"{site}/index.html")
    page.get_by_role("slider", name="threshold").press("Shift+ArrowLeft")
    expect(page.get_by_text("T = 0.4")).to_be_visible()
    picture = page.locator("article li img")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    picture.click(force=True)
    page.wait_for_url("**/01_one.html")


def test_a_figure_moves_from_disk_and_is_a_still_on_paper(page, site):
    address = f"{site}/notebooks/03_figure.html"
    page.goto(address)
    assert_threshold_moves(page)
    expect(page.locator(".csf-title")).to_have_text(AWKWARD)
    page.emulate_media(media="print")
    expect(page.locator(".cs-figure:visible")).to_have_js_property("tagName", "IMG")
    with page.context.browser.new_context(java_script_enabled=False) as scriptless:
        plain = scriptless.new_page()
        plain.goto(address)
        expect(plain.get_by_role("img", name="A threshold of 0.5")).to_be_visible()


def test_folded_code_is_a_click_away_and_links_lead_to_sections(page, site):
    for title in SECTIONS:
        page.goto(f"{site}/notebooks/01_near.html")
        page.locator("article a.reference", has_text=title[:8]).click()
        expect(page.locator("h2", has_text=title[:8])).to_be_in_viewport()
    page.go_back()
    expect(page.locator(".cell_input")).to_be_hidden()
    page.get_by_text("Show the code").click()
    expect(page.locator(".cell_input")).to_be_visible()


@pytest.mark.new_tab
def test_maths_is_printed_dark_from_a_dark_page(page, site):
    page.add_init_script("localStorage.mode = localStorage.theme = 'dark'")
    page.goto(f"{site}/notebooks/02_maths.html")
    page.locator("mjx-container").wait_for()
    pixels = np.asarray(pypdfium2.PdfDocument(page.pdf())[0].render().to_pil().convert("L"))
    ink = pixels[pixels < 250]
    assert np.median(ink) < 80  # most of the ink is in the squares
    expect(page.locator("html")).to_have_attribute("data-theme", "dark")


@pytest.mark.parametrize("media", ["screen", "print"])
def test_numbers_end_where_their_heading_ends(page, site, media):
    page.goto(f"{site}/notebooks/01_one.html")
    page.emulate_media(media=media)
    ends = page.locator(".dataframe tr > :last-child").evaluate_all(
        """(cells) => cells.map((cell) => {
            const range = document.createRange();
            range.selectNodeContents(cell);
            return range.getBoundingClientRect().right;
        })"""
    )
    assert len(ends) == 3 and np.ptp(ends) < 1


def test_on_a_phone_contents_closes_after_a_tap(page, site):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/notebooks/01_one.html")
    page.locator(".secondary-toggle:visible").click()
    page.locator("dialog[open]").get_by_role("link", name="Far").click()
    expect(page.locator("dialog[open]")).to_have_count(0)
    expect(page.get_by_role("heading", name="Far")).to_be_in_viewport()


@pytest.mark.parametrize("name", ["index", "genindex", "notebooks/01_one"])
def test_on_a_phone_no_page_scrolls_sideways(page, site, name):
    page.set_viewport_size(PHONE)
    page.goto(f"{site}/{name}.html")
    assert page.evaluate("document.documentElement.scrollWidth") <= PHONE["width"]
