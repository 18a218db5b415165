"""Every chapter's coursework keeps its promises. Choose one chapter with `-k 05_`.

The cells run in this process, since a kernel for each wrong answer would take minutes.
"""

import ast
import gc
import json
import re
import tomllib
import warnings
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from make_exercises import exercises_text

from mlrefined_cs.coursework.checks import NotAttempted, WrongAnswer
from mlrefined_cs.coursework.names import lost_names
from mlrefined_cs.coursework.notebook import checked_by, find_exercises, read_notebook
from mlrefined_cs.locations import NOTEBOOKS

SOLUTIONS = NOTEBOOKS / "solutions"
EXERCISES = NOTEBOOKS / "exercises"
WRONG_ANSWERS = Path(__file__).parent / "wrong_answers"
RELEASED = json.loads((Path(__file__).parent / "stored" / "answers_1.0.json").read_bytes())

each_chapter = pytest.mark.parametrize("chapter", sorted(p.stem for p in SOLUTIONS.glob("*.ipynb")))


@pytest.fixture(autouse=True)
def _no_windows_or_stray_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(plt, "show", lambda: None)
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.fixture(autouse=True, scope="module")
def _nothing_left_for_later_tests():
    """Cells leave things for a kernel's end to tidy, which would warn in the middle of any test."""
    yield
    with warnings.catch_warnings(action="ignore", category=ResourceWarning):
        gc.collect()


def read(folder, chapter):
    return read_notebook(folder / f"{chapter}.ipynb")


def run(source, namespace):
    # As in a kernel, each cell is a file of its own.
    exec(compile(source, f"<cell {hash(source)}>", "exec"), namespace)


def is_explanation(cell):
    return "solution" in cell.metadata.get("tags", [])


def sections(notebook):
    """Each exercise with the cells that lead up to its check, explanations left out."""
    exercises, cells = iter(find_exercises(notebook)), []
    for cell in notebook.cells:
        if checked_by(cell):
            yield next(exercises), cells
            cells = []
        elif not is_explanation(cell):
            cells.append(cell)


def code(cells):
    return [cell.source for cell in cells if cell.cell_type == "code"]


def without_returns(cells, name):
    """The solution's function `name`, if it is one, as by a student who forgot to return."""
    for node in (node for source in code(cells) for node in ast.parse(source).body):
        if isinstance(node, ast.FunctionDef) and node.name == name:
            source, changes = re.subn(r"(?m)^( +)return (.*)", r"\1\2; return", ast.unparse(node))
            if changes:
                yield source


def test_every_chapter_from_01_has_coursework_and_nothing_else_does():
    chapters = {p.stem for p in NOTEBOOKS.glob("[0-9][0-9]_*.ipynb") if p.stem >= "01"}
    assert {p.stem for p in SOLUTIONS.glob("*.ipynb")} == chapters
    assert {p.stem for p in EXERCISES.glob("*.ipynb")} == chapters
    assert {p.stem for p in WRONG_ANSWERS.glob("*.toml")} == chapters


@each_chapter
def test_four_to_six_exercises_each_with_a_hint_and_an_explanation(chapter):
    notebook = read(SOLUTIONS, chapter)
    exercises = find_exercises(notebook)
    required = [exercise for exercise in exercises if not exercise.is_optional]
    assert 4 <= len(required) <= 6
    for exercise, cells in sections(notebook):
        if exercise in required:
            heading = f"Exercise {required.index(exercise) + 1}"
            assert not exercise.name.endswith("-warm-up"), "a warm-up has points=0"
        elif exercise == exercises[0]:
            heading = "Warm-up"
            assert exercise.name == f"{chapter[:2]}-warm-up"
        else:
            heading = "Optional exercise"
            assert exercises.index(exercise) > exercises.index(required[-1]), "it comes last"
        prose = "\n".join(cell.source for cell in cells if cell.cell_type == "markdown")
        assert re.fullmatch(rf"{chapter[:2]}(-[a-z0-9]+)+", exercise.name)
        assert f"## {heading}: {exercise.title}\n" in prose + "\n"
        assert re.search(r"<details>\s*<summary>Hint.*</details>", prose, re.DOTALL), exercise.name
        assert exercise.answers, f"{exercise.name}: the check's parameters name the answers"
    for cell, following in zip(notebook.cells, [*notebook.cells[1:], None], strict=True):
        if checked_by(cell):
            assert following and is_explanation(following), f"{checked_by(cell)}: no explanation"


@each_chapter
def test_student_copy_is_current(chapter):
    stored = (EXERCISES / f"{chapter}.ipynb").read_text(encoding="utf-8")
    is_current = stored == exercises_text(SOLUTIONS / f"{chapter}.ipynb")
    assert is_current, f"run: python tools/make_exercises.py {chapter[:2]}"


@each_chapter
def test_student_copy_holds_no_answer(chapter):
    """Not by a fault of the cutting, and not because a hint or a check spells the answer out."""
    student = read(EXERCISES, chapter)
    text = "\n".join(cell.source for cell in student.cells)
    assert "SOLUTION" not in text
    assert "lab --solutions" in student.cells[1].source
    assert not any(cell.get("outputs") or is_explanation(cell) for cell in student.cells)
    for cell in read(SOLUTIONS, chapter).cells:
        if is_explanation(cell) and cell.cell_type == "markdown":
            assert cell.source not in text
        for answer in re.findall(r"BEGIN SOLUTION\n(.*?)### END", cell.source, re.DOTALL):
            last_step = answer.strip().splitlines()[-1].strip().removeprefix("return ")
            assert len(last_step) < 20 or last_step not in text, f"given away: {last_step}"


@each_chapter
def test_student_copy_has_every_name_that_it_needs(chapter):
    assert lost_names(read(SOLUTIONS, chapter), read(EXERCISES, chapter)) == []


@each_chapter
def test_model_answers_stay_in_the_student_copy(chapter):
    def model_answers(folder):
        return sum(c.source.count("<summary>Model answer") for c in read(folder, chapter).cells)

    assert model_answers(EXERCISES) == model_answers(SOLUTIONS)


@pytest.mark.parametrize("chapter", RELEASED)
def test_a_hand_in_of_the_first_release_keeps_its_marks(chapter):
    """Today's checks run among the old cells, so they can use no name that those cells lack."""
    today = {e.name: e for e in find_exercises(read(SOLUTIONS, chapter)) if not e.is_optional}
    checks = [(cell["check"], cell["points"]) for cell in RELEASED[chapter] if "check" in cell]
    assert [(name, exercise.points) for name, exercise in today.items()] == checks
    namespace = {"__name__": "__main__", "display": repr}
    for cell in RELEASED[chapter]:
        run(today[cell["check"]].source if "check" in cell else cell["code"], namespace)


@each_chapter
def test_blanks_and_wrong_answers_fail_and_each_solution_passes_alone(chapter):
    wrong_answers = tomllib.loads((WRONG_ANSWERS / f"{chapter}.toml").read_text(encoding="utf-8"))
    solved = list(sections(read(SOLUTIONS, chapter)))
    assert set(wrong_answers) == {exercise.name for exercise, _ in solved}
    namespace = {"__name__": "__main__", "display": repr}

    def restore(saved):
        namespace.clear()
        namespace.update(saved)

    for (exercise, cells), (_, blanks) in zip(
        solved, sections(read(EXERCISES, chapter)), strict=True
    ):
        for source in code(blanks):
            run(source, namespace)
        with pytest.raises(NotAttempted):
            run(exercise.source, namespace)
        all_blank = dict(namespace)

        for source in code(cells):
            if "### BEGIN SOLUTION" in source:
                run(source, namespace)
        run(exercise.source, namespace)
        this_one_solved = dict(namespace)

        for source in (s for name in exercise.answers for s in without_returns(cells, name)):
            run(source, namespace)
            with pytest.raises(WrongAnswer, match="`return`"):
                run(exercise.source, namespace)
            restore(this_one_solved)

        assert wrong_answers[exercise.name]
        for wrong in wrong_answers[exercise.name]:
            assert len(wrong["says"]) >= 10, "quote enough of the message to show that it helps"
            run(wrong["code"], namespace)
            with pytest.raises(WrongAnswer, match=re.escape(wrong["says"])) as failure:
                run(exercise.source, namespace)
            assert failure.type is WrongAnswer
            restore(this_one_solved)
        restore(all_blank)


@pytest.mark.parametrize("row", ["same[0]", "same[-1]", "-same[0]"])
def test_any_numbering_of_the_duplicates_is_right_although_it_changes_the_folds(row):
    notebook, namespace = read(SOLUTIONS, "06_thresholding"), {}
    exercise, cells = next(pair for pair in sections(notebook) if pair[0].name == "06-twins")
    *given, answer = code(notebook.cells)[0], *code(cells)
    groups = f"[{row} for same in (np.flatnonzero((X_scans == x).all(axis=1)) for x in X_scans)]"
    answer, changes = re.subn(r"(?m)^groups = .*", f"groups = {groups}", answer)
    assert changes == 1
    for source in *given, answer, exercise.source:
        run(source, namespace)


@each_chapter
def test_every_assertion_says_what_is_wrong(chapter):
    for exercise in find_exercises(read(SOLUTIONS, chapter)):
        for node in ast.walk(ast.parse(exercise.source)):
            assert not isinstance(node, ast.Assert) or node.msg, ast.unparse(node)
