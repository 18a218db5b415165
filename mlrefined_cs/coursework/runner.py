"""Run cells under nbval in a scratch folder, within limits, and leave nothing running.

This guards a marker against accidents. It is not a sandbox.
"""

import errno
import json
import os
import shutil
import subprocess
import sys
import tempfile
import threading
import time
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import nbformat
import psutil
from nbformat import NotebookNode, v4

MEMORY_LIMIT = 4 * 10**9
START_UP_SECONDS = 120
NO_KERNEL = "the kernel did not start"

# Nobody reads a submission's output, and nbval would keep all of it in memory. So would IPython,
# which puts a recording function in the place of a stream's `write`.
_SILENCE = """\
import io as _io, os as _os, sys as _sys, mlrefined_cs.coursework as _coursework
class _Sink(_io.TextIOWrapper):
    def __setattr__(self, name, value): pass
_sys.stdout = _sys.stderr = _Sink(open(_os.devnull, "wb"), encoding="utf-8", errors="replace")
get_ipython().display_pub.publish = lambda *args, **kwargs: None
get_ipython().ast_node_interactivity = "none"
if _sys.platform == "win32":  # there the kernel only imitates a signal, which wakes no sleep
    import ipykernel.parentpoller as _poller, signal as _signal
    _poller.interrupt_main = lambda: _signal.raise_signal(_signal.SIGINT)
"""


class Outcome(NamedTuple):
    """The name and message of the exception that ended a cell, or two empty strings."""

    error: str
    message: str


def full_disk(error: BaseException) -> str:
    """What to tell the marker if `error` means that the scratch disk is full, or else ''."""
    # Windows has words of its own for the number, and copytree keeps only the words.
    numbers = [errno.ENOSPC] if sys.platform == "win32" else [errno.ENOSPC, errno.EDQUOT]
    if isinstance(error, OSError) and any(
        error.errno == number or os.strerror(number) in str(error) for number in numbers
    ):
        return f"the disk that holds {tempfile.gettempdir()} is full: clear it, or set TMPDIR"
    return ""


def check_cell(name: str, source: str) -> NotebookNode:
    """A cell for `run_cells` that checks exercise `name`. A repeat runs only after a blank."""
    # The submission may have lost the import, or used these names for something else.
    imports = "from mlrefined_cs.coursework import assert_close, check_exercise\n"
    # A pass is raised like any other verdict, so silence, whatever caused it, earns nothing.
    passed = '\nraise type("Passed", (Exception,), {})'
    return v4.new_code_cell(imports + source + passed, metadata={"exercise": name})


def run_cells(
    cells: list[NotebookNode], files: Iterable[Path], seconds: float, stop: threading.Event
) -> tuple[dict[int, Outcome], str]:
    """Run `cells` beside copies of `files`: outcomes by position, and why it stopped early, or ''.

    A cell is interrupted after half of `seconds`, which gives the cells after it their chance.
    Another thread can set `stop` to end the run.
    """
    with tempfile.TemporaryDirectory(prefix="marking-", ignore_cleanup_errors=True) as name:
        scratch = Path(name).resolve()
        work, report = scratch / "work", scratch / "report.jsonl"
        work.mkdir()
        for file in files:
            # A Mac opens a file under either way of writing its accents.
            for form in "NFC", "NFD":
                if not (copy := work / unicodedata.normalize(form, file.name)).exists():
                    (shutil.copytree if file.is_dir() else shutil.copyfile)(file, copy)
        notebook = v4.new_notebook(cells=[v4.new_code_cell(_SILENCE), *cells])
        nbformat.write(notebook, work / "submission.ipynb")
        report.touch()
        with report.open(encoding="utf-8") as reader:
            stopped = _supervise(
                _start_nbval(scratch, seconds / 2), scratch, reader.fileno(), seconds, stop
            )
            (scratch / "room").write_bytes(bytes(2**16))  # on a full disk, no outcome is sound
            lines = [json.loads(line) for line in reader if line.endswith("\n")]
    outcomes = {
        line["cell"] - 1: Outcome(line["error"], line["message"])
        for line in lines
        if line.get("cell")
    }
    if not any("cell" in line for line in lines):  # none of the submission's code has run
        stopped = NO_KERNEL
        lines = [line for line in lines if NO_KERNEL in line["stopped"]]
    return outcomes, next((line["stopped"] for line in lines if "stopped" in line), stopped)


def _start_nbval(scratch: Path, cell_seconds: float) -> psutil.Popen:
    # A mark must not depend on the marker's own pytest, IPython or matplotlib settings.
    (scratch / "pytest.ini").touch()
    # A copy, because importing the plugin from this package would load scikit-learn for nothing.
    shutil.copy(Path(__file__).with_name("nbval_report.py"), scratch)
    # jsonschema does without this optional library, which takes a second to import.
    (scratch / "rfc3987_syntax.py").write_text("raise ImportError")
    environment = {key: value for key, value in os.environ.items() if not key.startswith("PYTEST_")}
    environment |= {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTHONSAFEPATH": "",  # the plugin is found in the working folder
        "IPYTHONDIR": str(scratch / "ipython"),
        "MPLBACKEND": "agg",
        "OMP_WAIT_POLICY": "passive",  # or one hand-in's threads could make another's time out
        "TMPDIR": str(scratch),
    }
    return psutil.Popen(
        [
            *(sys.executable, "-m", "pytest", "-c", "pytest.ini", "--noconftest", "-s", "--tb=no"),
            *("-p", "nbval.plugin", "-p", "nbval_report"),
            *("--nbval-lax", "--nbval-current-env", f"--nbval-cell-timeout={cell_seconds}"),
            "work/submission.ipynb",
        ],
        cwd=scratch,
        env=environment,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )


def _supervise(
    nbval: psutil.Popen, scratch: Path, report: int, seconds: float, stop: threading.Event
) -> str:
    """Wait for nbval to finish or pass a limit, then end every process that it started."""
    family = {nbval}
    deadline, has_started = time.monotonic() + START_UP_SECONDS, False
    try:
        while nbval.poll() is None:
            if not has_started and os.fstat(report).st_size:  # the clock starts with the kernel
                deadline, has_started = time.monotonic() + seconds, True
            if time.monotonic() > deadline:
                return f"time limit of {seconds:g} s reached" if has_started else NO_KERNEL
            with suppress(psutil.Error):
                living = nbval.children(recursive=True)
                family.update(living)
                if sum(process.memory_info().rss for process in living) > MEMORY_LIMIT:
                    return f"memory limit of {MEMORY_LIMIT / 1e9:g} GB reached"
            if stop.wait(0.2):
                return "marking was interrupted"
        return "" if nbval.returncode in (0, 1) else f"nbval ended with status {nbval.returncode}"
    finally:
        # A process that detached itself is no longer a descendant, but still works in our folder.
        for process in psutil.process_iter():
            with suppress(psutil.Error, OSError):
                if Path(process.cwd()).is_relative_to(scratch):
                    family.add(process)
        for process in [nbval, *family]:
            with suppress(psutil.Error):
                process.kill()
        nbval.wait()
