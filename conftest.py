"""What applies to the notebooks as well as to tests/."""

from collections.abc import Iterator

import pytest
from forked_kernels import forking

pytest_plugins = ["rerunning"]


@pytest.hookimpl(wrapper=True)
def pytest_runtest_setup(item: pytest.Item) -> Iterator[None]:
    with forking():  # nbval starts a notebook's kernel here
        return (yield)
