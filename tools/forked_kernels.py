"""Give each notebook of a test a new kernel, forked from a process that has done the imports.

That saves three seconds a kernel. Nothing but imports has run in that process, so no notebook
can see what another did.
"""

import gc
import multiprocessing
import os
import sys
from contextlib import AbstractContextManager, nullcontext
from multiprocessing.connection import Connection
from typing import Any
from unittest.mock import patch

IMPORTED = ["mlrefined_cs", "sklearn.ensemble", "sklearn.linear_model", "numba"]
IMPORTED += ["ipykernel.kernelapp", "ipywidgets", "matplotlib.figure"]


def forking() -> AbstractContextManager[Any]:
    """While this lasts, a kernel that is started is forked. Only on Linux is that safe."""
    if sys.platform != "linux":
        return nullcontext()
    return patch("jupyter_client.provisioning.local_provisioner.launch_kernel", ForkedKernel)


def _serve(options: list[str], folder: str, env: dict[str, str], in_own_group: Connection) -> None:
    import matplotlib  # both are loaded here already, and whoever starts a kernel needs neither
    from ipykernel.kernelapp import IPKernelApp

    os.setsid()
    in_own_group.send(True)
    gc.freeze()  # what was imported is never garbage
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    # A kernel chooses this through the environment, which matplotlib has already read.
    matplotlib.rcParams["backend"] = "module://matplotlib_inline.backend_inline"
    sys.argv[1:] = options
    IPKernelApp.launch_instance(parent_handle=os.getppid())


class ForkedKernel:
    """As much of a Popen as Jupyter uses."""

    stdin = stdout = stderr = None

    def __init__(
        self, command: list[str], *, env: dict[str, str], cwd: str = ".", **_: Any
    ) -> None:
        context = multiprocessing.get_context("forkserver")
        context.set_forkserver_preload(IMPORTED)
        ours, theirs = context.Pipe(duplex=False)
        options = command[command.index("-f") :]
        self.process = context.Process(target=_serve, args=(options, cwd, env, theirs))
        self.process.start()
        theirs.close()
        ours.recv()  # Jupyter will signal the kernel's process group, which must not be ours
        self.pid = self.process.pid

    def poll(self) -> int | None:
        return self.process.exitcode

    def wait(self) -> int | None:
        self.process.join()
        return self.poll()

    def send_signal(self, number: int) -> None:
        os.kill(self.pid, number)
