"""Drive Jupyter and the book with Chromium, for `check_slides.py` and the browser tests."""

import json
import os
import shutil
import subprocess
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import quote, urlsplit
from urllib.request import Request, urlopen

import psutil
from playwright.sync_api import Browser, BrowserContext, Locator, Page, Playwright, expect
from playwright.sync_api import Request as BrowserRequest

# Seconds for any one wait; generous, because it is spent only on a failure.
PATIENCE = int(os.environ.get("MLREFINED_CS_PATIENCE", 300))
expect.set_options(timeout=PATIENCE * 1000)
WINDOW = {"width": 1280, "height": 720}
FORK_KERNELS = f"""
import sys
sys.path.append({str(Path(__file__).parent)!r})
from forked_kernels import forking
forking().__enter__()
"""


@dataclass(frozen=True)
class Server:
    """A running Jupyter. `launch_page` is the file that it would have opened in a browser."""

    root: str
    token: str
    launch_page: Path

    def url(self, path: str) -> str:
        return f"{self.root}{quote(path)}?token={self.token}"

    def ask(self, method: str, path: str) -> bytes:
        with urlopen(Request(self.url(path), method=method), timeout=PATIENCE) as answer:
            return answer.read()

    def restart_kernels(self) -> None:
        """As another tab would, without a word to this one."""
        for kernel in json.loads(self.ask("GET", "api/kernels")):
            self.ask("POST", f"api/kernels/{kernel['id']}/restart")

    def end_sessions(self) -> None:
        for session in json.loads(self.ask("GET", "api/sessions")):
            self.ask("DELETE", f"api/sessions/{session['id']}")


def launch_chromium(playwright: Playwright, *, optimise: bool = False) -> Browser:
    """Start Chromium, unable to reach any host but this one."""
    candidates = [
        os.environ.get("MLREFINED_CS_CHROMIUM", ""),
        "chromium-headless-shell",  # the same engine with no window around it, and so quicker
        *("chromium", "chromium-browser", "google-chrome"),
        playwright.chromium.executable_path,
    ]
    program = next(filter(None, map(shutil.which, candidates)), None)
    if program is None:
        raise FileNotFoundError(
            "no Chromium: put it on PATH, name it in MLREFINED_CS_CHROMIUM, "
            "or run `playwright install chromium`"
        )
    offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost"
    # No test's page lives long enough to repay the slowest compiler, or collecting garbage often.
    brief = "--js-flags=--no-opt --min-semi-space-size=64"
    options = [offline, "--no-proxy-server", "--disable-gpu", *([] if optimise else [brief])]
    return playwright.chromium.launch(executable_path=program, args=options)


@contextmanager
def new_page(browser: Browser) -> Iterator[Page]:
    with browser.new_context(viewport=WINDOW) as context:
        context.set_default_timeout(PATIENCE * 1000)
        yield context.new_page()


@contextmanager
def offline_page(browser: Browser) -> Iterator[Page]:
    """A 1280x720 page. It is an error if it, or a window it opens, asks for anything outside."""
    with new_page(browser) as page, staying_offline(page.context):
        yield page


@contextmanager
def staying_offline(context: BrowserContext) -> Iterator[None]:
    outside = []

    def note(request: BrowserRequest) -> None:
        parts = urlsplit(request.url)
        if parts.scheme in ("http", "https") and parts.hostname not in ("127.0.0.1", "localhost"):
            outside.append(request.url)

    # `launch_chromium` makes each such request fail. To hear of every request would be slow.
    context.on("requestfailed", note)
    yield
    context.remove_listener("requestfailed", note)
    if outside:
        raise AssertionError(f"requests left this machine: {outside}")


@contextmanager
def jupyter(command: Sequence[str], cwd: Path) -> Iterator[Server]:
    """Run a command that starts Jupyter, away from the user's settings and trusting nothing."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as name:
        home = Path(name)
        settings = {
            "ServerApp": {"allow_root": True, "port": 0, "open_browser": False},
            "LabApp": {"news_url": None, "open_browser": False},
            "LanguageServerManager": {"autodetect": False},
        }
        (home / "jupyter_server_config.json").write_text(json.dumps(settings))
        (home / "jupyter_server_config.py").write_text(FORK_KERNELS, encoding="utf-8")
        (home / "labconfig").mkdir()
        (home / "labconfig" / "page_config.json").write_text('{"buildCheck": false}')
        folders = ["JUPYTER_CONFIG_DIR", "JUPYTER_DATA_DIR", "JUPYTER_RUNTIME_DIR"]
        environment = os.environ | dict.fromkeys(folders, name)
        with (home / "log").open("w") as log:
            process = subprocess.Popen(command, cwd=cwd, env=environment, stdout=log, stderr=log)
        try:
            server = _wait_for_server(process, home)
            try:
                yield server
            finally:
                kernels = psutil.Process(process.pid).children(recursive=True)
                # Asked to shut down, Jupyter now and then hangs while a page is still connected.
                with suppress(OSError, subprocess.TimeoutExpired):
                    server.ask("POST", "api/shutdown")
                    process.wait(15)
                for kernel in kernels:
                    with suppress(psutil.NoSuchProcess):
                        kernel.kill()
        finally:
            process.kill()


def _wait_for_server(process: subprocess.Popen[bytes], home: Path) -> Server:
    deadline = time.monotonic() + PATIENCE
    while process.poll() is None and time.monotonic() < deadline:
        try:
            record = next(home.glob("jpserver-*.json"))
            facts = json.loads(record.read_text())
            server = Server(facts["url"], facts["token"], home / f"{record.stem}-open.html")
            server.ask("GET", "api")
            return server
        except (StopIteration, ValueError, OSError):
            time.sleep(0.1)
    raise RuntimeError(f"Jupyter did not start:\n{(home / 'log').read_text()}")


def wait_for_kernel(page: Page) -> None:
    """JupyterLab ignores Run until then. The toolbar's circle says "idle" too early."""
    page.locator("#jp-main-statusbar").get_by_text("| Idle").wait_for(state="attached")


def end_kernels(page: Page, server: Server) -> None:
    """Leave the page, and stop the kernels that it started."""
    page.goto("about:blank")
    server.end_sessions()


def drag_changes_picture(player: Locator) -> None:
    """Drag a slider to its farther end with the mouse, and wait until its picture differs."""
    page, picture = player.page, player.locator("img:visible")
    expect(picture).not_to_have_js_property("naturalWidth", 0)
    before = picture.evaluate(_PIXELS)
    # A range input has no handle to find, and does not need one: its thumb jumps to the mouse.
    handle, track = (player.locator(f".noUi-{part}, [type=range]") for part in ("handle", "base"))
    handle.hover()
    rail = track.bounding_box()
    assert rail
    place = handle.evaluate("h => (h.value ?? h.ariaValueNow) / (h.max ?? h.ariaValueMax)")
    page.mouse.down()
    page.mouse.move(rail["x"] + (0 if place > 0.5 else rail["width"]), rail["y"], steps=3)
    page.mouse.up()
    page.wait_for_function(
        f"""([player, before]) => [...player.querySelectorAll("img")].some((image) =>
            image.checkVisibility() && image.complete && ({_PIXELS})(image) !== before)""",
        arg=[player.element_handle(), before],
        polling=100,
    )


# A widget's image gets a new address with every frame, even an identical one: compare pixels.
_PIXELS = """(image) => {
    const pen = new OffscreenCanvas(image.naturalWidth, image.naturalHeight).getContext("2d");
    pen.drawImage(image, 0, 0);
    const pixels = pen.getImageData(0, 0, image.naturalWidth, image.naturalHeight).data;
    return new Int32Array(pixels.buffer).reduce((hash, pixel) => (hash * 31 + pixel) | 0);
}"""
