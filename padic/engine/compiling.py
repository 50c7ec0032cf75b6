"""How the simulation kernels are compiled and cached."""

import signal
import threading
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

import padic.progress  # noqa: F401 (announces the first compilation of a kernel)

F = TypeVar("F", bound=Callable[..., Any])

# numba's cache watches only a kernel's own file, yet kernels embed the engine's. It names its
# files after the function, so a checksum of the engine in that name retires the stale ones.
_ENGINE = zlib.crc32(b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.glob("*.py"))))


# Callers allocate every array, so reference counting is off: it would dominate small graphs.
_BARE = {"error_model": "numpy", "no_cfunc_wrapper": True, "_nrt": False}


def jit(function: F) -> F:
    """Compile a function that may allocate arrays. It releases the GIL, and is cached on disk."""
    return _compile(function, cache=True)


def kernel(function: F) -> F:
    """Compile, in the same way, a function that allocates nothing and may call the engine's."""
    function.__qualname__ += f"_{_ENGINE:08x}"
    return _compile(function, cache=True, **_BARE)


def step(function: F) -> F:
    """Compile a function that only kernels call, inlined and without a wrapper for Python."""
    return _compile(function, no_cpython_wrapper=True, forceinline=True, **_BARE)


def routine(function: F) -> F:
    """Compile a hot loop that only kernels call, and leave it to LLVM whether to inline it."""
    return _compile(function, no_cpython_wrapper=True, **_BARE)


def _compile(function: F, **options: Any) -> F:
    dispatcher: Any = numba.njit(nogil=True, **options)(function)
    dispatcher.compile = _deferred_interrupt()(dispatcher.compile)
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
