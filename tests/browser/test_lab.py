"""Chapters in real JupyterLab: before they are run, while they are, and afterwards."""

import re
import sys
import uuid
from types import SimpleNamespace
from urllib.parse import urlsplit

import nbformat
import pytest
from browsing import drag_changes_picture, end_kernels, jupyter, wait_for_kernel
from nbformat.v4 import new_code_cell
from playwright.sync_api import expect
from sample_figures import figures_in
from sample_talk import LABEL, PLAYER, QUESTION, SECTIONS, code, linked_pair, text, write

from mlrefined_cs.cli.working_copy import copy_course
from mlrefined_cs.locations import NOTEBOOKS, chapters_in

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
# JupyterLab draws the cells that are out of view a few at a time, whenever the browser is idle.
NEVER_WAIT_TO_BE_IDLE = """
    requestIdleCallback = (work) => setTimeout(() => work({ timeRemaining: () => 1000 }));
    cancelIdleCallback = (timer) => clearTimeout(timer);"""
FAULTY_PICTURES = """async (images) => {
    const faulty = [];
    for (const image of images) {
        image.scrollIntoView();
        await image.decode().catch(() => {});
        const beside = image.closest(".jp-OutputArea").innerText;
        const shows = image.checkVisibility({ visibilityProperty: true }) && image.height;
        const isAlone = !/(displaying|Loading) widget|VBox\\(/.test(beside);
        if (!(shows && image.naturalWidth && image.alt && isAlone)) faulty.push(image.alt);
    }
    return faulty;
}"""


def open_chapter(page, server, name):
    # A workspace of its own, or JupyterLab would reopen the previous chapter too.
    page.goto(server.url(f"lab/workspaces/{uuid.uuid4().hex}/tree/{name}"))
    expect(page.locator(".jp-Notebook h1")).to_be_visible()


def choose(page, menu, command):
    page.get_by_role("menuitem", name=menu, exact=True).click()
    page.locator(f".lm-Menu [data-command='{command}']:not(.lm-mod-disabled)").click()


def save(page):
    with page.expect_response(
        lambda response: response.request.method == "PUT" and "api/contents" in response.url
    ):
        choose(page, "File", "docmanager:save")


def assert_shows_stills_alone(page, stored):
    pictures = page.locator(".jp-OutputArea img")
    expect(page.locator(".cs-draggable")).to_have_count(stored.draggables)
    expect(pictures).to_have_count(stored.pictures - stored.draggables)
    assert pictures.evaluate_all(FAULTY_PICTURES) == []
    assert page.locator(".cs-still").count() == stored.sliders
    assert page.locator(".cs-player").count() == 0


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def server(folder):
    with jupyter([sys.executable, "-m", "mlrefined_cs", "lab", str(folder)], folder) as server:
        yield server


@pytest.mark.new_tab
def test_untrusted_and_not_run_it_shows_every_figure_of_every_chapter(page, server, folder):
    """In one notebook, since opening each chapter would take two minutes."""
    cells = [text("", "# Figures")]
    for chapter in chapters_in(NOTEBOOKS):
        assert WIDGET_VIEW not in chapter.read_text(encoding="utf-8"), chapter.name
        for cell in nbformat.read(chapter, 4).cells:
            if figures_in([cell]).pictures:
                cells.append(new_code_cell(metadata=cell.metadata, outputs=cell.outputs))
    page.add_init_script(NEVER_WAIT_TO_BE_IDLE)
    open_chapter(page, server, write(folder / "figures.ipynb", *cells))
    wait_for_kernel(page)
    assert_shows_stills_alone(page, figures_in(cells))
    end_kernels(page, server)


def test_a_reader_runs_plays_restarts_saves_and_comes_back(page, server, folder):
    cells = text("slide", "# Title"), code("-", "height = 0"), code("-", PLAYER)
    name = write(folder / "mine.ipynb", *cells)
    stored = SimpleNamespace(pictures=1, sliders=1, draggables=0)
    assert urlsplit(server.root).hostname in ("localhost", "127.0.0.1") and server.token
    open_chapter(page, server, name)
    wait_for_kernel(page)
    choose(page, "Run", "runmenu:run-all")
    player, still = page.locator(".cs-player"), page.locator(".cs-still")
    readout = player.locator(".widget-text input")
    play, pause = (player.get_by_role("button", name=word) for word in ("Play", "Pause"))
    expect(readout).to_have_value("0")
    expect(still).to_be_hidden()

    def drawn():
        return [int(x) for x in (folder / "drawn.txt").read_text().split() if x != "0"]

    readout.focus()
    page.keyboard.press("Tab")
    expect(play).to_be_focused()
    assert drawn() == []
    page.keyboard.press("Enter")
    expect(readout).to_have_value(re.compile("^[2-9]"))
    page.keyboard.press("Space")
    expect(play).to_be_visible()
    paused = drawn()
    page.wait_for_timeout(1000)  # a few ticks of the clock, had it gone on
    assert drawn() == paused and readout.input_value() == str(paused[-1]) != "30"
    play.click()
    expect(readout).to_have_value("30")
    expect(pause).to_have_count(0)
    assert drawn() == list(range(1, 31))

    page.set_viewport_size({"width": 640, "height": 720})
    expect(page.locator("#filebrowser")).to_be_visible()
    player.locator(".noUi-handle").hover()  # waits until the layout is still
    assert player.locator(".noUi-base").bounding_box()["width"] > 100
    for part in player.locator(".widget-label:visible, .widget-text input, button:visible").all():
        assert part.evaluate("e => e.scrollWidth <= e.clientWidth")
        assert part.evaluate("e => e.getBoundingClientRect().right <= innerWidth")
    drag_changes_picture(player)
    page.set_viewport_size({"width": 1280, "height": 720})

    choose(page, "Kernel", "kernelmenu:restart")
    page.locator(".jp-Dialog .jp-mod-accept").click()
    expect(still).to_be_visible()
    expect(page.locator(".noUi-handle")).to_be_hidden()
    expect(page.get_by_text(f"“{LABEL}” is at 0. Run the notebook")).to_be_visible()
    wait_for_kernel(page)
    choose(page, "Run", "runmenu:run-all")
    drag_changes_picture(player)

    save(page)
    assert WIDGET_VIEW in (folder / name).read_text(encoding="utf-8")
    end_kernels(page, server)
    open_chapter(page, server, name)
    # The message is on the page, where it must not be seen.
    expect(page.get_by_text("Error displaying widget")).to_have_count(1)
    assert_shows_stills_alone(page, stored)
    end_kernels(page, server)

    saved = nbformat.read(folder / name, 4)
    saved.cells[0].source += " of a stranger"  # so this Jupyter's signature no longer fits
    nbformat.write(saved, folder / name)
    open_chapter(page, server, name)
    expect(page.get_by_text("VBox(children=")).to_have_count(1)
    assert_shows_stills_alone(page, stored)
    end_kernels(page, server)


def test_opening_a_notebook_does_not_change_it_and_its_tab_says_its_kind(
    page, server, folder, capsys
):
    name = next(NOTEBOOKS.glob("01_*.ipynb")).name
    kinds = {"": "none", "exercises/": "Coursework", "solutions/": "Answers"}
    write(folder / "solutions" / name, text("", "# Title"))
    links = " ".join(f"[{word}]({place}{name})" for place, word in kinds.items())
    open_chapter(page, server, write(folder / "links.ipynb", text("", f"# Links\n{links}")))
    page.get_by_role("tab", name="Property Inspector").click()
    page.get_by_text("Common Tools").click()
    tabs = page.locator("#jp-main-dock-panel .lm-TabBar-tab")
    for word in kinds.values():
        tabs.filter(has_text="links.ipynb").click()
        page.locator(".jp-Notebook:visible a", has_text=word).click()
        label = page.locator("#jp-main-dock-panel .lm-mod-current .lm-TabBar-tabLabel")
        expect(label).to_have_text(name)
        assert word in label.evaluate("label => getComputedStyle(label, '::before').content")
        page.locator(".jp-Notebook h1:visible").click()
        wait_for_kernel(page)
        save(page)  # as autosave would, two minutes later
    end_kernels(page, server)
    for opened in name, f"exercises/{name}":
        assert (folder / opened).read_bytes() != (NOTEBOOKS / opened).read_bytes()
    (folder / "solutions" / name).unlink()
    copy_course(folder)
    assert "changed" not in capsys.readouterr().out


def test_deck_markup_is_hidden_until_a_lecturer_asks_and_answers_are_folded(page, server, folder):
    name = write(
        folder / "marked.ipynb",
        text("slide", "# Title"),
        text("-", "A bullet", tags=["deck-only"]),
        text("slide", "A paragraph", title="Old title"),
        text("notes", QUESTION),
        text("slide", "No title"),
    )
    open_chapter(page, server, name)
    cells, title = page.locator(".jp-Notebook .jp-Cell"), page.locator(".cs-slide-title")
    answer = page.locator("details strong")
    expect(title).to_have_count(1)
    for hidden in title, cells.nth(1), answer:
        expect(hidden).to_be_hidden()
    page.locator("details summary").click()
    expect(answer).to_be_visible()
    expect(page.locator("details mjx-container")).to_be_visible()
    page.locator(".jp-Notebook h1").click()
    page.keyboard.press("Shift+Enter")
    expect(cells.nth(2)).to_have_class(re.compile("jp-mod-active"))

    choose(page, "View", "mlrefined-cs:show-markup")
    expect(cells.nth(1)).to_be_visible()
    page.get_by_role("tab", name="Property Inspector").click()
    page.get_by_text("Common Tools").click()
    field = page.locator("input[id$='slide_title']")
    expect(field).to_have_value("Old title")
    field.fill("New title")
    expect(title).to_have_text("New title")
    expect(title).to_be_visible()
    page.locator("textarea[id$='slide_text']").press_sequentially("- $x$\n- y")
    expect(page.locator(".cs-slide-text li")).to_have_count(2)
    expect(page.locator(".cs-slide-text mjx-container")).to_be_visible()
    cells.nth(4).click()
    expect(field).to_have_value("")
    page.locator("select[id$='slide_type']").select_option(label="Skip")
    save(page)
    end_kernels(page, server)
    titles = [cell.metadata.get("slide_title") for cell in nbformat.read(folder / name, 4).cells]
    assert titles == [None, None, "New title", None, ""]  # by which a deck knows a slide's start
    shorts = [cell.metadata.get("slide_text") for cell in nbformat.read(folder / name, 4).cells]
    assert shorts == [None, None, "- $x$\n- y", None, None]


def test_folded_code_is_a_click_away_and_links_lead_to_sections(page, server, folder):
    open_chapter(page, server, linked_pair(folder))
    wait_for_kernel(page)
    choose(page, "Run", "runmenu:run-all")
    expect(page.locator(".jp-OutputArea")).to_have_text("42")
    source = page.locator(".cm-line", has_text="print(x * 7)")
    expect(source).to_be_hidden()
    page.locator(".jp-InputPlaceholder .jp-Placeholder-content").click()
    expect(source).to_be_visible()
    for title in SECTIONS[::-1]:  # the first opens the notebook, and the others find it open
        page.get_by_role("link", name=title).click()
        expect(page.get_by_role("heading", name=title)).to_be_in_viewport()
        page.get_by_role("tab", name="01_near").click()
    end_kernels(page, server)


def run_a_slider(page, server, folder, *more):
    cells = text("slide", "# Title"), code("-", "height = 0"), code("-", PLAYER), *more
    open_chapter(page, server, write(folder / f"{uuid.uuid4().hex}.ipynb", *cells))
    wait_for_kernel(page)
    choose(page, "Run", "runmenu:run-all")
    expect(page.locator(".cs-player")).to_be_visible()


def assert_pictures(page, *, sliders, stills):
    expect(page.locator(".noUi-handle:visible")).to_have_count(sliders)
    expect(page.locator(".cs-still:visible")).to_have_count(stills)


def test_no_view_of_a_slider_outlives_its_kernel(page, server, folder):
    run_a_slider(page, server, folder)
    page.locator(".cs-player img").click(button="right")
    page.locator(".lm-Menu [data-command='notebook:create-output-view']").click()
    assert_pictures(page, sliders=2, stills=0)
    page.locator(".jp-Notebook h1").click()
    choose(page, "Kernel", "kernelmenu:restart")
    with page.expect_response("**/restart*"):
        page.locator(".jp-Dialog .jp-mod-accept").click()
    assert_pictures(page, sliders=0, stills=2)

    wait_for_kernel(page)
    choose(page, "Run", "runmenu:run-all")
    assert_pictures(page, sliders=2, stills=0)
    server.restart_kernels()
    assert_pictures(page, sliders=0, stills=2)
    end_kernels(page, server)


def test_a_slider_saved_with_its_state_shows_only_while_its_kernel_lives(page, server, folder):
    cells = text("slide", "# Title"), code("-", "height = 0"), code("-", PLAYER)
    name = write(folder / "with state.ipynb", *cells)
    open_chapter(page, server, name)
    wait_for_kernel(page)
    choose(page, "Settings", "@jupyter-widgets/jupyterlab-manager:saveWidgetState")
    choose(page, "Run", "runmenu:run-all")
    assert_pictures(page, sliders=1, stills=0)
    save(page)
    assert "widgets" in nbformat.read(folder / name, 4).metadata
    choose(page, "Settings", "@jupyter-widgets/jupyterlab-manager:saveWidgetState")
    open_chapter(page, server, name)
    drag_changes_picture(page.locator(".cs-player"))
    end_kernels(page, server)
    open_chapter(page, server, name)
    expect(page.locator(".noUi-handle")).to_have_count(1)
    assert_pictures(page, sliders=0, stills=1)
    end_kernels(page, server)


def test_a_picture_says_that_it_waits_for_a_busy_kernel(page, server, folder):
    busy = "import os\nwhile not os.path.exists('done'): time.sleep(0.1)"
    run_a_slider(page, server, folder, code("-", busy))
    player = page.locator(".cs-player")
    says = "(player) => getComputedStyle(player, '::after').content.includes('Waiting')"
    page.wait_for_function(says, arg=player.element_handle())
    player.locator(".noUi-handle").press("ArrowRight")
    expect(player.get_by_role("textbox")).to_have_value("0")
    (folder / "done").touch()
    expect(player.get_by_role("textbox")).to_have_value("1")
    page.wait_for_function(f"(player) => !({says})(player)", arg=player.element_handle())
    end_kernels(page, server)


@pytest.mark.new_tab
def test_without_the_extension_there_is_one_picture_and_a_typed_number_works(page, server, folder):
    page.route("**/extensions/mlrefined-cs/**", lambda route: route.abort())
    run_a_slider(page, server, folder)
    assert page.locator("link[href*='player.css']").count() == 0
    assert_pictures(page, sliders=1, stills=0)
    expect(page.get_by_text("Run the notebook to move it")).to_be_hidden()
    number = page.locator(".cs-player").get_by_role("textbox")
    for typed, shown in ("12.2", "12"), ("many", "12"), ("", "12"), ("11.9", "12"), ("99", "30"):
        number.fill(typed)
        number.press("Enter")
        expect(number).to_have_value(shown)
        expect(page.locator(".noUi-handle")).to_have_attribute("aria-valuenow", f"{shown}.0")
    assert (folder / "drawn.txt").read_text().split()[-2:] == ["12", "30"]
    end_kernels(page, server)
