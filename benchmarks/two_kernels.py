"""How much slower a notebook runs beside a second copy of itself, on two cores.

Usage: python benchmarks/two_kernels.py [NN ...] [template] [fits]

`fits` is ten small boosting fits, with and without the course's imports. Run this on a quiet
machine: it reads the wall clock. Its exit status is 1 if the course misses its target.
"""

import os
import sys
import time
from concurrent.futures import ProcessPoolExecutor

import nbformat
import psutil
from nbclient import NotebookClient
from nbformat import NotebookNode, v4

from mlrefined_cs.locations import NOTEBOOKS, chapters_in

TARGET = 2.5
PEER = "ten small fits, scikit-learn alone"
SET_UP = """\
from sklearn.datasets import make_classification
from sklearn.ensemble import HistGradientBoostingClassifier
X, y = make_classification(1000, random_state=0)
"""
FITS = "for _ in range(10): HistGradientBoostingClassifier().fit(X, y)"


def seconds_to_run(notebook: NotebookNode) -> float:
    """From the end of the first code cell, whose imports would water down the ratio."""
    ended = []
    client = NotebookClient(notebook, on_cell_executed=lambda **_: ended.append(time.monotonic()))
    client.execute(cwd=NOTEBOOKS)
    return ended[-1] - ended[0]


def fits(imports: str) -> NotebookNode:
    return v4.new_notebook(cells=[v4.new_code_cell(SET_UP + imports), v4.new_code_cell(FITS)])


def template() -> NotebookNode:
    """Its one cell, with the imports in a cell of their own."""
    cells = nbformat.read(NOTEBOOKS / "template.ipynb", 4).cells
    (source,) = (cell.source for cell in cells if cell.cell_type == "code")
    return v4.new_notebook(cells=list(map(v4.new_code_cell, source.split("\n\n", 1))))


if __name__ == "__main__":
    for name in [name for name in os.environ if name.endswith(("_NUM_THREADS", "_WAIT_POLICY"))]:
        del os.environ[name]
    if hasattr(process := psutil.Process(), "cpu_affinity"):  # macOS has none
        process.cpu_affinity(process.cpu_affinity()[:2])

    chosen, notebooks = tuple(sys.argv[1:]) or ("", "fits"), {}
    if "fits" in chosen:
        notebooks[PEER] = fits("")
        notebooks["the same, with the course's imports"] = fits("from mlrefined_cs import plots")
    if "template".startswith(chosen):
        notebooks["template"] = template()
    for path in chapters_in(NOTEBOOKS):
        if path.stem.startswith(chosen):
            notebooks[path.stem.partition("_")[0]] = nbformat.read(path, 4)

    print("| notebook | alone, s | beside a second, s | slower by |\n|---|---:|---:|---:|")
    ratios = {}
    with ProcessPoolExecutor(2) as pool:
        for name, notebook in notebooks.items():
            alone = pool.submit(seconds_to_run, notebook).result()
            beside = max(pool.map(seconds_to_run, [notebook, notebook]))
            ratios[name] = beside / alone
            print(f"| {name} | {alone:.1f} | {beside:.1f} | {ratios[name]:.1f}x |", flush=True)
    sys.exit(any(ratio > TARGET for name, ratio in ratios.items() if name != PEER))
