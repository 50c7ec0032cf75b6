import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

from numba.core.dispatcher import Dispatcher

import padic

PACKAGE = Path(padic.__file__).parent


def test_a_kernel_uses_only_what_its_checksum_covers():
    """That is its own folder and the engine. Types and annotations are not compiled in."""
    for path in PACKAGE.rglob("[a-z]*.py"):
        name = ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts)
        names = vars(importlib.import_module(name))
        imports = [x for x in path.read_text("utf-8").split("\nfrom padic.")[1:]]
        homes = tuple(f"{x}." for x in (path.parent.name, "engine"))
        foreign = " ".join(x.split("\n\n")[0] for x in imports if not x.startswith(homes)).split()
        for kernel in names.values():
            if isinstance(kernel, Dispatcher) and kernel.py_func.__module__ == name:
                used = set(kernel.py_func.__code__.co_names) & names.keys()
                assert not used & {word.strip(",") for word in foreign}, kernel


def test_a_change_to_a_called_function_retires_the_cached_caller(tmp_path):
    (folder := tmp_path / "mine").mkdir()
    start = "from padic.engine.compiling import kernel, step\n"
    (folder / "outer.py").write_text(f"{start}from inner import g\n@kernel\ndef f(): return g()\n")
    for value in (1, 20):
        (folder / "inner.py").write_text(f"{start}@step\ndef g(): return {value}\n")
        command = [sys.executable, "-c", "import outer; print(outer.f())"]
        assert int(subprocess.check_output(command, cwd=folder)) == value
        assert list(folder.rglob("outer*.nbi"))


def test_it_runs_where_no_cache_can_be_written(tmp_path):
    """Permissions do not bind root, but a file in the place of each folder does."""
    shutil.copytree(PACKAGE, tmp_path / "padic", ignore=shutil.ignore_patterns("__pycache__"))
    for file in (tmp_path / "padic").rglob("__init__.py"):
        file.with_name("__pycache__").touch()
    (home := tmp_path / "home").touch()
    env = os.environ | {"HOME": str(home), "XDG_CACHE_HOME": str(home), "NUMBA_CACHE_DIR": ""}
    code = "import padic; print(padic.__file__, padic.ER(2, 0.25).probability([2]))"
    file, chance = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=env
    ).split()
    assert Path(file.decode()).is_relative_to(tmp_path) and round(float(chance), 9) == 0.25
