"""A numba pipeline for loops that run only a few times each, or that are vector code already.

It differs from the standard one in two ways. Indices are taken to be at least 0, which spares every array access a
test. And LLVM is told not to unroll or inline, which here would only add compile time and branches to mispredict.
"""

from typing import Any

from numba import types
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering


def _with_unsigned_index(signature: Any) -> Any:
    container, index, *value = signature.args
    if isinstance(container, types.Array) and isinstance(index, types.Integer):
        return signature.replace(args=(container, types.uintp, *value))
    return signature


class _LeanLower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        if not self.fndesc.inline:
            self.function.attributes.add("optsize")
            self.function.attributes.add("noinline")

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expression, array, index, _with_unsigned_index(signature))

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(array, index, value, _with_unsigned_index(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class _LeanLowering(NativeLowering):
    _name = "commdetect_lean_lowering"
    lowering_class = _LeanLower


class LeanCompiler(CompilerBase):
    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [(_LeanLowering if step is NativeLowering else step, text) for step, text in pipeline.passes]
        pipeline.finalize()
        return [pipeline]
