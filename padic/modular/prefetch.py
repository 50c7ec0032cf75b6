"""A hint to the processor, for compiled loops that jump about in large arrays."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, type_callable


def prefetch(array: Any, index: Any) -> None:
    """Start loading `array.flat[index]`, of a contiguous array. It never changes a result."""


@type_callable(prefetch)
def _type(_context: Any) -> Any:
    return lambda array, index: types.void


@lower_builtin(prefetch, types.Array, types.Integer)  # type: ignore[untyped-decorator]
def _lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], signature.args[1], types.intp)
    address = builder.bitcast(builder.gep(data, [index]), cgutils.voidptr_t)
    flags = [cgutils.int32_t(flag) for flag in (0, 3, 1)]  # To read, into every cache, as data.
    kind = ir.FunctionType(ir.VoidType(), [value.type for value in (address, *flags)])
    builder.call(
        builder.module.declare_intrinsic("llvm.prefetch", [address.type], kind), [address, *flags]
    )
    return context.get_dummy_value()
