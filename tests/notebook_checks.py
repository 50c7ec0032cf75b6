"""A pytest plugin that puts each notebook's one run, by nbval, to further use.

After the notebook's own cells, the same kernel moves every control, and then runs the worked
solutions in `notebooks/solutions/`, as a reader would after Run All Cells.
"""

from collections import defaultdict
from pathlib import Path

import jupytext
import nbformat
import pytest
from nbval.plugin import IPyNbCell, IPyNbFile

ROOT = Path(__file__).resolve().parents[1]
CONTROLS = f"""
import sys
sys.path.append({str(ROOT)!r})
from tests.widgets.explorers import check_every_explorer
check_every_explorer()
"""


def solutions(stem):
    """Return the source of each solution, by its exercise's number: the cell `# %% 2.` is 2."""
    path = ROOT / "notebooks" / "solutions" / f"{stem}.py"
    cells = jupytext.read(path, fmt="py:percent").cells if path.exists() else []
    return {int(cell.metadata["title"].partition(".")[0]): cell.source for cell in cells}


@pytest.hookimpl(wrapper=True)
def pytest_make_collect_report(collector):
    report = yield
    if isinstance(collector, IPyNbFile) and report.passed:
        live = any("Explorer(" in item.cell.source for item in report.result)
        further = {"Controls": CONTROLS} if live else {}
        further |= {f"Exercise {i}": code for i, code in solutions(collector.path.stem).items()}
        for number, (name, source) in enumerate(further.items(), len(report.result)):
            cell, options = nbformat.v4.new_code_cell(source), defaultdict(bool)
            report.result.append(
                IPyNbCell.from_parent(
                    collector, name=name, cell_num=number, cell=cell, options=options
                )
            )
    return report
