"""Print every benchmark, or those named: `python -m tests.benchmarks [NAME ...]`."""

import importlib
import pkgutil
import sys
import time
from pathlib import Path

if __name__ == "__main__":
    every = [module.name for module in pkgutil.iter_modules([str(Path(__file__).parent)])]
    for name in sys.argv[1:] or [name for name in every if name != "__main__"]:
        module = importlib.import_module(f"tests.benchmarks.{name}")
        if hasattr(module, "run"):
            print(f"\n## {name}: {module.__doc__.splitlines()[0]}", flush=True)
            start = time.perf_counter()
            for row in module.run():
                print(row, flush=True)
            print(f"({(time.perf_counter() - start) / 60:.1f} minutes)", flush=True)
