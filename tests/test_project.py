"""The repository's own rules: layers, documented names, notebook pairs and environments."""

import ast
import inspect
import subprocess
import sys
import tomllib
from pathlib import Path
from types import FunctionType

import jupytext
import pytest
import yaml

import padic

ROOT = Path(__file__).resolve().parents[1]
STEMS = sorted({path.stem for path in (ROOT / "notebooks").glob("[0-9]*")})
LAYERS = [
    {"checks", "progress", "interval"},
    {"arithmetic", "hierarchy"},
    {"engine", "adjacency"},
    {"models"},
    {"groups"},
    {"inference", "modular"},
    {"io", "datasets"},
    {"plots", "widgets"},
]


def imported(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_imports_run_downwards():
    height = {name: level for level, names in enumerate(LAYERS) for name in names}
    for path in set((ROOT / "padic").rglob("*.py")) - {ROOT / "padic" / "__init__.py"}:
        own = height[path.relative_to(ROOT / "padic").parts[0].removesuffix(".py")]
        for name in imported(path):
            package, _, rest = name.partition(".")
            assert package not in ("dask", "distributed"), path
            if package == "padic":  # A bare import, or a public name, is above every layer.
                layer = height.get(rest.split(".")[0], len(LAYERS))
                assert layer <= own, f"{path} imports {name}"
            if package in ("matplotlib", "ipywidgets"):
                assert own == len(LAYERS) - 1, f"{path} imports {name}"


def test_computing_loads_no_drawing_library():
    code = "import sys; from padic import *; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_subpackages_need_no_import_of_their_own():
    code = "import padic; print(padic.modular.urn.__name__, padic.datasets.network.__name__)"
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.split() == ["urn", "network"]


@pytest.mark.parametrize(
    "module", [padic, padic.datasets, padic.plots, padic.widgets], ids=lambda m: m.__name__
)
def test_every_public_name_has_a_docstring(module):
    for thing in filter(callable, (getattr(module, name) for name in module.__all__)):
        assert thing.__doc__, thing
        for name, member in vars(thing).items() if inspect.isclass(thing) else ():
            if not name.startswith("_") and isinstance(
                member, FunctionType | property | classmethod
            ):
                assert inspect.getdoc(getattr(thing, name)), f"{thing}.{name}"


def test_the_readme_lists_every_notebook_and_ci_runs_its_test_command():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert len(STEMS) >= 15 and all(f"notebooks/{stem}.ipynb" in readme for stem in STEMS)
    [command] = [line for line in readme.splitlines() if "uv run pytest" in line]
    assert command in (ROOT / ".ci" / "run").read_text()
    assert "&&" not in readme  # Windows PowerShell has no such operator.


@pytest.mark.parametrize("stem", STEMS)
def test_a_notebook_is_in_sync_and_saved_executed(stem):
    script, saved = (jupytext.read(ROOT / "notebooks" / f"{stem}.{end}") for end in ("py", "ipynb"))

    def content(notebook):
        return [(c.cell_type, c.source, c.metadata.get("tags", [])) for c in notebook.cells]

    assert content(script) == content(saved)
    code = [cell for cell in saved.cells if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    assert any("image/png" in output.get("data", {}) for output in outputs)
    for cell in code:
        if "datasets.available(" in cell.source:
            assert "nbval-ignore-output" in cell.metadata.get("tags", [])
    prose = "\n".join(cell.source for cell in saved.cells if cell.cell_type == "markdown")
    assert prose.splitlines()[0].endswith("?")
    assert 0 < prose.index("## The answer") < prose.index("## Things to try")


@pytest.mark.parametrize(
    ("file", "package"), [("environment.yml", "."), ("binder/environment.yml", "..")]
)
def test_the_environments_agree(file, package):
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    python, *listed, pip, editable = yaml.safe_load((ROOT / file).read_text())["dependencies"]
    assert python == "python=" + project["requires-python"].removeprefix(">=")
    everywhere = [name for name in project["dependencies"] if ";" not in name]
    assert [name.replace("-base", "") for name in listed] == everywhere
    assert (pip, editable) == ("pip", {"pip": [f"-e {package}"]})


def test_what_binder_would_build():
    options = ["--no-build", "--user-id", "1000", "--user-name", "jovyan", str(ROOT)]
    command = [sys.executable, "-m", "repo2docker", *options]
    recipe = subprocess.check_output(command, text=True, stderr=subprocess.STDOUT)
    steps = [
        "COPY --chown=1000:1000 src/ ",
        '--file "binder/environment.yml"',
        "RUN ./binder/postBuild",
    ]
    places = [recipe.index(step) for step in steps]
    assert places == sorted(places)
    assert "environment for python=3.11" in recipe and "binder/start" in recipe
    for script in ("postBuild", "start"):
        assert "NUMBA_CPU_NAME=generic" in (ROOT / "binder" / script).read_text()
