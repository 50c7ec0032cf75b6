"""How the simulation kernels are compiled and cached."""

import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba

F = TypeVar("F", bound=Callable[..., Any])

# numba's cache watches only a kernel's own file, yet kernels embed the engine's. It names its
# files after the function, so a checksum of the engine in that name retires the stale ones.
_ENGINE = zlib.crc32(b"".join(p.read_bytes() for p in sorted(Path(__file__).parent.glob("*.py"))))


def kernel(function: F) -> F:
    """Compile a function that Python calls. It runs without the GIL, and is cached on disk."""
    function.__qualname__ += f"_{_ENGINE:08x}"
    return cast(F, _compile(function, cache=True))


def step(function: F) -> F:
    """Compile a function that only kernels call. Python's wrapper is left out, to compile less."""
    return cast(F, _compile(function, no_cpython_wrapper=True, forceinline=True))


def routine(function: F) -> F:
    """Compile a hot loop that only kernels call, and leave it to LLVM whether to inline it."""
    return cast(F, _compile(function, no_cpython_wrapper=True))


def _compile(function: Callable[..., Any], **options: bool) -> Any:
    # Callers allocate every array, so reference counting is off: it would dominate small graphs.
    jit: Any = numba.njit
    options.update(nogil=True, no_cfunc_wrapper=True, _nrt=False)
    return jit(error_model="numpy", **options)(function)
