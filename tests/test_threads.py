"""A notebook of the course runs on one thread and says so; no other program is changed."""

import os
import re
import subprocess
import sys

import joblib
import nbformat
import pytest
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

from mlrefined_cs.locations import NOTEBOOKS

pytestmark = pytest.mark.skipif(joblib.cpu_count() < 2, reason="one core gets one thread anyway")
THREADS = "print(max(pool['num_threads'] for pool in threadpoolctl.threadpool_info()))"
FIRST = "import threadpoolctl, sklearn.ensemble"
PLOTS = "from mlrefined_cs import plots"


@pytest.fixture(autouse=True)
def _no_settings(monkeypatch):
    for name in [name for name in os.environ if name.endswith("_NUM_THREADS")]:
        monkeypatch.delenv(name)


def printed_by(*sources):
    notebook = NotebookClient(new_notebook(cells=list(map(new_code_cell, sources)))).execute()
    return ["".join(output.text for output in cell.outputs).strip() for cell in notebook.cells]


def test_one_thread_after_the_imports_and_one_note_whose_advice_works():
    chapter = nbformat.read(next(NOTEBOOKS.glob("01_*.ipynb")), 4)
    courses_cell = next(cell.source for cell in chapter.cells if cell.cell_type == "code")
    before, after, _, _, silence, note, no_second_note, raised = printed_by(
        f"{FIRST}, mlrefined_cs\n{THREADS}",
        f"{PLOTS}\nmlrefined_cs.threads.LONG_SECONDS = 60\n{THREADS}",
        "events = get_ipython().events",
        "def arm(_): mlrefined_cs.threads.LONG_SECONDS = 0\nevents.register('pre_run_cell', arm)",
        courses_cell,
        "mine = 1",
        "mine = 2",
        f"threadpoolctl.threadpool_limits(2)\nimport mlrefined_cs.coursework\n{THREADS}",
    )
    assert int(before) > 1 and after == "1" and raised == "2"
    assert f"threadpoolctl.threadpool_limits({before})" in note
    assert silence == no_second_note == ""


def test_the_template_with_a_readers_settings_has_one_thread_and_no_note():
    template = nbformat.read(NOTEBOOKS / "template.ipynb", 4)
    (cell,) = (cell.source for cell in template.cells if cell.cell_type == "code")
    imports, call = cell.split("\n\n", 1)
    for setting in ("file", "target", "positive", "costs", "leave_out", "time", "new_rows"):
        call, changed = re.subn(rf"(?m)^    {setting}=.*", f"    {setting}='mine',", call)
        assert changed == 1
    threads, _, silence, note = printed_by(
        f"{FIRST}, mlrefined_cs\n{imports}\nmlrefined_cs.threads.LONG_SECONDS = 60\n{THREADS}",
        "def arm(_): mlrefined_cs.threads.LONG_SECONDS = 0\n"
        "get_ipython().events.register('pre_run_cell', arm)\nstudy.run = dict",
        f"{imports}\n\n{call}",
        "mine = 1",
    )
    assert threads == "1" and silence == "" and "threadpool_limits" in note


def test_the_users_own_number_is_kept(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert printed_by(f"{PLOTS}\n{FIRST}\n{THREADS}") == ["2"]


def test_a_script_keeps_its_threads():
    code = f"{FIRST}\n{THREADS}\n{PLOTS}\n{THREADS}"
    before, after = subprocess.check_output([sys.executable, "-c", code]).split()
    assert int(after) == int(before) > 1
