"""numba pipelines for functions that only compiled code calls.

numba optimises such a function and turns it into machine code, then does both again inside every caller, and inside
their callers. `HelperCompiler` leaves that work to the outermost kernel, which about halves the time of a first run.

`LeanCompiler` is also for loops that run only a few times each, or that are vector code already. It takes indices to
be at least 0, which spares every array access a test, and tells LLVM not to unroll or inline, which there would only
add compile time and branches to mispredict.
"""

from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import CompilerBase, DefaultPassBuilder
from numba.core.compiler_machinery import register_pass
from numba.core.lowering import Lower
from numba.core.typed_passes import NativeLowering, NopythonRewrites
from numba.core.untyped_passes import InlineClosureLikes


class _LinkOnlyLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalize_dynamic_globals()
        self._finalized = True


@register_pass(mutates_CFG=True, analysis_only=False)
class _HelperLowering(NativeLowering):
    _name = "commdetect_helper_lowering"

    def run_pass(self, state: Any) -> bool:
        state.library = _LinkOnlyLibrary(state.targetctx.codegen(), state.func_id.func_qualname)
        state.flags.no_compile = True
        super().run_pass(state)
        # Callers find a function by its entry point. It is never entered, so any distinct built-in method will do.
        state.cr = state.cr._replace(cfunc=object().__sizeof__)
        state.targetctx.insert_user_function(state.cr.cfunc, state.cr.fndesc, [state.library])
        return True


class HelperCompiler(CompilerBase):
    lowering: type = _HelperLowering

    def define_pipelines(self) -> list[Any]:
        pipeline = DefaultPassBuilder.define_nopython_pipeline(self.state)
        pipeline.passes = [
            (self.lowering if step is NativeLowering else step, text)
            for step, text in pipeline.passes
            if step not in (InlineClosureLikes, NopythonRewrites)  # for comprehensions and array expressions
        ]
        pipeline.finalize()
        return [pipeline]


def _with_unsigned_index(signature: Any) -> Any:
    container, index, *value = signature.args
    if isinstance(container, types.Array) and isinstance(index, types.Integer):
        return signature.replace(args=(container, types.uintp, *value))
    return signature


class _LeanLower(Lower):
    def pre_lower(self) -> None:
        super().pre_lower()
        self.function.attributes.add("optsize")
        self.function.attributes.add("noinline")

    def lower_getitem(self, result: Any, expression: Any, array: Any, index: Any, signature: Any) -> Any:
        return super().lower_getitem(result, expression, array, index, _with_unsigned_index(signature))

    def lower_setitem(self, array: Any, index: Any, value: Any, signature: Any) -> Any:
        return super().lower_setitem(array, index, value, _with_unsigned_index(signature))


@register_pass(mutates_CFG=True, analysis_only=False)
class _LeanLowering(_HelperLowering):
    _name = "commdetect_lean_lowering"
    lowering_class = _LeanLower


class LeanCompiler(HelperCompiler):
    lowering = _LeanLowering
