"""Each exercise under "Things to try" has a worked solution that a test holds.

Exercise 2 of a notebook has the cell `# %% 2.` in the file of its name in `notebooks/solutions/`,
which runs with that notebook.
"""

import builtins
import re

import jupytext
import pytest

from tests.notebook_checks import ROOT, solutions

pytestmark = pytest.mark.parametrize(
    "path", sorted(ROOT.glob("notebooks/[0-9]*.py")), ids=lambda path: path.stem
)


def exercises(path):
    return path.read_text(encoding="utf-8").partition("## Things to try")[2]


def test_every_exercise_has_a_solution_that_the_notebook_links(path):
    asked = set(map(int, re.findall(r"^# (\d+)\. ", exercises(path), re.MULTILINE)))
    assert asked == {number for number, code in solutions(path.stem).items() if "assert " in code}
    assert asked and f"(solutions/{path.name})" in exercises(path)


def test_every_name_that_an_exercise_calls_is_defined(path):
    code = "\n".join(cell.source for cell in jupytext.read(path).cells if cell.cell_type == "code")
    spans = re.findall(r"`(.*?)`", re.sub(r"\n#\s*", " ", exercises(path)))
    used = set(re.findall(r"(?<![\w.\"])([A-Za-z_]\w*)(?=\(|\.[a-zA-Z]\w*[.(\[])", " ".join(spans)))
    given = set(re.findall(r"(\w+) = ", " ".join(spans))) | set(dir(builtins))
    assert used - given <= set(re.findall(r"\w+", code))


def test_a_link_to_a_notebook_has_its_number(path):
    links = re.findall(r"\[([^\]]*)\]\((\d\d-[\w-]+\.ipynb)\)", path.read_text(encoding="utf-8"))
    for text, name in links:
        assert (path.parent / name).exists() and set(re.findall(r"\b\d\d\b", text)) <= {name[:2]}
