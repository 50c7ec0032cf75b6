"""Four machine instructions that numba has no public name for."""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _mul_wide(_typing: Any, _word: Any, _bound: Any) -> Any:
    """The high and the low half of a 128-bit product.

    For a random word these are a uniform number below the bound, and the randomness left over.
    """

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        product = builder.mul(*(builder.zext(x, ir.IntType(128)) for x in arguments))
        halves = builder.lshr(product, ir.Constant(product.type, 64)), product
        words = [builder.trunc(half, ir.IntType(64)) for half in halves]
        return context.make_tuple(builder, signature.return_type, words)

    return types.UniTuple(types.uint64, 2)(types.uint64, types.uint64), generate


def _top_bit(_typing: Any, _word: Any) -> Any:
    """The place of the highest set bit of a word that is not 0."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        zeros = builder.ctlz(arguments[0], ir.IntType(1)(1))
        return builder.xor(zeros, zeros.type(63))

    return types.uint64(types.uint64), generate


def _matches(_typing: Any, array: Any, _index: Any, _word: Any) -> Any:
    """A bit for each of the eight words from an index on, set if it equals the given one."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        vector, lanes = (ir.VectorType(ir.IntType(bits), 8) for bits in (64, 32))
        data = context.make_array(array)(context, builder, arguments[0]).data
        start = builder.bitcast(builder.gep(data, [arguments[1]]), vector.as_pointer())
        first = builder.insert_element(vector(None), arguments[2], ir.IntType(32)(0))
        wanted = builder.shuffle_vector(first, first, lanes(None))
        equal = builder.icmp_unsigned("==", builder.load(start, align=8), wanted)
        return builder.zext(builder.bitcast(equal, ir.IntType(8)), ir.IntType(64))

    return types.uint64(array, types.uint64, types.uint64), generate


def _prefetch(_typing: Any, array: Any, _index: Any) -> Any:
    """Ask for an array's cell to be brought into the cache, without waiting for it."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        data = context.make_array(array)(context, builder, arguments[0]).data
        cell = builder.bitcast(builder.gep(data, [arguments[1]]), ir.IntType(8).as_pointer())
        flag = ir.IntType(32)
        kind = ir.FunctionType(ir.VoidType(), [cell.type, flag, flag, flag])
        call = builder.module.declare_intrinsic("llvm.prefetch", [cell.type], kind)
        builder.call(call, [cell, flag(0), flag(3), flag(1)])  # To read, to keep, as data.

    return types.void(array, types.uint64), generate


mul_wide: Any = intrinsic(_mul_wide)
top_bit: Any = intrinsic(_top_bit)
matches: Any = intrinsic(_matches)
prefetch: Any = intrinsic(_prefetch)
