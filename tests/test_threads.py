"""A notebook of the course runs on one thread and says so; no other program is changed."""

import os
import subprocess
import sys

import joblib
import pytest
from forked_kernels import forking
from nbclient import NotebookClient
from nbformat.v4 import new_code_cell, new_notebook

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
    before, after, note, no_second_note, raised = printed_by(
        f"{FIRST}, mlrefined_cs\n{THREADS}",
        f"from mlrefined_cs import study\n{THREADS}",
        "mlrefined_cs.threads.LONG_SECONDS = 0",
        "mine = 2",
        f"threadpoolctl.threadpool_limits(2)\nimport mlrefined_cs.coursework\n{THREADS}",
    )
    assert int(before) > 1 and after == "1" and raised == "2"
    assert f"threadpoolctl.threadpool_limits({before})" in note
    assert no_second_note == ""


def test_the_users_own_number_is_kept(monkeypatch):
    monkeypatch.setenv("OMP_NUM_THREADS", "2")
    assert printed_by(f"{PLOTS}\n{FIRST}\n{THREADS}") == ["2"]


def test_a_script_keeps_its_threads():
    code = f"{FIRST}\n{THREADS}\n{PLOTS}\n{THREADS}"
    before, after = subprocess.check_output([sys.executable, "-c", code]).split()
    assert int(after) == int(before) > 1


@pytest.mark.skipif(sys.platform != "linux", reason="kernels are forked only on Linux")
def test_a_forked_kernel_starts_afresh_and_is_limited_as_a_readers_is():
    mark = "import sys; print('mlrefined_cs' in sys.modules, hasattr(sys, 'mark')); sys.mark = 1"
    with forking():
        for _ in range(2):
            assert printed_by(mark, f"{FIRST}\n{PLOTS}\n{THREADS}") == ["True False", "1"]
