"""Fixtures that the whole suite shares."""

import os
from contextlib import suppress
from pathlib import Path

import pytest
from threadpoolctl import threadpool_limits

from mlrefined_cs.locations import ROOT


def pytest_sessionstart():
    """Tests run side by side, each on one thread. Kernels inherit nothing, as for a reader."""
    with pytest.MonkeyPatch.context() as patch, suppress(ImportError):
        # These two choose their own number of threads, which can at least wait without spinning.
        patch.setenv("OMP_WAIT_POLICY", "passive")
        import lightgbm  # noqa: F401
        import xgboost  # noqa: F401
    threadpool_limits(1)


@pytest.hookimpl(optionalhook=True)
def pytest_xdist_make_scheduler(config, log):
    """A file stays with one worker, as a notebook must. The decks would take too long for one."""
    from xdist.scheduler import LoadFileScheduling

    class FilesAndDecks(LoadFileScheduling):
        def _split_scope(self, nodeid):
            return nodeid if "test_decks.py" in nodeid else super()._split_scope(nodeid)

    return FilesAndDecks(config, log) if config.getvalue("dist") == "loadfile" else None


@pytest.fixture(scope="session")
def reference():
    """The folder of WEKA's results and its copies of the data, which is not shipped."""
    folder = Path(os.environ.get("MLREFINED_CS_REFERENCE", ROOT.parent / "shared" / "reference"))
    if not folder.is_dir():
        pytest.skip("no folder of WEKA reference results: set MLREFINED_CS_REFERENCE")
    return folder
