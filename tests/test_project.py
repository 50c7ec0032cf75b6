"""The repository's own rules: layers, documented names, notebook pairs and environments."""

import ast
import inspect
import pkgutil
import re
import shutil
import subprocess
import sys
import tomllib
from functools import cached_property
from pathlib import Path
from types import FunctionType

import jupytext
import networkx as nx
import pytest
import yaml
from numpydoc.docscrape import NumpyDocString
from numpydoc.validate import validate

import padic

ROOT = Path(__file__).resolve().parents[1]
STEMS = sorted({path.stem for path in (ROOT / "notebooks").glob("[0-9]*")})
LAYERS = [
    {"checks", "progress", "estimates", "shown", "newick", "dates"},
    {"arithmetic", "hierarchy"},
    {"engine", "adjacency"},
    {"models", "network"},
    {"groups"},
    {"inference", "modular", "spread"},
    {"io", "datasets"},
    {"clustering"},
    {"inquiry", "answer"},
    {"plots", "widgets"},
]
DOCUMENTED = "arithmetic datasets groups hierarchy inference io models modular".split()
DOCUMENTED += ["clustering", "engine", "estimates", "network", "plots", "spread", "widgets"]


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


def test_no_files_import_each_other():
    paths = {
        ".".join(path.relative_to(ROOT).with_suffix("").parts): path
        for path in (ROOT / "padic").rglob("[a-z]*.py")
    }
    imports = nx.DiGraph(
        (module, other)
        for module, path in paths.items()
        for name in imported(path)
        for other in {name, name.rpartition(".")[0]} & paths.keys()
    )
    assert len(imports) > 100 and not list(nx.simple_cycles(imports))


def test_nothing_is_multiplied_by_a_truth_value():
    def is_truth(node):
        is_cast = isinstance(node, ast.Call) and getattr(node.func, "id", "") == "bool"
        is_negation = isinstance(node, ast.UnaryOp) and isinstance(node.op, ast.Not)
        return is_cast or is_negation or isinstance(node, ast.Compare)

    for path in (ROOT / "padic").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.BinOp) and isinstance(node.op, ast.Mult | ast.Add | ast.Sub):
                assert not (is_truth(node.left) or is_truth(node.right)), f"{path}:{node.lineno}"


def test_computing_loads_no_drawing_library():
    code = "import sys; from padic import *; print({'matplotlib', 'ipywidgets'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_the_subpackages_need_no_import_of_their_own():
    code = "import padic; print(padic.modular.urn.__name__, padic.datasets.network.__name__)"
    output = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert output.split() == ["urn", "network"]


def public_names():
    """Each exported function and class, and the public members that the package gives a class."""
    for module in (padic, padic.datasets, padic.modular, padic.plots, padic.widgets):
        for name in module.__all__:
            if callable(thing := getattr(module, name)):
                yield f"{thing.__module__}.{thing.__qualname__}"
                for base in getattr(thing, "__mro__", ()):
                    for member, value in vars(base).items():
                        if base.__module__.startswith("padic.") and is_public(member, value):
                            yield f"{base.__module__}.{base.__qualname__}.{member}"


def test_every_returned_type_is_exported():
    """The package's own classes, in what a public name returns or holds as a public field."""
    sources = (path.read_text(encoding="utf-8") for path in (ROOT / "padic").rglob("*.py"))
    classes = set(re.findall(r"(?m)^class ([A-Z]\w*)", "\n".join(sources)))
    exported = {*padic.__all__, *padic.modular.__all__}
    for name in public_names():
        thing = pkgutil.resolve_name(name)
        function = getattr(thing, "fget", None) or getattr(thing, "func", thing)
        hints = getattr(function, "__annotations__", {})
        if not inspect.isclass(thing):
            hints = {"return": hints.get("return")}
        shown = " ".join(str(hint) for field, hint in hints.items() if field[0] != "_")
        assert classes & set(re.findall(r"\w+", shown)) <= exported, name


def is_public(name, value):
    kinds = FunctionType | property | cached_property | classmethod | staticmethod
    return isinstance(value, kinds) and not name.startswith("_")


def docstring_faults(name):
    """What numpydoc finds. A class may list its fields as attributes, and must list them all."""
    thing, report = pkgutil.resolve_name(name), validate(name)
    optional = {"ES01", "EX01", "SA01", "GL01"}  # Three sections, and a line break at the start.
    faults = []
    if inspect.isclass(thing):
        sections = NumpyDocString(thing.__doc__ or "")
        entries = sections["Parameters"] + sections["Attributes"]
        listed = {field for entry in entries for field in entry.name.split(", ")}
        fields = getattr(thing, "_fields", getattr(thing, "__match_args__", ()))
        faults = [f"field {x} is not listed" for x in fields if x not in listed and x[0] != "_"]
        if fields and not sections["Parameters"]:
            optional.add("PR01")
    return faults + [f"{code}: {text}" for code, text in report["errors"] if code not in optional]


@pytest.mark.filterwarnings("ignore:Widget.* is deprecated")  # numpydoc reads every attribute.
@pytest.mark.parametrize("layer", DOCUMENTED)
def test_every_public_name_has_a_numpydoc_docstring(layer):
    names = sorted({name for name in public_names() if name.split(".")[1] == layer})
    assert names
    assert not {name: faults for name in names if (faults := docstring_faults(name))}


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
    python, pip, editable = yaml.safe_load((ROOT / file).read_text())["dependencies"]
    assert python == "python=" + project["requires-python"].removeprefix(">=")
    assert python == "python=" + (ROOT / ".python-version").read_text().strip()
    assert (pip, editable) == ("pip", {"pip": [f"-e {package}"]})


def test_what_binder_would_build(tmp_path):
    """Binder gets a clone, which has no virtual environment with links that lead out of it."""
    clone = shutil.copytree(ROOT, tmp_path / "clone", ignore=shutil.ignore_patterns(".*"))
    options = ["--no-build", "--user-id", "1000", "--user-name", "jovyan", str(clone)]
    command = [sys.executable, "-m", "repo2docker", *options]
    recipe = subprocess.check_output(command, text=True, stderr=subprocess.STDOUT)
    steps = [
        "COPY --chown=1000:1000 src/ ",
        '--file "binder/environment.yml"',
        "RUN ./binder/postBuild",
    ]
    places = [recipe.index(step) for step in steps]
    assert places == sorted(places)
    assert "environment for python=3.14" in recipe and "binder/start" in recipe
    for script in ("postBuild", "start"):
        assert "NUMBA_CPU_NAME=generic" in (ROOT / "binder" / script).read_text()
