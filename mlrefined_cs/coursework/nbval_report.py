"""A pytest plugin for the marking process: one line of JSON for each cell that nbval runs.

It is loaded as a file by itself, so it imports nothing from the package.
"""

import json
import time
from functools import partial
from queue import Empty
from typing import Any

import pytest
from nbval.kernel import RunningKernel

_attempted: set[str] = set()


def _report(**fields: Any) -> None:
    with open("report.jsonl", "a", encoding="utf-8") as file:
        file.write(json.dumps(fields) + "\n")


def _stop_if_dead(kernel: RunningKernel) -> None:
    if not kernel.is_alive():
        _report(stopped="the kernel died")
        pytest.exit("the kernel died")


def _await_reply(kernel: RunningKernel, is_timed: bool, message: str, timeout: float) -> None:
    """nbval's wait for a cell, which by itself sits out the whole time limit on a dead kernel."""
    deadline = time.monotonic() + timeout
    while True:
        try:
            return RunningKernel.await_reply(kernel, message, timeout=0.2)
        except Empty:
            _stop_if_dead(kernel)
            if is_timed and time.monotonic() > deadline:
                raise


def pytest_runtest_call(item: Any) -> None:
    if item.cell.metadata.get("exercise") in _attempted:
        pytest.skip("this check has given its verdict")
    item.options.clear()  # comments such as NBVAL_SKIP have no say in marking
    # nbval's 5 s is too short on a busy machine. The runner's limit for the notebook comes first.
    item.output_timeout += 2 * item.config.option.nbval_cell_timeout
    kernel = item.parent.kernel
    _stop_if_dead(kernel)
    # The first cell is the runner's own, and counts as start-up.
    kernel.await_reply = partial(_await_reply, kernel, item.cell_num > 0)


def pytest_runtest_makereport(item: Any, call: pytest.CallInfo[None]) -> None:
    if call.when == "setup" and call.excinfo:
        _report(stopped=f"the kernel did not start ({call.excinfo.exconly()})")
        pytest.exit("the kernel did not start")
    if call.when != "call" or item.test_outputs is None:
        return
    errors = (output for output in item.test_outputs if output.output_type == "error")
    error: dict[str, str] = next(errors, {})
    if (exercise := item.cell.metadata.get("exercise")) and error.get("ename") != "NotAttempted":
        _attempted.add(exercise)
    _report(cell=item.cell_num, error=error.get("ename", ""), message=error.get("evalue", "")[:500])
