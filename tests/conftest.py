"""Fixtures that the whole suite shares."""

import gc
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


def pytest_collection_finish():
    gc.freeze()  # or each full collection of garbage would search every module and test


@pytest.fixture(scope="session")
def reference():
    """The folder of WEKA's results and its copies of the data, which is not shipped."""
    folder = Path(os.environ.get("MLREFINED_CS_REFERENCE", ROOT.parent / "shared" / "reference"))
    if not folder.is_dir():
        pytest.skip("no folder of WEKA reference results: set MLREFINED_CS_REFERENCE")
    return folder
