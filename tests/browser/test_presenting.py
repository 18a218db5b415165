"""What a lecturer does in a talk, on small notebooks of a lecturer's own."""

import re
import sys
from types import SimpleNamespace

import nbformat
import pytest
from browsing import drag_changes_picture, end_kernels, jupyter
from check_slides import SLIDES, open_deck, start_sliders, walk
from playwright.sync_api import expect
from sample_talk import PLAYER, SECTIONS, chapter, code, folded, linked_pair, text, write

from mlrefined_cs.locations import ROOT

HEADING = ".present > .present :is(h1, h2, h3)"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("talks")


@pytest.fixture(scope="module")
def server(folder):
    name = write(folder / "my talk.ipynb", text("slide", "# Title"))  # a URL must escape this name
    with jupyter([sys.executable, "-m", "mlrefined_cs", "slides", name], folder) as server:
        yield server


@pytest.fixture
def present(page, server, folder):
    """Call it with cells, to open them as a deck."""

    def present(*cells, address=None):
        name = write(folder / "my talk.ipynb", *cells)
        open_deck(page, address or server.url(f"rise/{name}"))

    yield present
    end_kernels(page, server)


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def numbered(count):
    return [text("slide", f"## Slide {number}.") for number in range(1, count + 1)]


@pytest.mark.new_tab
def test_a_slider_is_dragged_played_and_left_by_the_clicker(page, present, server, folder):
    page.clock.install()
    present(
        text("slide", "# Title"),
        code("skip", "height = 0"),
        code("slide", PLAYER, title="Slider"),
        text("slide", "## End"),
        address=server.launch_page.as_uri(),  # what `slides "my talk.ipynb"` opens
    )
    before = (folder / "my talk.ipynb").read_bytes()
    heading, readout = page.locator(HEADING), page.locator(".widget-text input")
    assert start_sliders(page) == "Sliders are live"
    press(page, "PageDown")
    expect(heading).to_be_visible()
    drag_changes_picture(page.locator(".cs-player"))
    expect(page.get_by_role("img", name="A dot")).to_be_visible()
    expect(readout).to_have_value("30")
    press(page, "ArrowLeft")
    expect(readout).to_have_value("29")
    readout.fill("7")
    press(page, "Enter")
    expect(page.locator(".noUi-handle")).to_have_attribute("aria-valuenow", "7.0")
    readout.fill("29")
    press(page, "Enter")
    expect(page.locator(".noUi-handle")).to_have_attribute("aria-valuenow", "29.0")
    expect(heading).to_contain_text("Slider")
    for away, title, back in [("PageDown", "End", "PageUp"), ("Home", "Title", "Space")]:
        page.locator(".noUi-handle").focus()
        press(page, away)
        expect(heading).to_contain_text(title)
        press(page, back)
        expect(heading).to_contain_text("Slider")
        assert readout.input_value() == "29"

    press(page, "p")
    expect(readout).to_have_value("30")
    page.get_by_role("button", name="Play").focus()
    press(page, "Space")  # from the end, it starts again
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    press(page, "Enter")
    page.get_by_role("button", name="Play").click()
    expect(page.get_by_role("button", name="Pause")).to_be_visible()
    press(page, "Space")
    expect(heading).to_contain_text("End")
    expect(page.locator(".cs-player .widget-toggle-button")).to_have_text("Play")
    assert int(readout.input_value()) < 30

    heading.click()  # in a notebook, these keys would now cut the cell and add one
    press(page, "x", "b", "Home")
    expect(heading).to_contain_text("Title")
    assert page.locator(".jp-Cell").count() == 4
    page.clock.fast_forward("10:00")  # well past the time to autosave
    page.evaluate("fetch('/api/status').then(() => null)")  # a save would have gone before this
    assert (folder / "my talk.ipynb").read_bytes() == before


def test_the_speakers_window_drives_the_deck_and_never_pulls_it_back(page, present, folder):
    write(folder / "other one.ipynb", *numbered(3))
    link = "See [there](other%20one.ipynb#Slide-2.)."
    notes = [text("notes", "Say that $x^2$ grows."), text("notes", f"Then pause. {link}")]
    slides = numbered(16)
    present(*slides[:2], *notes, *slides[2:])
    press(page, "Space")
    with page.expect_popup() as opened:
        press(page, "t")
    speaker = opened.value
    now, upcoming = (
        speaker.frame_locator(f"#{name}-slide iframe").locator(HEADING)
        for name in ("current", "upcoming")
    )

    def all_show(number):
        for view, shown in (page.locator(HEADING), number), (now, number), (upcoming, number + 1):
            expect(view).to_contain_text(f"Slide {shown}.")

    page.evaluate("""() => {
        window.visited = [];
        addEventListener("slidechanged", (event) => visited.push(event.indexh + 1));
    }""")
    all_show(2)
    said = speaker.locator(".speaker-controls-notes")
    expect(said).to_contain_text("Then pause.")
    expect(said.locator("mjx-math")).to_be_visible()
    assert "$" not in said.inner_text()

    press(speaker, "Space")
    all_show(3)
    speaker.mouse.click(200, 200)  # on the preview, which must not keep the keys
    press(speaker, "PageDown", "PageDown", "Shift+Space")
    all_show(4)
    for _ in range(10):
        page.keyboard.press("Space", delay=120)
    all_show(14)
    press(speaker, "2", "Enter")
    all_show(2)
    page.wait_for_timeout(1500)  # reveal.js sends its echo half a second late
    assert page.evaluate("visited") == [3, 4, 5, *range(4, 15), 2]

    with speaker.expect_popup() as linked:  # a link in the notes opens a deck
        said.get_by_role("link", name="there").click()
    expect(linked.value.locator(HEADING)).to_contain_text("Slide 2.")


def words(text):
    return " ".join(text.replace("¶", "").split())


def test_a_deck_is_cut_from_a_text_with_notes_anywhere_and_short_forms(page, present):
    present(*chapter())
    assert start_sliders(page) == "Sliders are live"  # so the failing cell at the end was not run
    with page.expect_popup() as opened:
        press(page, "t")
    said = opened.value.locator(".speaker-controls-notes .value")
    expected = [
        ("Title Hello,", "Ahead of everything. Title A long welcome."),
        (
            "First section Shown. A step The answer: 42",
            "First section Ahead of its slide. Still ahead. A long step. Between. "
            "print(6 * 7) After.",
        ),
        ("From a note Under it.", "Ahead of a title."),
        ("Its own title Its words.", "Second section Ahead of a slide with a title."),
        ("Summary Remember.", ""),
    ]
    for (_, slide, faults), (shown, spoken) in zip(walk(page), expected, strict=True):
        assert (words(slide.inner_text())[: len(shown)], faults) == (shown, [])
        assert len(words(slide.inner_text())) <= len(shown) + 4  # the formula
        if spoken:
            expect(said).to_have_text(spoken, use_inner_text=True)
    assert page.locator(".cs-slide-text mjx-container").count() == 1


def test_the_overview_shows_the_slides_around_any_slide(page, present):
    present(*numbered(9))
    press(page, *["Space"] * 5, "w")
    neighbour = page.locator(SLIDES).nth(6)
    expect(neighbour).to_be_in_viewport(ratio=0.9)  # what is clipped away does not count
    box = neighbour.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(page.locator(".overview")).to_have_count(0)
    expect(page.locator(HEADING)).to_contain_text("Slide 7.")
    press(page, "w", "ArrowLeft", "Enter")
    expect(page.locator(".overview")).to_have_count(0)
    expect(page.locator(HEADING)).to_contain_text("Slide 6.")


def test_an_edited_cell_runs_in_place_after_what_it_needs(page, present):
    present(
        code("skip", "runs = globals().get('runs', 0) + 1\nheight = 20"),
        code("slide", "print(height)", title="Try it"),
        code("slide", "print('runs:', runs)", title="End"),
    )
    output = page.locator(".present > .present .jp-OutputArea:visible")

    def run(source, keys="Shift+Enter"):
        page.locator(".present > .present .cm-content:visible").click()
        press(page, "ControlOrMeta+a")
        page.keyboard.insert_text(source)
        press(page, "ArrowDown", keys)

    run("print(height + 1)")
    expect(output).to_have_text("21")
    expect(page.locator(HEADING)).to_have_text("Try it")

    run("for n in range(60): print(n)\n1 / 0", "Control+Enter")
    last = output.get_by_text("division by zero")
    expect(last).to_be_in_viewport()
    page.mouse.move(600, 300)
    page.mouse.wheel(0, -5000)
    expect(page.locator(HEADING)).to_be_in_viewport()
    press(page, *["ArrowDown"] * 30)
    expect(last).to_be_in_viewport()

    run("print(height)")
    expect(output).to_have_text("20")
    assert start_sliders(page) == "Sliders are live"
    page.locator(".present > .present .cm-content:visible").click()
    press(page, "PageDown")
    expect(output).to_have_text("runs: 1")


def test_titles_skips_and_links_in_a_lecturers_own_notebook(page, present, folder):
    write(folder / "other one.ipynb", *numbered(3))
    write(folder / "exercises" / "work.ipynb", text("", "# Coursework"))
    links = "[there](other%20one.ipynb#Slide-2.), [work](exercises/work.ipynb), [last](#Last)"
    present(
        text("slide", f"# First\n{links}"),
        code("skip", "import math"),
        text("-", "kept", tags=["deck-only"]),
        text("skip", "### Dropped by its heading"),
        text("fragment", "spilt"),
        text("notes", "spilt"),
        text("slide", "Words", title="<b>Costs</b> and $x^2$"),
        text("skip", "Words", title="Dropped by its title"),
        code("-", "spilt = 1"),
        text("slide", "## Last"),
    )
    seen = [(slide.inner_text(), faults) for _, slide, faults in walk(page)]
    assert [faults for _, faults in seen] == [[], [], []]
    assert "kept" in seen[0][0] and seen[1][0].startswith("<b>Costs</b> and")
    assert not any("spilt" in words or "Dropped" in words for words, _ in seen)
    assert page.locator("aside.notes, .fragment").count() == 0
    assert page.locator(".cs-slide-title mjx-container").count() == 1

    press(page, "Home")
    expect(page.get_by_text("kept", exact=True).last).to_have_css("font-size", "28px")
    for link, selector, words in ("there", HEADING, "Slide 2."), ("work", "h1", "Coursework"):
        with page.expect_popup() as opened:
            page.get_by_role("link", name=link).click()
        expect(opened.value.locator(selector)).to_contain_text(words)
        assert ("/lab/" in opened.value.url) == (link == "work")
        opened.value.close()
    page.get_by_role("link", name="last").click()
    expect(page.locator(HEADING)).to_contain_text("Last")


def test_the_walk_finds_each_fault_and_a_failed_cell_is_named(page, present):
    slides = {
        "# Sound\n$x^2$": None,
        "line\n\n" * 20: "px off the bottom",
        f"$${'x+' * 60}x$$": "px off the right",
        "<p></p>": "is empty",
        r"$\frac{1}{2}": "has unrendered maths",
        r"$\nonsense$": r"has bad maths: \nonsense",
        "$x^2^3$": "has bad maths",
        "![lost](lost.png)": "has a broken picture",
    }
    cells = [text("slide", source) for source in slides]
    more = {
        "heading": text("slide", "## Twice", title="Once"),
        "off the bottom": text("slide", "Brief", short="line\n\n" * 20),
        "bad maths": text("slide", "Sound", short=r"$\nonsense$"),
        "only a title": text("notes", "Spoken", title="Alone"),
    }
    present(*cells, *more.values(), code("skip", "1 / 0"))
    assert "ZeroDivisionError" in start_sliders(page)
    for (_, _, faults), expected in zip(walk(page), [*slides.values(), *more], strict=True):
        assert [expected in fault for fault in faults] == [True] if expected else not faults


def test_folded_code_is_a_click_away_and_links_lead_to_sections(page, present, folder):
    near = nbformat.read(folder / linked_pair(folder), 4).cells
    present(*near, folded("kept = 1", title="B", tags=["show-code"]))
    for title in SECTIONS:
        with page.expect_popup() as opened:
            page.get_by_role("link", name=title).click()
        if title.startswith("Going further"):  # it is on no slide, so it opens as a text
            expect(opened.value.get_by_role("heading", name=title)).to_be_in_viewport()
        else:
            expect(opened.value.locator(HEADING)).to_contain_text(title)
        opened.value.close()
    start_sliders(page)
    press(page, "Space")
    source = page.locator(".present > .present .cm-content:visible")
    for count in 1, 0:
        assert source.count() != count
        page.get_by_role("button", name="Code").click()
        expect(source).to_have_count(count)
    press(page, "Space")
    expect(source).to_have_text("kept = 1")


def test_a_click_on_anything_in_the_overview_chooses_its_slide_and_edits_nothing(page, present):
    source = "\n".join(["x = 'a line of code that is long enough to be clicked on'"] * 12)
    present(*(code("slide", source, title=f"Slide {n}.") for n in range(1, 6)))
    for number, part in (2, ".cm-content"), (4, "h3"), (4, ".cm-content"), (3, ".cm-content"):
        press(page, "w")
        target = page.locator(SLIDES).nth(number - 1).locator(part)
        expect(target).to_be_in_viewport(ratio=0.6)
        box = target.bounding_box()
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2, delay=150)
        expect(page.locator(".overview")).to_have_count(0)
        expect(page.locator(HEADING)).to_have_text(f"Slide {number}.")
        press(page, "z")
    assert "z" not in "".join(page.locator(".cm-content").all_text_contents())


def test_a_reload_keeps_the_slide_and_its_step(page, present):
    present(*numbered(4), text("fragment", "One."), text("fragment", "Two."), *numbered(1))
    press(page, *["Space"] * 4)
    page.wait_for_url("**#/slide-3-0/0")
    page.reload()
    expect(page.locator(HEADING)).to_contain_text("Slide 4.")
    expect(page.locator(".fragment.visible")).to_contain_text(["One."])
    press(page, "Space")
    expect(page.locator(".fragment.visible")).to_have_count(2)


def test_a_typed_number_and_enter_go_to_that_slide(page, present):
    present(*numbered(11), text("subslide", "## Slide 12."), text("slide", "## Slide 13."))
    for keys, number in [
        (["1", "2", "Enter"], 12),
        (["5", "Escape", "4", "7", "Backspace", "Enter"], 4),
        (["8", "Space"], 5),
        (["9", "9", "Enter"], 13),
        (["0", "Enter"], 1),
    ]:
        press(page, *keys)
        expect(page.locator(HEADING)).to_contain_text(f"Slide {number}.")


def test_leaving_asks_first_only_if_an_edit_is_unsaved(page, present, folder):
    def is_asked():
        return page.evaluate("!dispatchEvent(new Event('beforeunload', { cancelable: true }))")

    present(code("slide", "x = 1", title="Try it"))
    start_sliders(page)
    assert not is_asked()
    page.locator(".cm-content").click()
    press(page, "End", "2")
    assert is_asked()
    with page.expect_event("dialog") as asked:
        page.evaluate("setTimeout(() => location.reload())")
    asked.value.dismiss()
    press(page, "ControlOrMeta+s")
    page.wait_for_function("dispatchEvent(new Event('beforeunload', { cancelable: true }))")
    assert nbformat.read(folder / "my talk.ipynb", 4).cells[0].source == "x = 12"


def test_a_running_cell_says_so_and_can_be_interrupted(page, present):
    endless = "import time\nprint('begun', flush=True)\nwhile True: time.sleep(0.1)"
    present(code("slide", endless, title="Slow"), code("slide", "print('ran')", title="Next"))
    button, outputs = page.locator("#cs-run"), page.locator(".jp-OutputArea")

    def interrupt(by):
        expect(outputs.first).to_have_text("begun")
        expect(button).to_contain_text(re.compile("Running.*interrupt"))
        expect(button).to_be_visible()
        by()
        expect(outputs.first).to_contain_text("KeyboardInterrupt")
        expect(button).not_to_contain_text("Running")

    press(page, "Shift+Enter")
    interrupt(button.click)
    button.click()  # the whole deck
    interrupt(lambda: press(page, "i"))
    press(page, "Space", "Shift+Enter")  # an interrupted cell has not run, and so runs again
    interrupt(button.click)
    assert outputs.last.text_content() == ""


def test_a_restart_from_elsewhere_puts_the_stills_back(page, present, server):
    present(code("skip", "height = 0"), code("slide", PLAYER, title="Slider"))
    start_sliders(page)
    expect(page.locator(".cs-player img")).not_to_have_js_property("naturalWidth", 0)
    cell = page.locator(".jp-Cell").last
    live = cell.bounding_box()["height"]
    server.restart_kernels()
    expect(page.locator(".cs-still")).to_be_visible()
    assert live <= cell.bounding_box()["height"], "so a slide that fits with stills fits when live"
    expect(page.locator(".cs-player")).to_be_hidden()
    page.get_by_role("button", name="start the sliders again").click()
    expect(page.locator("#cs-run")).to_have_text("Sliders are live")
    drag_changes_picture(page.locator(".cs-player"))


@pytest.mark.new_tab
def test_a_click_during_a_restart_waits_until_python_can_be_heard(page, present, server):
    """Just after a restart, what Python broadcasts is lost. Here it is lost for a second."""
    link = SimpleNamespace(is_deaf=False)

    def connect(socket):
        def pass_on(message):
            if not (link.is_deaf and b"iopub" in message):
                socket.send(message)
            link.is_deaf |= b"shutdown_request" in message and b"iopub" in message

        socket.connect_to_server().on_message(pass_on)

    page.route_web_socket("**/channels*", connect)
    present(code("slide", "print(6 * 7)", title="Try it"))
    start_sliders(page)
    server.restart_kernels()
    page.get_by_role("button", name="start the sliders again").click()
    page.wait_for_timeout(1000)
    link.is_deaf = False
    expect(page.locator("#cs-run")).to_have_text("Sliders are live")
    expect(page.locator(".jp-OutputArea")).to_have_text("42")


def test_text_never_turns_into_raw_markdown(page, present):
    present(text("slide", "Some **words**"), *numbered(1))
    for clicks in 1, 2:
        page.locator("strong").click(click_count=clicks)
        press(page, "Enter", "Space")
        expect(page.locator(HEADING)).to_contain_text("Slide 1.")
        press(page, "PageUp")
        expect(page.locator("strong")).to_be_visible()


def test_the_help_lists_the_keys_that_the_manual_does(page, present):
    manual = (ROOT / "docs" / "slides-and-book.md").read_text(encoding="utf-8")
    rows = manual.split("| key | does |\n|---|---|\n")[1].split("\n\n")[0].splitlines()
    present(*numbered(2))
    for ask in lambda: press(page, "Shift+?"), page.locator("#help-b").click:
        ask()
        listed = page.locator("dialog:visible :is(th, td)")
        expect(listed).to_have_text([part for row in rows for part in row[2:-2].split(" | ")])
        expect(listed.last).to_be_in_viewport(ratio=0.9)
        press(page, "Space")
        expect(listed).to_have_count(0)
    expect(page.locator(HEADING)).to_contain_text("Slide 1.")
    for count in 1, 0:
        press(page, "/")
        expect(page.locator(".reveal.paused")).to_have_count(count)
