"""How the kernels are compiled and cached.

A first call waits for the compiler. Each numpy function in a kernel adds up to a second to that,
so callers allocate every array. That also lets reference counting be off, which would dominate the
time for small graphs.
"""

import functools
import gc
import inspect
import signal
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, cast

import numba

import padic.progress  # noqa: F401 (announces the first compilation of a kernel)

_OPTIONS: Any = {"nogil": True, "error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def kernel[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that Python calls. It releases the GIL, and is cached on disk.

    It may use what its own folder and the engine define. numba's cache watches only a function's
    own file, but names its files after the function. So a checksum of both folders in that name
    retires the stale ones.
    """
    folders = Path(inspect.getfile(function)).parent, Path(__file__).parent
    function.__qualname__ += f"_{_checksum(*folders):08x}"
    compiled: Any = _compile(function)
    with suppress(RuntimeError):  # No folder can be written to, so each process compiles anew.
        compiled.enable_caching()
    return cast(F, compiled)


def step[F: Callable[..., Any]](function: F) -> F:
    """Compile a function that only kernels call, inlined and without a wrapper for Python."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True)


def routine[F: Callable[..., Any]](function: F) -> F:
    """Compile a hot loop that only kernels call, and leave it to LLVM whether to inline it."""
    return _compile(function, no_cpython_wrapper=True)


@contextmanager
def no_collections() -> Iterator[None]:
    """Pause the garbage collector, for a block whose many new objects would keep starting it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@functools.cache
def _checksum(*folders: Path) -> int:
    files = (file for folder in folders for file in sorted(folder.glob("*.py")))
    return zlib.crc32(b"".join(file.read_bytes() for file in files))


def _compile[F: Callable[..., Any]](function: F, **options: Any) -> F:
    dispatcher: Any = numba.njit(**_OPTIONS, **options)(function)
    dispatcher.compile = _deferred_interrupt()(no_collections()(dispatcher.compile))
    return cast(F, dispatcher)


@contextmanager
def _deferred_interrupt() -> Iterator[None]:
    """Hold back Ctrl-C while a function is compiled, or loaded from the cache.

    LLVM then calls back into Python, and an exception in a callback or a finalizer is dropped.
    """
    handler, received = signal.getsignal(signal.SIGINT), []
    if threading.current_thread() is not threading.main_thread() or not callable(handler):
        yield
        return
    signal.signal(signal.SIGINT, lambda *arguments: received.append(arguments))
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)
        if received:
            handler(*received[0])
