"""Run the course with nothing but Python 3.11 or later.

python run.py lab        open the course in JupyterLab
python run.py test       run the tests; further arguments go to pytest
python run.py book       build the course as a static site
python run.py COMMAND    any other mlrefined-cs command: slides, check, handout, reproduce

The first run makes .venv beside this file, and installs the versions in constraints.txt.
It is made anew if that did not finish, or if another Python made it.
"""

import hashlib
import os
import platform
import shutil
import signal
import subprocess
import sys
import tempfile
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
UNFINISHED = VENV / "unfinished"
# Windows' paths hold 259 characters, and JupyterLab's longest adds 162 to this folder's.
LONGEST_ROOT = 259 - 162
WORKERS = min(4, (os.cpu_count() or 1) + 1)  # one more than the cores, since many tests wait
# Files go to the workers in the order of collection, so that the slow browser tests start first.
SIDE_BY_SIDE = ["-n", str(WORKERS), "--dist=loadfile", "--no-loadscope-reorder"]
EXTRAS = {  # the commands that need the extra of the same name
    "test": ["-m", "pytest", *SIDE_BY_SIDE],
    "book": [str(ROOT / "tools" / "build_book.py")],
}


def install(extra: str) -> None:
    """Bring .venv up to date, unless this Python made it from these files in this same place."""
    sources = [
        ROOT / "pyproject.toml",
        ROOT / "constraints.txt",
        *ROOT.glob("lab-extension/**/*.*"),
    ]
    state = [sys.version.encode(), bytes(ROOT), *(path.read_bytes() for path in sorted(sources))]
    digest = hashlib.sha256(b"".join(state)).hexdigest()[:16]
    stamp = VENV / f"installed-{extra}{digest}"
    if stamp.exists() and PYTHON.exists():
        return
    if sys.version_info >= (3, 14) and (sys.platform, platform.machine()) == ("darwin", "x86_64"):
        sys.exit("On an Intel Mac use Python 3.11 to 3.13: numba has no wheel for a later one.")
    if len(str(ROOT)) > LONGEST_ROOT and not allows_long_paths():
        sys.exit(
            f"This folder's path has {len(str(ROOT))} characters, and on Windows the installation "
            f"needs {LONGEST_ROOT} or fewer. Move it, say to C:\\course, and run this again."
        )
    print("Installing into .venv. This takes a few minutes, once.", file=sys.stderr)
    if not can_be_reused():
        make_environment()
    # A failure to add an extra, as without a network, leaves a working .venv as it is.
    if not any(VENV.glob(f"installed-*{digest}")):
        UNFINISHED.touch()
        for outdated in VENV.glob("installed-*"):
            outdated.unlink()
    project = f".[{extra}]" if extra else "."
    if fault := failure("-m", "pip", "install", "-q", "-c", "constraints.txt", "-e", project):
        sys.exit(
            f"{fault}\nThe installation failed, for the reason above. Fix that and run this again. "
            "The README says which machines and Pythons are supported."
        )
    UNFINISHED.unlink(missing_ok=True)
    stamp.touch()


def allows_long_paths() -> bool:
    if sys.platform == "win32":
        import winreg

        path = r"SYSTEM\CurrentControlSet\Control\FileSystem"
        try:
            with winreg.OpenKey(winreg.HKEY_LOCAL_MACHINE, path) as key:
                return bool(winreg.QueryValueEx(key, "LongPathsEnabled")[0])
        except OSError:
            return False
    return True


def can_be_reused() -> bool:
    is_this_python = f"import sys; assert sys.version == {sys.version!r}"
    return PYTHON.exists() and not (
        UNFINISHED.exists()
        or failure("-c", is_this_python)
        or failure("-m", "pip", "install", "--help")
    )


def make_environment() -> None:
    is_a_venv = any(path.exists() for path in [VENV / "pyvenv.cfg", PYTHON.parent, UNFINISHED])
    if is_a_venv and not (VENV.is_symlink() or (VENV / "conda-meta").exists()):
        shutil.rmtree(VENV)
    elif any(VENV.glob("*")):
        sys.exit(f"{VENV} cannot be used, and was not made by run.py: move it, and run this again.")
    VENV.mkdir(exist_ok=True)
    UNFINISHED.touch()
    try:
        venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    except subprocess.CalledProcessError:
        sys.exit("This Python cannot put pip in .venv. On Debian or Ubuntu, install python3-venv.")


def failure(*arguments: str) -> str:
    """What .venv's Python printed, if it failed. Until then it is held back, for a quiet Ctrl-C."""
    with tempfile.TemporaryFile("w+", errors="replace") as log:
        try:
            status = subprocess.call([PYTHON, *arguments], cwd=ROOT, stdout=log, stderr=log)
        except OSError as error:
            return str(error)
        log.seek(0)
        return (log.read() or f"Exit status {status}") if status else ""


def main(arguments: "list[str]") -> int:
    if sys.version_info < (3, 11):  # noqa: UP036 - any Python may start this file
        sys.exit(f"The course needs Python 3.11 or later; this is {sys.version.split()[0]}.")
    if not arguments or arguments[0] in ("-h", "--help"):
        print(__doc__)
        return 0
    extra = arguments[0] if arguments[0] in EXTRAS else ""
    try:
        install(extra)
    except KeyboardInterrupt:
        print("Stopped. Run this again to finish the installation.", file=sys.stderr)
        return 130
    except OSError as error:
        sys.exit(f"The installation failed: {error}")
    tail = [*EXTRAS[extra], *arguments[1:]] if extra else ["-m", "mlrefined_cs", *arguments]
    os.environ["PATH"] = f"{PYTHON.parent}{os.pathsep}{os.environ.get('PATH', '')}"
    if extra == "test":
        os.chdir(ROOT)
    if os.name != "nt":
        os.execv(PYTHON, [str(PYTHON), *tail])
    signal.signal(signal.SIGINT, lambda *_: None)  # Ctrl-C is for the command to act on
    return subprocess.call([PYTHON, *tail])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
