"""Signs of life during long work. They vanish when it ends, and TQDM_DISABLE=1 hides them."""

import os
from typing import Any

from numba.core import event


def bar(label: str, **options: Any) -> Any:
    """Return a progress bar that suits the terminal or the notebook."""
    from tqdm.auto import tqdm

    # tqdm's own reading of this variable misses its notebook bars.
    return tqdm(desc=label, leave=False, disable=bool(os.environ.get("TQDM_DISABLE")), **options)


class _Compiling(event.Listener):
    """Says why a first call takes seconds. numba raises no such event for a cached kernel."""

    depth = 0
    notice: Any = None

    def on_start(self, event: Any) -> None:
        self.depth += 1
        if self.depth == 1 and event.data["dispatcher"].py_func.__module__.startswith("padic."):
            self.notice = bar("Compiling, on first use only", bar_format="{desc}")

    def on_end(self, event: Any) -> None:
        self.depth -= 1
        if self.depth == 0 and self.notice is not None:
            self.notice.close()
            self.notice = None


event.register("numba:compile", _Compiling())
