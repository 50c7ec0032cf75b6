"""Signs of life during long work. They vanish when it ends, and TQDM_DISABLE=1 hides them."""

import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from typing import Any

from numba.core import event
from tqdm import tqdm

type Listener = Callable[[str, float | None], None]

PATIENCE = 1.0  # Seconds of work before a bar appears.
_listener: ContextVar[Listener | None] = ContextVar("listener", default=None)


@contextmanager
def reporting(listener: Listener) -> Iterator[None]:
    """Send the progress of this thread's work to `listener`, in place of any bar.

    Parameters
    ----------
    listener : callable
        Gets the label of each piece of work and the fraction done, or None if that is unknown.
        It is called at every step, however short. An exception from it ends the work.
    """
    token = _listener.set(listener)
    try:
        yield
    finally:
        _listener.reset(token)


@contextmanager
def bar(label: str, total: int | None = None) -> Iterator[Callable[[int], object]]:
    """Show the progress of a block, in the terminal or in the notebook.

    Parameters
    ----------
    label : str
        What is being done.
    total : int, optional
        The number of steps. Without it, the label alone is shown, and at once.

    Yields
    ------
    callable
        Takes the number of steps done so far.
    """
    if listener := _listener.get():
        listener(label, 0.0 if total else None)
        yield lambda done: listener(label, done / total if total else None)
        return
    options: dict[str, Any] = {"delay": PATIENCE} if total else {"bar_format": "{desc}"}
    if _in_notebook():
        options |= {"file": _NotebookLine(), "ncols": 72, "position": 0}
    hidden = bool(os.environ.get("TQDM_DISABLE"))
    with tqdm(desc=label, total=total, leave=False, miniters=0, disable=hidden, **options) as meter:
        yield lambda done: meter.update(done - meter.n)


def _in_notebook() -> bool:
    return "IPython" in sys.modules and hasattr(sys.modules["IPython"].get_ipython(), "kernel")


class _NotebookLine:
    """A file for tqdm that overwrites one line of a cell's output.

    tqdm's own notebook bar is a widget, which is saved as an error once it has been closed.
    """

    encoding = "utf-8"
    handle: Any = None

    def write(self, text: str) -> None:
        from IPython.display import display

        content = {"text/plain": text.strip()} if text.strip() else {}
        if self.handle:
            self.handle.update(content, raw=True)
        elif content:
            self.handle = display(content, raw=True, display_id=True)


class _Compiling(event.Listener):
    """Says why a first call takes seconds. numba raises no such event for a cached kernel."""

    def __init__(self) -> None:
        self.depth, self.notice = 0, ExitStack()

    def on_start(self, event: Any) -> None:
        self.depth += 1
        module = event.data["dispatcher"].py_func.__module__ or ""  # None if made by `exec`.
        if self.depth == 1 and module.startswith("padic."):
            self.notice.enter_context(bar("Compiling, on first use only"))

    def on_end(self, event: Any) -> None:
        self.depth -= 1
        if self.depth == 0:
            self.notice.close()


event.register("numba:compile", _Compiling())
