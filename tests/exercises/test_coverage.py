"""Each exercise under "Things to try" has a worked solution that a test holds.

Exercise 2 of notebook 08 has either the cell `# %% 2.` in `solutions/08-tianjin-outbreak.py`,
which runs with that notebook (`pytest notebooks/08*.ipynb`), or a test `test_08_2_...` here.
"""

import re
from pathlib import Path

import pytest

from tests.notebook_checks import ROOT, solutions

TESTS = "".join(path.read_text(encoding="utf-8") for path in Path(__file__).parent.glob("*.py"))


@pytest.mark.parametrize("path", sorted(ROOT.glob("notebooks/[0-9]*.py")), ids=lambda p: p.stem)
def test_every_exercise_has_a_solution(path):
    exercises = path.read_text(encoding="utf-8").partition("## Things to try")[2]
    asked = set(map(int, re.findall(r"^# (\d+)\. ", exercises, re.MULTILINE)))
    cells = {number for number, source in solutions(path.stem).items() if "assert " in source}
    tests = set(map(int, re.findall(rf"^def test_{path.stem[:2]}_(\d+)_", TESTS, re.MULTILINE)))
    assert asked and asked == cells | tests
