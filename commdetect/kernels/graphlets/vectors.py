"""A few operations on runs of an array, written on LLVM's generic vectors so that they suit any processor.

None of them checks bounds: callers pad their arrays to whole vectors.
"""

from typing import Any

from llvmlite import ir
from numba import types
from numba.extending import intrinsic


def _address(context: Any, builder: Any, array_type: Any, array: Any, index: Any, lanes: int) -> Any:
    data = context.make_array(array_type)(context, builder, array).data
    vector = ir.VectorType(context.get_data_type(array_type.dtype), lanes)
    return builder.bitcast(builder.gep(data, [index]), vector.as_pointer())


def _spread(builder: Any, value: Any, lanes: int) -> Any:
    vector = ir.Constant(ir.VectorType(value.type, lanes), None)
    first = builder.insert_element(vector, value, ir.IntType(32)(0))
    return builder.shuffle_vector(first, vector, ir.Constant(ir.VectorType(ir.IntType(32), lanes), None))


@intrinsic
def add_where(typing_context: Any, totals: Any, start: Any, bits: Any, amount: Any) -> Any:
    """Add `amount` to `totals[start + i]` for each bit i that is set in the word `bits`."""

    def generate(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        address = _address(context, builder, totals, arguments[0], arguments[1], 64)
        chosen = builder.bitcast(arguments[2], ir.VectorType(ir.IntType(1), 64))
        before = builder.load(address, align=1)
        after = builder.add(before, _spread(builder, arguments[3], 64))
        builder.store(builder.select(chosen, after, before), address, align=1)

    return types.void(totals, types.int64, types.uint64, totals.dtype), generate
