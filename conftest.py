"""What applies to the notebooks as well as to tests/."""

import sys
from collections.abc import Iterator
from contextlib import nullcontext

import pytest
from forked_kernels import forking
from nbval.plugin import IPyNbFile

pytest_plugins = ["rerunning"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Iterator[None]:
    can_fork = sys.platform == "linux" and isinstance(item.parent, IPyNbFile)
    with forking() if can_fork else nullcontext():
        return (yield)
