"""The one way to compile a function.

`kernel` marks what Python calls: it releases the GIL and is cached on disk. Give each kernel one signature.
`helper` and `inline` mark what only compiled code calls. They skip the Python wrapper and reference counting, which
makes them much quicker to compile and to call, and means that they cannot allocate or return arrays.
"""

from collections.abc import Callable
from typing import Any, TypeVar

import numba

from commdetect.kernels.runtime.cache import KernelCache
from commdetect.kernels.runtime.pipelines import HelperCompiler, LeanCompiler

Function = TypeVar("Function", bound=Callable[..., Any])

signed: Callable[[Any], int] = numba.int64
"""Converts in a kernel, where mixing signed and unsigned integers would give floats, or a second compilation."""
flag: Callable[[Any], bool] = numba.boolean

_COMMON = {"error_model": "numpy", "no_cfunc_wrapper": True}
_INTERNAL = {**_COMMON, "no_cpython_wrapper": True, "_nrt": False}


def kernel(function: Function) -> Function:
    dispatcher = numba.njit(function, nogil=True, **_COMMON)
    dispatcher._cache = KernelCache(function)
    return dispatcher


def helper(function: Function) -> Function:
    return numba.njit(function, pipeline_class=HelperCompiler, **_INTERNAL)


def inline(function: Function) -> Function:
    """A helper for inner loops, which is always expanded where it is called."""
    return numba.njit(function, forceinline=True, pipeline_class=HelperCompiler, **_INTERNAL)


def lean(function: Function) -> Function:
    """A helper made of short or vector loops, in which no index may be negative; see `pipelines.py`."""
    return numba.njit(function, pipeline_class=LeanCompiler, **_INTERNAL)
